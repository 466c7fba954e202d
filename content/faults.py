"""What is wrong with a game file, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tellwright.content.errors import TellwrightError

KeyPath = tuple[str | int, ...]

# An "unwritten" scene is an error in `check`, but a game that has one can be played.
Severity = Literal["error", "unwritten", "warning"]


@dataclass(frozen=True, order=True)
class Fault:
    file: str
    line: int
    severity: Severity
    message: str

    def __str__(self) -> str:
        label = "warning" if self.severity == "warning" else "error"
        return f"{self.file}:{self.line}: {label}: {self.message}"


class GameError(TellwrightError):
    """A game that cannot be played. `faults` holds everything that was found."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__("\n".join(map(str, self.faults)))
