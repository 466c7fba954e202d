"""The application. It imports nothing heavy, so that it is on the screen while the rest loads."""

import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from tellwright.console.tui.notices import Notices
from tellwright.console.tui.session import Chosen, Opener, Session
from tellwright.console.tui.start import Picked, StartScreen
from tellwright.console.tui.themes import DARK, LIGHT
from tellwright.content.errors import TellwrightError

_CLOSING = 5  # Seconds to wait for a turn to stop. Every finished turn is saved already.


class Told(Message):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


class Curtain(Screen[None]):
    def compose(self) -> ComposeResult:
        yield Static("T E L L W R I G H T", id="name")
        yield Static("Opening the story…")


class Tellwright(App[TellwrightError]):
    """With nothing `chosen`, it opens on the start screen. It exits with the error, if that won't open."""

    CSS = (files("tellwright.console") / "data" / "play.tcss").read_text("utf-8")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("f7,ctrl+t", "toggle_theme", show=False, priority=True),
    ]

    def __init__(self, opener: Opener, chosen: Chosen | None = None, theme: str | None = None) -> None:
        # Textual's own answer to NO_COLOR is shades of grey. This leaves the terminal its own two colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = theme or ("light" if os.environ.get("COLORFGBG", "").endswith((";7", ";15")) else "dark")
        self._session = Session(opener, self._tell)
        self._chosen, self._notices = chosen, Notices()

    def on_mount(self) -> None:
        if self._chosen:
            self._open(self._chosen)
        else:
            self.push_screen(StartScreen(self._session))

    async def on_unmount(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._session.close(), _CLOSING)

    def on_picked(self, event: Picked) -> None:
        if isinstance(self.screen, StartScreen):
            self._open(event.chosen)

    def on_told(self, event: Told) -> None:
        self._notices.tell(event.text)

    def action_toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    async def action_menu(self) -> None:
        await self.switch_screen(Curtain())
        await self._session.close()
        self._notices = Notices()
        await self.switch_screen(StartScreen(self._session))

    def action_help_quit(self) -> None:
        """Ctrl+C cancels a turn, as it does in the plain console, and otherwise quits."""
        if self._session.playing:
            self._session.cancel()
        else:
            self.exit()

    def _tell(self, text: str) -> None:
        with suppress(RuntimeError):  # A download can outlast the interface.
            self.post_message(Told(text))

    @work
    async def _open(self, chosen: Chosen) -> None:
        start = self.screen
        await self.push_screen(Curtain())
        try:
            await self._session.open(chosen)
        except TellwrightError as error:
            if isinstance(start, StartScreen):
                await self.pop_screen()
                start.refuse(str(error))
            else:
                self.exit(error)
            return
        play = await self._session.call(lambda: import_module("tellwright.console.tui.play"))
        with self.batch_update():
            if isinstance(start, StartScreen):
                await self.pop_screen()
            await self.switch_screen(play.PlayScreen(self._session, self._notices))


def play_tui(opener: Opener, chosen: Chosen | None, theme: str | None = None) -> None:
    with _sole_writer():
        app = Tellwright(opener, chosen, theme)
        error = app.run()
    if error:
        raise error
    if app.return_code:
        sys.exit(app.return_code)


@contextmanager
def _sole_writer() -> Iterator[None]:
    """Sends standard error nowhere, a C library's too. Textual, which draws on it, gets standard output."""
    sys.stderr.flush()
    kept, drawn_on = os.dup(2), sys.__stderr__
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    with os.fdopen(kept, "w", encoding="utf-8", errors="replace") as crashes, redirect_stderr(crashes):
        try:
            yield
        finally:
            os.dup2(kept, 2)
            sys.__stderr__ = drawn_on  # type: ignore[misc]
