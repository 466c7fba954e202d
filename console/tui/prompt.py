"""The input line, with history and completion."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widgets import Input

from tellwright.console.terminal import harmless
from tellwright.graphs.results import Sheet, Turn

_ALWAYS = (
    "look",
    "examine ",
    "take ",
    "drop ",
    "open ",
    "close ",
    "inventory",
    "undo",
    "retry",
    "help",
    "quit",
)


class Completer(Suggester):
    """Offers a whole command that the line begins, or else the name that its last words begin."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.commands: list[str] = []
        self.names: list[str] = []

    def complete(self, line: str) -> str | None:
        if line[:1].isdecimal():
            return None
        if rest := _rest(line, self.commands):
            return line + rest
        tails = (line[at + 1 :] for at, char in enumerate(line) if char == " ")
        return next((line + rest for tail in tails if (rest := _rest(tail, self.names))), None)

    async def get_suggestion(self, value: str) -> str | None:
        return self.complete(value)


class Prompt(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)", show=False),
        Binding("down", "recall(1)", show=False),
        Binding("tab", "complete", show=False),
    ]

    def __init__(self) -> None:
        self._completer = Completer()
        super().__init__(suggester=self._completer, select_on_focus=False, compact=True)
        self._history: list[str] = []
        self._recalled = 0  # A place in the history, or its length for the line being written,
        self._draft = ""  # which is kept here meanwhile.

    def validate_value(self, value: str) -> str:
        """A paste can hold anything."""
        return harmless(value).replace("\n", " ")

    def take(self) -> str:
        """The line, which goes into the history."""
        line, self.value = self.value.strip(), ""
        if line and self._history[-1:] != [line]:
            self._history.append(line)
        self._recalled = len(self._history)
        return line

    def offer(self, turn: Turn, sheet: Sheet) -> None:
        names = (*sheet.names, *turn.exits, *sheet.about, *sheet.attributes)
        self._completer.commands = [*map(harmless, _commands(turn, sheet))]
        self._completer.names = [*map(harmless, names)]

    def action_recall(self, by: int) -> None:
        if self._recalled == len(self._history):
            self._draft = self.value
        self._recalled = min(max(self._recalled + by, 0), len(self._history))
        self.value = [*self._history, self._draft][self._recalled]
        self.action_end()

    def action_complete(self) -> None:
        if not self.value:
            self.screen.focus_next()
        elif whole := self._completer.complete(self.value):
            self.value = whole
            self.action_end()


def _commands(turn: Turn, sheet: Sheet) -> Iterator[str]:
    yield from turn.choices
    yield from (f"think {it.word}" for it in turn.keywords)
    yield from (f"think {it.word} with {skill}" for it in turn.keywords for skill in it.skills)
    yield from (f"go {way}" for way in turn.exits)
    yield from _ALWAYS
    yield from (f"travel {region}" for region in sheet.regions)
    yield from (option.text for option in turn.options if not option.locked)
    yield from (f"{verb} {item.name}" for item in sheet.items for verb in item.verbs)


def _rest(start: str, candidates: Iterable[str]) -> str:
    """What the first candidate that begins so adds to it."""
    fitting = (it[len(start) :] for it in candidates if start and it[: len(start)].lower() == start.lower())
    return next(filter(None, fitting), "")
