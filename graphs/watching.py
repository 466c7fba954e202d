"""Notices when an author saves their game."""

from collections.abc import Callable
from pathlib import Path

from tellwright.content.bank import skill_bank
from tellwright.content.errors import TellwrightError
from tellwright.content.loader import game_file, load_game
from tellwright.content.schema import Game
from tellwright.content.story import Story
from tellwright.rules.fit import missing
from tellwright.rules.world import World


class Watch:
    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self._path, self._notify = game_file(path), notify
        self._seen = self._stamp()
        self._edited: Story | None = None  # An edit that is waiting until it fits.

    def take_up_edit(self, world: World | None, adopt: Callable[[Game], None]) -> None:
        """If the file has changed, give its game to `adopt`, as soon as it has room for the world."""
        stamp = self._stamp()
        fresh = stamp not in (None, self._seen)
        try:
            if fresh:
                self._seen, self._edited = stamp, None
                self._edited = Story(load_game(self._path), skill_bank())
            if self._edited is None:
                return
            if lost := world and missing(self._edited, world):
                if fresh:
                    self._notify(f"The edit removes {lost}, so it waits until you no longer need that.")
                return
            edited, self._edited = self._edited, None
            adopt(edited.game)
        except TellwrightError as error:
            self._notify(f"{error}\nGoing on with the game as it was.")
        else:
            self._notify(f"Reloaded {self._path}.")

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            found = self._path.stat()
        except OSError:  # Some editors remove a file as they save it.
            return None
        return found.st_mtime_ns, found.st_size, found.st_ino
