"""From a file or a bundled game's name to a checked game."""

import os
import re
import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli

from tellwright.content.errors import TellwrightError
from tellwright.content.faults import Fault, GameError
from tellwright.content.lint import lint
from tellwright.content.reader import MAX_DEPTH, Reader, TooDeep
from tellwright.content.schema import Game
from tellwright.content.spelling import nearest

DEFAULT_GAME = "tower"
MAX_BYTES = 16 * 2**20

# What often breaks a line that looks right, and the fix.
_PASTED = {
    r"\r(?!$)": "save the file with LF or CRLF line endings",
    r"^[^\"']*[\u00a0\u2000-\u200b\u202f\u3000]": "the line has a no-break or other special space; retype it",
    r"^```": "remove the ``` lines around the game",
    r"[“”‘’]": "use straight quotes around text, not curly ones",
}

_GAMES = Path(str(files("tellwright.content") / "games"))


def bundled_games() -> list[str]:
    return sorted(path.stem for path in _GAMES.glob("*.toml"))


def game_file(game: str | os.PathLike[str]) -> Path:
    """The file for a path, a folder that holds a game.toml, or a bundled game's name."""
    path, names = Path(game), bundled_games()
    for file in (path, path / "game.toml"):
        if os.path.exists(file) and not file.is_dir():  # noqa: PTH110  Path.exists raises on a long name.
            return file
    if str(game) in names:
        return _GAMES / f"{game}.toml"
    meant = nearest(str(game), names)
    fix = f'did you mean "{meant}"?' if meant else f"the bundled games are {', '.join(names)}"
    raise TellwrightError(f'There is no game file "{game}"; {fix}')


def read_game(game: str | os.PathLike[str]) -> tuple[Game, list[Fault]]:
    """A playable game, with its warnings and unwritten scenes. Any other fault raises `GameError`."""
    loaded, reader = read_with_lines(game)
    return loaded, sorted(reader.faults)


def read_with_lines(game: str | os.PathLike[str]) -> tuple[Game, Reader]:
    """As `read_game`, with the reader that holds the faults and knows each table's line."""
    path = game_file(game)
    document = _document(path)
    try:
        data = tomli.loads(document)
        reader = Reader(str(path), document, data)
    except tomli.TOMLDecodeError as error:
        line = document.split("\n")[error.lineno - 1]
        fix = next((f"; {fix}" for pattern, fix in _PASTED.items() if re.search(pattern, line)), "")
        raise _refusal(
            path, error.lineno, f"not valid TOML at column {error.colno}: {error.msg}{fix}"
        ) from None
    except (RecursionError, TooDeep):
        raise _refusal(path, 1, f"the file nests more than {MAX_DEPTH} levels deep") from None
    except ValueError as error:  # A number with thousands of digits.
        raise _refusal(path, 1, f"not valid TOML: {error}") from None
    return _checked(data, reader), reader


def stored_game(data: dict[str, Any], file: Path) -> Game:
    """The game that a run file holds. It gets the same checks as any other."""
    try:
        return _checked(data, Reader(str(file), "", data))
    except TooDeep:
        raise _refusal(file, 1, f"the game nests more than {MAX_DEPTH} levels deep") from None


def _checked(data: dict[str, Any], reader: Reader) -> Game:
    loaded = Game.model_validate(data, context=reader)
    lint(loaded, reader)
    faults = sorted(reader.faults)
    if any(fault.severity == "error" for fault in faults):
        raise GameError(faults)
    return loaded


def load_game(game: str | os.PathLike[str]) -> Game:
    """Load a game from a path or by a bundled game's name. Raises `TellwrightError` if it can't be played."""
    return read_game(game)[0]


def _document(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise _refusal(path, 1, f"the file is over the limit of {MAX_BYTES // 2**20} MiB")
        return unicodedata.normalize("NFC", raw.decode("utf-8-sig"))
    except OSError as error:
        raise TellwrightError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise _refusal(path, line, "the file is in another encoding; save it as UTF-8") from None


def _refusal(path: Path, line: int, message: str) -> GameError:
    return GameError([Fault(str(path), line, "error", message)])
