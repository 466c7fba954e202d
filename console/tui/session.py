"""Keeps a `Playthrough` on a thread of its own, so that no import, download or model holds up the screen."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from tellwright.console.tui.entries import Entry
    from tellwright.graphs.playthrough import Playthrough
    from tellwright.graphs.results import BlockShown, NodeStarted, Sheet, Turn
    from tellwright.stores.records import Played

T = TypeVar("T")
Chosen = tuple[str | None, Path | None]  # A game, a run file, or both.
Opener = Callable[[str | None, Path | None, Callable[[str], None]], "Playthrough"]


@dataclass(frozen=True)
class Standing:
    """How things stand after a command."""

    turn: "Turn"
    sheet: "Sheet"
    record: "Played | None"
    story: "tuple[Entry, ...]"


class Session:
    def __init__(self, opener: Opener, notify: Callable[[str], None]) -> None:
        self._opener, self._notify = opener, notify
        self._run: Playthrough | None = None
        self._story: tuple[Entry, ...] = ()
        self._cancelled = False
        self.playing = False  # Whether a turn is being worked out.
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        # An executor's thread would be waited for at exit, even in the middle of a download.
        Thread(target=self._work, name="session", daemon=True).start()

    @property
    def model_status(self) -> str:
        return self._run.model_status if self._run else "loading"

    @property
    def waits_for_model(self) -> bool:
        return bool(self._run and self._run.waits_for_model)

    def call(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        """Do something on the session's thread, after all that was asked before."""
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def do() -> None:
            try:
                future.set_result(job())
            except Exception as error:  # It is raised where it is awaited.
                future.set_exception(error)

        self._jobs.put(do)
        return asyncio.wrap_future(future)

    async def open(self, chosen: Chosen) -> None:
        def job() -> None:
            from tellwright.console.tui.entries import entry

            self._close()
            self._run = self._opener(*chosen, self._notify)
            self._story = tuple(map(entry, self._run.history()))

        await self.call(job)

    async def close(self) -> None:
        self.cancel()
        await self.call(self._close)

    async def stream(self, command: str | None) -> "AsyncIterator[NodeStarted | BlockShown | Standing]":
        """The turn goes on however slowly its events are taken."""
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[NodeStarted | BlockShown | None] = asyncio.Queue()

        def tell(event: "NodeStarted | BlockShown") -> None:
            with suppress(RuntimeError):  # The interface has closed.
                loop.call_soon_threadsafe(events.put_nowait, event)

        def finish(_: object) -> None:
            self.playing = False
            events.put_nowait(None)

        self._cancelled, self.playing = False, True
        done = self.call(lambda: self._play(command, tell))
        done.add_done_callback(finish)
        while event := await events.get():
            yield event
        yield done.result()

    def cancel(self) -> None:
        self._cancelled = True
        if self._run:
            self._run.cancel()

    def stop_waiting_for_model(self) -> None:
        if self._run:
            self._run.waits_for_model = False

    def drop_question(self) -> None:
        self.call(lambda: self._run.drop_question() if self._run else None)

    def _play(self, command: str | None, tell: "Callable[[NodeStarted | BlockShown], None]") -> Standing:
        from tellwright.console.tui.entries import leading_to
        from tellwright.graphs.results import BlockShown, NodeStarted, Turn

        run = self._run
        assert run
        for event in run.stream(command):
            if self._cancelled:
                run.cancel()  # Again, in case it was asked for before the turn had begun.
            if isinstance(event, NodeStarted | BlockShown):
                tell(event)
        assert isinstance(event, Turn)
        self._story = leading_to(run.record, self._story) if run.record else ()
        standing = Standing(event, run.sheet, run.record, self._story)
        run.work_ahead()
        return standing

    def _close(self) -> None:
        run, self._run = self._run, None
        if run:
            run.close()

    def _work(self) -> None:
        while True:
            self._jobs.get()()
