"""The start screen: go on with a run, or begin a bundled game or a file."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from tellwright.console.terminal import harmless
from tellwright.console.tui.links import text
from tellwright.console.tui.session import Chosen, Session
from tellwright.content.errors import TellwrightError

_RUNS = 4


@dataclass(frozen=True)
class _Offer:
    title: str
    detail: str
    chosen: Chosen


class Picked(Message):
    def __init__(self, chosen: Chosen) -> None:
        super().__init__()
        self.chosen = chosen


class PathInput(Input):
    def validate_value(self, value: str) -> str:
        return harmless(value)


class StartScreen(Screen[None]):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._offers: dict[str | None, _Offer] = {}

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static("T E L L W R I G H T", id="name")
            yield OptionList(compact=True)
            yield PathInput(placeholder="The path of a game or of a run", compact=True)
            yield Static(id="about")
        yield Static("↑ ↓ choose · Enter opens · F7 light or dark · Ctrl+Q quits", id="keys")

    def on_mount(self) -> None:
        self._list()

    @work
    async def _list(self) -> None:
        runs, games = await self._session.call(lambda: (_runs(), _games()))
        menu = self.query_one(OptionList)
        for heading, offers in (("Continue", runs), ("Begin", games)):
            if offers:
                menu.add_option(Option(Content.styled(f"\n{heading}", "$primary bold"), disabled=True))
            for offer in offers:
                self._offers[key := str(len(self._offers))] = offer
                where = text(f"  {offer.detail}" if offer.chosen[1] else "", "$muted")
                menu.add_option(Option(text(f"  {offer.title}") + where, key))
        menu.add_option(Option("  Another file…", "file"))
        menu.highlighted = 1
        self._session.call(_warm_up)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        offer = self._offers.get(event.option_id)
        about = "A game.toml of your own, or a saved run."
        if offer:
            about = f"Saved in {offer.chosen[1]}" if offer.chosen[1] else offer.detail
        self.query_one("#about", Static).update(text(about))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if offer := self._offers.get(event.option_id):
            self.post_message(Picked(offer.chosen))
        else:
            self.add_class("asking")
            self.set_focus(self.query_one(Input))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if typed := event.value.strip().strip("'\""):  # A file that is dropped on a terminal comes in quotes.
            path = Path(os.path.expanduser(typed))  # noqa: PTH111  Path's raises if there is no such user.
            is_run = path.suffix == ".jsonl" and os.path.isfile(path)  # noqa: PTH113
            self.post_message(Picked((None, path) if is_run else (str(path), None)))

    def action_back(self) -> None:
        self.remove_class("asking")
        self.query_one(OptionList).focus()

    def refuse(self, error: str) -> None:
        self.query_one("#about", Static).update(text(error, "$error"))


def _runs() -> list[_Offer]:
    from tellwright.stores.runfile import saved_runs

    return list(islice(filter(None, map(_run, saved_runs())), _RUNS))


def _run(path: Path) -> _Offer | None:
    from tellwright.stores.runfile import read_run

    with suppress(TellwrightError, OSError), read_run(path) as log:
        if log.head is not None:
            last, saved = log.turn(log.head), datetime.fromtimestamp(path.stat().st_mtime)
            where = "ended" if last.world.ended else last.world.scene
            detail = f"{where} · turn {last.memory.tick} · {saved:%d %b %H:%M}"
            return _Offer(log.title, detail, (None, path))
    return None


def _games() -> list[_Offer]:
    from tellwright.content.loader import DEFAULT_GAME, bundled_games, load_game

    offers = []
    for name in sorted(bundled_games(), key=lambda name: name != DEFAULT_GAME):
        with suppress(
            TellwrightError
        ):  # A file of that name in the working folder comes first, and may be broken.
            game = load_game(name)
            offers.append(_Offer(game.title, game.summary, (name, None)))
    return offers


def _warm_up() -> None:
    """The graph's libraries take seconds to import, which can pass while the player chooses."""
    import tellwright.graphs.playthrough  # noqa: F401
