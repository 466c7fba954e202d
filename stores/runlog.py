"""Reads a run file. It is data only: nothing that it names is loaded."""

import json
from collections.abc import Iterator
from io import BufferedReader, FileIO
from pathlib import Path

from pydantic import ValidationError

from tellwright.content.errors import TellwrightError
from tellwright.stores.records import RECORD, VERSION, Header, Played, Record, Setup, Undo

MAX_LINE = 64 * 2**20

_OPENING = b'{"record":"tellwright-run"'


class RunError(TellwrightError):
    """A run file that cannot be read or written."""


class RunLog:
    """What a run file holds. Turns stay on disk until they are asked for."""

    def __init__(self, path: Path, file: FileIO) -> None:
        self.path = path
        self.header: Header | None = None
        self.setup: Setup | None = None  # As it stands at the end of the file.
        self.head: int | None = None  # The current turn.
        self.first_of_game = 0  # The first turn that was played with the game as it is now.
        self.size = 0  # Of the whole lines.
        self.torn = False  # Whether an unfinished line follows them.
        self._file = file
        self._setups: list[Setup] = []  # By turn.
        self._extents: list[tuple[int, int]] = []
        self._parents: list[int | None] = []
        file.seek(0)
        lines = BufferedReader(file)
        for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE), b""), 1):
            self._read(line, number)
        lines.detach()

    def __len__(self) -> int:
        return len(self._extents)

    @property
    def title(self) -> str:
        """Of the game as it is now."""
        return str(((self.setup and self.setup.game) or {}).get("title"))

    def turn(self, number: int) -> Played:
        start, length = self._extents[number]
        self._file.seek(start)
        return Played.model_validate_json(self._file.read(length))

    def setup_at(self, number: int) -> Setup:
        return self._setups[number]

    def history(self) -> Iterator[Played]:
        """The turns that lead to the current one, without those that were undone or retried."""
        return map(self.turn, self._line())

    def turn_at(self, tick: int) -> Played:
        """A turn of the history, by the number that the player saw."""
        line = self._line()
        if not 0 <= tick < len(line):
            raise RunError(f"{self.path} has " + (f"turns 0 to {len(line) - 1}." if line else "no turns."))
        return self.turn(line[tick])

    def _line(self) -> list[int]:
        line, at = [], self.head
        while at is not None:
            line.append(at)
            at = self._parents[at]
        return line[::-1]

    def note(self, record: Header | Record, length: int) -> None:
        """Take in the record that comes next in the file."""
        match record:
            case Header(game=game, skills=skills, model=model, settings=settings):
                self.header = record
                self.setup = Setup(record="setup", game=game, skills=skills, model=model, settings=settings)
            case Setup() if record.game is None and self.setup:
                self.setup = record.but(game=self.setup.game)
            case Setup():
                self.setup, self.first_of_game = record, len(self)
            case Played() if record.id == len(self) and (
                record.parent is None or 0 <= record.parent < record.id
            ):
                self._extents.append((self.size, length))
                self._parents.append(record.parent)
                assert self.setup
                self._setups.append(self.setup)
                self.head = record.id
            case Undo() if 0 <= record.to < len(self):
                self.head = record.to
            case _:
                raise ValueError("it points to a turn that is not there")
        self.size += length

    def _read(self, line: bytes, number: int) -> None:
        if len(line) >= MAX_LINE:
            raise RunError(f"{self.path}:{number}: the line is over the limit of {MAX_LINE // 2**20} MiB")
        try:
            if not line.strip():
                self.size += len(line)
            else:
                self.note(RECORD.validate_json(line) if self.header else self._header(line), len(line))
        except (ValueError, RecursionError) as error:
            if not line.endswith(b"\n") and (self.header or _OPENING.startswith(line[: len(_OPENING)])):
                self.torn = True
            elif self.header is None:
                raise RunError(f"{self.path} is not a Tellwright run file. It was left as it is.") from None
            else:
                why = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
                raise RunError(
                    f"{self.path}:{number}: this line is damaged ({why}). The file was left as it is."
                ) from None

    def _header(self, line: bytes) -> Header:
        found = json.loads(line.decode("utf-8-sig"))
        version = (
            found.get("version") if isinstance(found, dict) and found.get("record") == "tellwright-run" else 0
        )
        if isinstance(version, int) and version > VERSION:
            raise RunError(
                f"{self.path} was saved by a newer Tellwright (run format {version}); upgrade to open it."
            )
        return Header.model_validate(found)
