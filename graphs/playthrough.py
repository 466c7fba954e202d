"""A game in progress: takes commands, runs the turn graph, and commits each turn to the run file."""

import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Self

from langchain_core.language_models import BaseChatModel

from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.logs import log
from tellwright.agents.retrieval import Retriever
from tellwright.agents.state import TurnState
from tellwright.content.chunks import Catalogue
from tellwright.content.schema import Game
from tellwright.graphs import starting
from tellwright.graphs.ahead import Ahead
from tellwright.graphs.narrating import Narration, Status
from tellwright.graphs.opening import open_run
from tellwright.graphs.results import BlockShown, NodeStarted, Paused, Sheet, Turn, screen, sheet
from tellwright.graphs.stepping import step_through
from tellwright.graphs.turn import compiled
from tellwright.graphs.watching import Watch
from tellwright.inference.embeddings import default_embeddings
from tellwright.inference.errors import Cancelled
from tellwright.inference.files import DEFAULT_MODEL
from tellwright.inference.server import without_password
from tellwright.rules.blocks import Block, templated
from tellwright.rules.commands import tidy
from tellwright.rules.fit import missing
from tellwright.rules.intents import Reply, refusal
from tellwright.rules.view import View
from tellwright.rules.words import words
from tellwright.stores.records import Played, Undo
from tellwright.stores.runfile import RunFile

Event = NodeStarted | BlockShown | Paused | Turn


def _run(start: TurnState, context: Context) -> Generator[Event, None, TurnState]:
    state, shown = start, 0
    for mode, event in compiled().stream(vars(start), context=context, stream_mode=["tasks", "values"]):
        if mode == "values":
            state = TurnState(**event)
            for block in state.settled[shown:]:
                yield BlockShown(block=block, check=state.check if block.kind == "check" else None)
            shown = len(state.settled)
        elif "input" in event:
            yield NodeStarted(node=event["name"])
    return state


def _to_standard_error(message: str) -> None:
    print(message, file=sys.stderr)


