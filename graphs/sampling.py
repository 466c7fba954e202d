"""Shows an author what the model would write for a scene."""

from collections.abc import Callable, Iterator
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
from tellwright.content.faults import nearest
from tellwright.content.schema import Game
from tellwright.content.story import Story
from tellwright.graphs.turn import turn_graph
from tellwright.inference.embeddings import default_embeddings
from tellwright.rules.avatar import new_world
from tellwright.rules.memory import Memory
from tellwright.rules.view import View
from tellwright.rules.world import World
from tellwright.stores.records import Settings


def standing_in(game: Game, scene: str | None, seed: int) -> View:
    """A new player, set down in the scene."""
    story = Story(game, skill_bank())
    acts = {it.title: act.title for act in reversed(game.acts) for it in act.scenes}
    title = nearest(scene, acts, 0.9) if scene else game.acts[0].scenes[0].title
    if title is None:
        meant = nearest(scene or "", acts, 0.4)
        raise TellwrightError(
            f'There is no scene "{scene}"' + (f'; did you mean "{meant}"?' if meant else ".")
        )
    act = acts[title] if scene else game.acts[0].title
    view = View(story, new_world(story, seed).but(act=act, scene=title, scenes={act: {title: 1}}))
    if not view.scene.narrate:
        raise TellwrightError(f'"{title}" has narrate = false, so the model writes nothing there.')
    return view


def sample(
    view: View, model: BaseChatModel, seed: int, lines: int, notify: Callable[[str], None]
) -> Iterator[Verdict]:
    """Candidate lines with the gate's verdicts, from looking, trying checks, examining and thinking."""
    retriever = Retriever(Catalogue(view.story), lambda: default_embeddings(notify), notify)
    context = Context(view.story, seed, Settings(), Caller(model, notify), retriever)
    commands = ["look", *(str(number) for number, option in enumerate(view.options, 1) if option.skill_check)]
    commands += [f"examine {entity.title}" for entity in (*view.characters, *view.lying)]
    commands += [f"think {outcome.keywords[0]}" for outcome in view.scene.outcomes[:1]]
    return islice(_verdicts(view.world, commands, context), lines)


def _verdicts(world: World, commands: list[str], context: Context) -> Iterator[Verdict]:
    graph = turn_graph().compile()
    for take in count():
        written = 0
        for command in commands:
            state = TurnState(**graph.invoke(TurnState(command, world, Memory(), take=take), context=context))
            verdicts = [verdict for verdict in state.verdicts if verdict.text]
            if state.world.scene != world.scene:  # The later lines are about the next scene.
                verdicts = [verdict for verdict in verdicts if verdict.slot == 0]
            written += len(verdicts)
            yield from verdicts
        if not written:
            return
