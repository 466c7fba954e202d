"""What a front end sees of a turn."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import computed_field

from tellwright.rules import explore, options
from tellwright.rules.blocks import Block
from tellwright.rules.checks import Check, Test
from tellwright.rules.memory import Keyword, Memory
from tellwright.rules.recognition import Recognition
from tellwright.rules.view import View
from tellwright.rules.world import Value
from tellwright.stores.records import Step


class OptionShown(Value):
    text: str
    hint: Literal["likely", "risky"] | None
    locked: bool
    requires: str | None  # What a check needs, or why the option is locked.


class ActionShown(Value):
    keyword: str
    skill: str
    text: str
    odds: float


class Turn(Value):
    """The answer to one command, and all that the player can do next."""

    status: Literal["ok", "refused", "question"] = "ok"
    turn: int
    act: str
    scene: str
    blocks: tuple[Block, ...]
    options: tuple[OptionShown, ...]
    exits: tuple[str, ...]
    keywords: tuple[Keyword, ...]
    actions: tuple[ActionShown, ...]
    check: Check | None = None
    recognition: tuple[Recognition, ...] = ()
    inventory: tuple[str, ...]
    asks: str | None = None
    choices: tuple[str, ...] = ()
    ended: bool
    ending: str | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


class NodeStarted(Value):
    node: str


class BlockShown(Value):
    """Text that is settled. It counts as played only when the `Turn` arrives."""

    block: Block


class Paused(Value):
    """A breakpoint: what a node has just done, and the turn's whole state as JSON."""

    step: Step
    state: dict[str, Any]


def screen(view: View, memory: Memory, blocks: Sequence[Block]) -> Turn:
    world, here = view.world, {thing.title for thing in explore.keywords(view)}
    thinkers = [skill.title for skill in view.skills("thinking")]
    keywords = (
        keyword.but(
            skills=tuple(skill for skill in dict.fromkeys((*keyword.skills, *thinkers)) if skill in thinkers)
        )
        for keyword in memory.keywords
        if keyword.word in here
    )
    actions = (
        ActionShown(keyword=it.keyword, skill=it.skill, text=it.text, odds=explore.check_for(view, it).odds)
        for it in explore.open_actions(view, memory)
    )
    shown = []
    for option in view.options:
        test, locked = options.check_for(view, option), not view.holds(option.requires)
        requires = option.locked_reason if locked else test and _requirement(test)
        hint: Literal["likely", "risky"] | None = ("likely" if test.odds > 0.5 else "risky") if test else None
        shown.append(OptionShown(text=option.text, hint=hint, locked=locked, requires=requires))
    return Turn(
        turn=memory.tick,
        act=world.act,
        scene=world.scene,
        blocks=tuple(blocks),
        options=tuple(shown),
        exits=() if world.ended else tuple(way.name for way in view.exits),
        keywords=tuple(keywords),
        actions=tuple(actions),
        inventory=world.inventory,
        ended=world.ended,
        ending=world.ending,
    )


def _requirement(test: Test) -> str:
    return f"{test.stat}, {test.odds:.0%}" if test.dice else f"requires {test.stat} {test.difficulty}"