class Playthrough:
    """One run of a game. Use it as a context manager.

    `model` is a GGUF file, a hub reference, a llama.cpp server's URL, a LangChain chat model, or None for
    templates. `run` is the run file, resumed if it exists; without one, nothing is kept. With no `game`, a
    resumed run plays the game that it holds. `watch` is a game file to reload when it changes. `notify` is
    told, from any thread, of downloads and failures, which are no part of the story.
    """

    def __init__(
        self,
        game: Game | None = None,
        *,
        model: str | os.PathLike[str] | BaseChatModel | None = DEFAULT_MODEL,
        seed: int | None = None,
        run: str | os.PathLike[str] | None = None,
        narration: Literal["framed", "woven"] | None = None,
        verbosity: Literal["brief", "full"] | None = None,
        restrictions: bool | None = None,
        scene: str | None = None,
        watch: str | os.PathLike[str] | None = None,
        qdrant: str | None = None,
        notify: Callable[[str], None] = _to_standard_error,
    ) -> None:
        self.waits_for_model = True  # If not, templates narrate until it has loaded.
        name = model.get_name() if isinstance(model, BaseChatModel) else os.fspath(model or "")
        self._name, self._qdrant, self._notify = None if name in ("none", "") else name, qdrant, notify
        asked = {"narration": narration, "verbosity": verbosity, "restrictions": restrictions, "scene": scene}
        self._ahead: Ahead | None = None
        self._watch = Watch(Path(watch), notify) if watch else None
        with ExitStack() as stack:
            self._file = RunFile(Path(run or Path(stack.enter_context(TemporaryDirectory())) / "run.jsonl"))
            stack.callback(self._file.close)
            self._open(game, seed, {key: value for key, value in asked.items() if value is not None})
            self._narration = Narration(model if isinstance(model, BaseChatModel) else self._name, notify)
            stack.callback(self._narration.close)
            stack.callback(self._stop_working_ahead)
            self._stack = stack.pop_all()
        self._log = self._file.log
        self._head = None if self._log.head is None else self._log.turn(self._log.head)
        self._asked: Reply | None = None

    def _open(self, game: Game | None, seed: int | None, changes: dict[str, Any]) -> None:
        notify, name = self._notify, self._name and without_password(self._name)
        story, seed, settings = open_run(self._file, game, seed, name, changes, notify)
        retriever = Retriever(Catalogue(story), lambda: default_embeddings(notify), notify, self._qdrant)
        self._context = Context(story, seed, settings, Caller(None, notify), retriever)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    @property
    def model_status(self) -> Status:
        return self._narration.status

    @property
    def record(self) -> Played | None:
        """The current turn as the run file has it, with all that its nodes did."""
        return self._head

    @property
    def sheet(self) -> Sheet:
        """The player's belongings, character and ways to travel, as they stand."""
        return sheet(View(self._context.story, starting.after(self._context, self._head, None).world))

    def history(self) -> Iterator[Played]:
        """The records of the story so far."""
        return self._log.history()

    def begin(self) -> Turn:
        """The opening or, in a run that has had one, the latest turn as it was shown."""
        *_, turn = self.stream(None)
        assert isinstance(turn, Turn)
        return turn

    def send(self, command: str) -> Turn:
        """Play one command."""
        *_, turn = self.stream(command)
        assert isinstance(turn, Turn)
        return turn

    def stream(self, command: str | None, *, pausing: bool = False) -> Generator[Event, None, None]:
        """Play one command, yielding events on the way and the `Turn` last. Closing it early cancels it.

        None streams what `begin` returns. With `pausing`, the events are a `Paused` after each node, and the
        turn waits at each.
        """
        self._stop_working_ahead()
        if self._watch:
            world = self._head.world if self._head else None
            self._watch.take_up_edit(world, lambda game: self._open(game, None, {}))
        if command is None:
            if self._head:
                yield self._shown(self._head)
            else:
                yield from self._play(starting.after(self._context, None, None), None, {}, pausing)
            return
        if self._head is None and (opened := self.begin()).status != "ok":
            yield opened
            return
        line = tidy(command)
        match words(line):
            case ("undo",):
                yield self._undo(1)
            case ("undo", count) if count.isdecimal() and int(count):
                yield self._undo(int(count))
            case ("retry",):
                yield from self._retry(pausing)
            case _:
                start = replace(starting.after(self._context, self._head, line), asked=self._asked)
                yield from self._play(start, self._head, {}, pausing)

    def cancel(self) -> None:
        """From any thread: abandon the turn in progress. It ends as a refusal, and changes nothing."""
        self._context.caller.cancel.set()

    def drop_question(self) -> None:
        """Leave an open question unanswered, so that a number means an option again."""
        self._asked = None

    def work_ahead(self) -> None:
        """Prepare the likely next commands in another thread, until a real one comes. It changes nothing."""
        if self._head and self._ahead is None and self.model_status != "none":
            now, caller = (
                starting.after(self._context, self._head, None),
                self._narration.caller(lambda _: None),
            )
            self._ahead = Ahead(now, replace(self._context, caller=caller, kept={}), self._narration.ahead)

    def _stop_working_ahead(self) -> None:
        if self._ahead:
            self._ahead.stop()
            self._ahead = None

    @property
    def _current(self) -> Played:
        assert self._head
        return self._head

    def _play(
        self, start: TurnState, parent: Played | None, kept: starting.Kept, pausing: bool = False
    ) -> Iterator[Event]:
        caller = self._narration.caller(self._notify, waits=self.waits_for_model)
        caller.threshold = self._context.caller.threshold
        self._context = context = replace(self._context, caller=caller, kept=kept, steps=[])
        try:
            state = yield from (step_through if pausing else _run)(start, context)
            if caller.cancel.is_set():
                raise Cancelled
        except Cancelled:
            yield self._replied(refusal("Cancelled. Nothing has changed."))
            return
        finally:
            if caller.failed:
                self._narration.give_up()
        if isinstance(state.intent, Reply):
            yield BlockShown(block=state.intent.block)
            yield self._replied(state.intent)
            return
        played = Played(
            record="turn", id=len(self._log), parent=parent.id if parent else None, command=start.command,
            asked=start.asked, take=start.take, prompts=caller.style_used, steps=tuple(context.steps),
            blocks=tuple(state.settled), check=state.check, recognition=state.recognition, world=state.world,
            memory=state.memory,
        )  # fmt: skip
        self._file.append(played)
        log.debug("turn", turn=state.memory.tick, command=start.command, scene=state.world.scene)
        self._head, self._asked = played, None
        yield self._shown(played)

    def _undo(self, count: int) -> Turn:
        target = self._current
        if target.parent is None:
            return self._replied(refusal("There is nothing to undo."))
        while count and target.parent is not None:
            target, count = self._log.turn(target.parent), count - 1
        if lost := missing(self._context.story, target.world):
            return self._replied(refusal(f"That turn needs {lost}, which the game no longer has."))
        self._file.append(Undo(record="undo", to=target.id))
        self._head, self._asked = target, None
        return self._shown(target, templated("info", f"Undone. Back to turn {target.memory.tick}."))

    def _retry(self, pausing: bool) -> Iterator[Event]:
        last = self._current
        parent = None if last.parent is None else self._log.turn(last.parent)
        if last.id < self._log.first_of_game:
            yield self._replied(refusal("The game has been edited since that turn, so it can't be retold."))
            return
        start, kept = starting.again(self._context, parent, last, last.take + 1)
        yield from self._play(start, parent, kept, pausing)

    def _screen(self, played: Played | None, *blocks: Block) -> Turn:
        state = starting.after(self._context, played, None)
        return screen(View(self._context.story, state.world), state.memory, blocks)

    def _shown(self, played: Played, *preface: Block) -> Turn:
        turn = self._screen(played, *preface, *played.blocks)
        return turn.but(check=played.check, recognition=played.recognition)

    def _replied(self, reply: Reply) -> Turn:
        self._asked = reply if reply.status == "question" else None
        turn = self._screen(self._head, reply.block).but(status=reply.status)
        return (
            turn.but(asks=reply.block.text, choices=tuple(c.label for c in reply.choices))
            if self._asked
            else turn
        )
