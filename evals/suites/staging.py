"""Plays a case's turns through the real graph."""

from dataclasses import dataclass
from functools import cache

from langchain_core.embeddings import Embeddings

from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.retrieval import Retriever
from tellwright.agents.state import TurnState
from tellwright.content.chunks import Catalogue
from tellwright.content.story import Story
from tellwright.evals.suites.lines import Line, lines_of
from tellwright.evals.suites.running import abort
from tellwright.graphs.turn import play_turn
from tellwright.inference.embeddings import default_embeddings
from tellwright.rules.view import View
from tellwright.stores.records import Call, Settings


@dataclass(frozen=True)
class Take:
    state: TurnState
    lines: tuple[Line, ...]
    calls: tuple[Call, ...]


def play(
    story: Story, start: TurnState, seed: int, caller: Caller | None = None, settings: Settings | None = None
) -> Take:
    context = Context(story, seed, settings or Settings(), caller or Caller(None, abort), retriever(story))
    state = play_turn(start, context)
    lines = lines_of(View(story, start.world), View(story, state.world), context.steps)
    return Take(state, tuple(lines), tuple(call for step in context.steps for call in step.calls))


def retriever(story: Story) -> Retriever:
    return Retriever(Catalogue(story), embedder, abort)


@cache
def embedder() -> Embeddings:
    return default_embeddings(lambda _: None)
