"""The graph that `langgraph dev` serves. Its state is JSON, and the turn graph runs inside it."""

from typing import Any

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.retrieval import Retriever
from tellwright.agents.state import TurnState
from tellwright.content.bank import skill_bank
from tellwright.content.chunks import Catalogue
from tellwright.content.loader import DEFAULT_GAME, load_game
from tellwright.content.story import Story
from tellwright.graphs.turn import turn_graph
from tellwright.inference.embeddings import default_embeddings
from tellwright.rules.avatar import new_world
from tellwright.rules.commands import tidy
from tellwright.rules.intents import Reply
from tellwright.rules.memory import Memory
from tellwright.rules.world import World
from tellwright.stores.records import Settings

_STORY = Story(load_game(DEFAULT_GAME), skill_bank())
_TURN: Any = turn_graph().compile(checkpointer=False)


class Session(TypedDict, total=False):
    command: str
    text: str
    world: dict[str, Any]
    memory: dict[str, Any]
    asked: dict[str, Any] | None  # A question that the next command may answer.


def turn(session: Session) -> Session:
    """Plays the default game with templates. A thread's first run is the opening, and then its command."""
    retriever = Retriever(Catalogue(_STORY), lambda: default_embeddings(print), print)
    context = Context(_STORY, 0, Settings(), Caller(None, print), retriever)
    commands: list[str | None] = [tidy(session["command"])] if session.get("command") else []
    if "world" in session:
        world, memory = World.model_validate(session["world"]), Memory.model_validate(session["memory"])
    else:
        world, memory, commands = new_world(_STORY, 0), Memory(), [None, *commands]
    blocks, asked = [], Reply.model_validate(session["asked"]) if session.get("asked") else None
    for command in commands:
        start = TurnState(command, world, memory, asked=asked)
        state = TurnState(**_TURN.invoke(vars(start), context=context))
        world, memory = state.world, state.memory
        reply = state.intent if isinstance(state.intent, Reply) else None
        blocks += [reply.block] if reply else state.settled
        asked = reply if reply and reply.status == "question" else None
    return {
        "text": "\n\n".join(block.text for block in blocks),
        "world": world.model_dump(mode="json"),
        "memory": memory.model_dump(mode="json"),
        "asked": asked.model_dump(mode="json") if asked else None,
    }


graph = StateGraph(Session).add_node("turn", turn).add_edge(START, "turn").compile()  # type: ignore[call-overload]
