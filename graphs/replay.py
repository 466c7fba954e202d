"""Plays a run's turns again through the real graph, on the replies and searches that it recorded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from langchain_core.language_models import BaseChatModel

from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.retrieval import Retriever
from tellwright.content.chunks import Catalogue
from tellwright.content.schema import Game
from tellwright.graphs import starting
from tellwright.graphs.opening import story_of
from tellwright.graphs.turn import play_turn
from tellwright.rules.blocks import Block
from tellwright.rules.fit import missing
from tellwright.stores.records import Call, Played, Request, Setup, Step
from tellwright.stores.runlog import RunError, RunLog

_TIMES: Any = {"seconds": True, "calls": {"__all__": {"seconds", "prepared"}}}


@dataclass(frozen=True)
class Difference:
    turn: Played
    node: str
    field: str
    recorded: Any
    now: Any


class _RecordedCaller(Caller):
    """Gives the turn's replies in order. Each is noted with today's request, so a changed prompt shows."""

    def __init__(self, played: Played) -> None:
        super().__init__(None, print)
        self.style_used = played.prompts
        self._replies = played.calls
        judged = (step.update.get("judgement") for step in played.steps)
        self.threshold = next((judgement["threshold"] for judgement in judged if judgement), None)

    def _call(self, request: Request, read: object, **more: object) -> Call | None:
        if not self._replies:
            return None
        self.calls.append(self._replies.pop(0).but(request=request))
        return self.calls[-1]


class _RecordedRetriever(Retriever):
    def __init__(self, catalogue: Catalogue, played: Played) -> None:
        super().__init__(catalogue, None, print)
        self._found = [search.found for step in played.steps for search in step.searches]

    def _find(self, query: str, among: dict[str, str], *_: Any) -> list[tuple[str, float]]:
        return [(name, score) for name, score in (self._found.pop(0) if self._found else ()) if name in among]


def first_difference(log: RunLog, game: Game | None = None) -> Difference | None:
    """Of every turn in the file, undone ones too. `game` stands in for the one that was played."""
    for played, parent, context in _turns(log, map(log.turn, range(len(log))), game):
        if parent and (lost := missing(context.story, parent.world)):
            return Difference(played, "interpret", "world", lost, None)
        start, kept = starting.again(context, parent, played, played.take)
        if not played.take:
            # A critic with no judgement had no working model, so there is nothing to run again.
            start = replace(start, proposals=())
            kept = {"critic": kept["critic"]} if kept.get("critic") == {"judgement": None} else {}
        usable = played.but(steps=tuple(step for step in played.steps if step.node not in kept))
        context = replace(context, caller=_RecordedCaller(usable), kept=kept)
        state = play_turn(start, context)
        for old, new in zip_longest(played.steps, context.steps):
            if not (old and new and old.node in kept) and (found := _differ(_facts(old), _facts(new), "")):
                return Difference(played, (old or new).node, *found)
        now = played.but(blocks=tuple(state.settled), world=state.world, memory=state.memory)
        if found := _differ(played.model_dump(mode="json"), now.model_dump(mode="json"), ""):
            return Difference(played, "remember", *found)
    return None


def retold(
    log: RunLog, model: BaseChatModel | None, notify: Callable[[str], None]
) -> Iterator[tuple[Played, list[Block]]]:
    """Each turn of the story so far, with its text in another model's words."""
    caller = Caller(model, notify)
    for played, parent, context in _turns(log, log.history(), None):
        start, kept = starting.again(context, parent, played, played.take)
        searched = played.but(steps=tuple(step for step in played.steps if step.node not in kept))
        retriever = _RecordedRetriever(context.retriever.catalogue, searched)
        context = replace(context, caller=caller, retriever=retriever, kept=kept)
        yield played, play_turn(start, context).settled


def _turns(
    log: RunLog, turns: Iterator[Played], game: Game | None
) -> Iterator[tuple[Played, Played | None, Context]]:
    if log.header is None or log.head is None:
        raise RunError(f"{log.path} has no turns.")
    setup: Setup | None = None
    for played in turns:
        if setup is not log.setup_at(played.id):
            setup = log.setup_at(played.id)
            story = story_of(log, setup, game)
            catalogue = Catalogue(story)
        retriever = _RecordedRetriever(catalogue, played)
        context = Context(story, log.header.seed, setup.settings, _RecordedCaller(played), retriever)
        yield played, None if played.parent is None else log.turn(played.parent), context


def _facts(step: Step | None) -> Any:
    """A step without its times. What a node asked comes before what it did with the answer."""
    dumped = step.model_dump(mode="json", exclude=_TIMES) if step else {}
    return {key: dumped.get(key) for key in ("node", "searches", "calls", "update")}


def _differ(old: Any, new: Any, path: str) -> tuple[str, Any, Any] | None:
    """The path of the first value that differs, and both its forms."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        inner = (_differ(old.get(key), new.get(key), f"{path}.{key}") for key in {**old, **new})
        return next(filter(None, inner), None)
    return None if old == new else (path.lstrip("."), old, new)
