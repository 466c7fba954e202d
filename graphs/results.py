"""What a front end sees of a turn."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from pydantic import computed_field

from tellwright.content.schema import Function
from tellwright.rules import explore, options, panels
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


class ItemShown(Value):
    name: str
    summary: str
    verbs: tuple[str, ...]
    holds: tuple[str, ...]


class Sheet(Value):
    """What a player may look up between turns."""

    game: str
    persona: str
    items: tuple[ItemShown, ...]
    attributes: Mapping[str, int]
    skills: Mapping[str, Mapping[str, int]]  # Levels, by function.
    about: Mapping[str, str]  # The summary of each of those skills.
    body: Mapping[str, int]
    humors: Mapping[str, int]
    companions: tuple[str, ...]
    regions: Mapping[str, str]  # Where one can travel from here, with summaries.
    names: tuple[str, ...]  # Of the characters and things in sight.
    help: str


class NodeStarted(Value):
    node: str


class BlockShown(Value):
    """Text that is settled. It counts as played only when the `Turn` arrives."""

    block: Block
    check: Check | None = None  # The one that the block reports, if it does.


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


def sheet(view: View) -> Sheet:
    world, persona = view.world, view.story.game.player_persona
    items = (
        ItemShown(
            name=thing.title,
            summary=thing.summary,
            verbs=tuple(panels.verbs_of(view, thing)),
            holds=tuple(item.title for item in view.contents(thing)),
        )
        for thing in view.carried
    )
    return Sheet(
        game=view.story.game.title,
        persona=persona.summary if persona else "",
        items=tuple(items),
        attributes=world.attributes,
        skills={
            function: {skill.title: world.skills[skill.title] for skill in view.skills(function)}
            for function in get_args(Function)
        },
        about={title: view.story.skills[title].summary for title in world.skills},
        body=world.body,
        humors=world.humors,
        companions=world.companions,
        regions={} if world.ended else {region.title: region.summary for region in explore.regions(view)},
        names=tuple(entity.title for entity in (*view.characters, *view.things)),
        help=panels.help_text(view),
    )


def _requirement(test: Test) -> str:
    return f"{test.stat}, {test.odds:.0%}" if test.dice else f"requires {test.stat} {test.difficulty}"
