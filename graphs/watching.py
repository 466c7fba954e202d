"""Notices when an author saves their game."""

from collections.abc import Callable
from pathlib import Path

from tellwright.content.errors import TellwrightError
from tellwright.content.loader import load_game
from tellwright.content.schema import Game


class Watch:
    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self._path, self._notify = path, notify
        self._seen = self._stamp()

    def take_up_edit(self, adopt: Callable[[Game], None]) -> None:
        """If the file has changed, offer its game to `adopt`, which may refuse it."""
        earlier, self._seen = self._seen, self._stamp()
        if self._seen == earlier:
            return
        try:
            adopt(load_game(self._path))
        except TellwrightError as error:
            self._notify(f"{error}\nGoing on with the game as it was.")
        else:
            self._notify(f"Reloaded {self._path}.")

    def _stamp(self) -> tuple[int, int] | None:
        try:
            found = self._path.stat()
        except OSError:  # Some editors remove a file as they save it.
            return None
        return found.st_mtime_ns, found.st_size
