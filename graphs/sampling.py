"""Shows an author what the model would write for a scene."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, islice

from langchain_core.language_models import BaseChatModel

from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.retrieval import Retriever
from tellwright.agents.slots import Verdict
from tellwright.agents.state import TurnState
from tellwright.content.bank import skill_bank
from tellwright.content.chunks import Catalogue
from tellwright.content.errors import TellwrightError
from tellwright.content.schema import Game
from tellwright.content.story import Story
from tellwright.graphs.starting import first_world
from tellwright.graphs.turn import play_turn
from tellwright.inference.embeddings import default_embeddings
from tellwright.rules.memory import Memory
from tellwright.rules.view import View
from tellwright.rules.world import World
from tellwright.stores.records import Settings, Step


def standing_in(game: Game, scene: str | None, seed: int) -> View:
    """A new player, set down in the scene."""
    story = Story(game, skill_bank())
    view = set_down(story, first_world(story, seed, scene))
    if not view.scene.narrate:
        raise TellwrightError(f'"{view.scene.title}" has narrate = false, so the model writes nothing there.')
    return view


def set_down(story: Story, world: World) -> View:
    return View(story, world.but(scenes={world.act: {world.scene: 1}}))


def sample(
    view: View, model: BaseChatModel, seed: int, lines: int, notify: Callable[[str], None]
) -> Iterator[Verdict]:
    """Candidate lines with the gate's verdicts."""
    return islice((it for verdicts, _ in rehearsals(view, model, seed, notify) for it in verdicts), lines)


def rehearsals(
    view: View, model: BaseChatModel, seed: int, notify: Callable[[str], None]
) -> Iterator[tuple[list[Verdict], list[Step]]]:
    """Turns of looking, trying checks, examining and thinking, over and over while the model writes."""
    retriever = Retriever(Catalogue(view.story), lambda: default_embeddings(notify), notify)
    context = Context(view.story, seed, Settings(), Caller(model, notify), retriever)
    commands = ["look", *(str(number) for number, option in enumerate(view.options, 1) if option.skill_check)]
    commands += [f"examine {entity.title}" for entity in (*view.characters, *view.lying)]
    commands += [f"think {outcome.keywords[0]}" for outcome in view.scene.outcomes[:1]]
    for take in count():
        written = 0
        for command in commands:
            turn, start = replace(context, steps=[]), TurnState(command, view.world, Memory(), take=take)
            state = play_turn(start, turn)
            verdicts = [verdict for verdict in state.verdicts if verdict.text]
            if state.world.scene != view.world.scene:  # The later lines are about the next scene.
                verdicts = [verdict for verdict in verdicts if verdict.slot == 0]
            written += len(verdicts)
            yield verdicts, turn.steps
        if not written:
            return
