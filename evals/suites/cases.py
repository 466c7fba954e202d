"""Reads cases, one JSON object a line."""

import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, model_validator

from tellwright.content.bank import skill_bank
from tellwright.content.errors import TellwrightError
from tellwright.content.loader import load_game
from tellwright.content.story import Story

DATA = Path(str(files("tellwright.evals") / "data"))


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @property
    def stratum(self) -> str:
        """A slice of the cases keeps each stratum's share."""
        return ""

    @property
    def id(self) -> str:
        return digest(self.model_dump_json(exclude_defaults=True))


class GameCase(Case):
    game: str  # A path from the cases' folder, or a bundled game's name.
    _story: Story

    @model_validator(mode="after")
    def _load(self, info: ValidationInfo) -> Self:
        beside = Path(info.context or ".") / self.game
        try:
            self._story = _story(beside.resolve() if beside.exists() else self.game)
        except (TellwrightError, OSError) as error:
            raise ValueError(error) from None
        return self

    @property
    def story(self) -> Story:
        return self._story


Row = TypeVar("Row", bound=BaseModel)
Kind = TypeVar("Kind", bound=Case)


def read_rows(path: Path, shape: type[Row]) -> list[Row]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise TellwrightError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TellwrightError(f"{path} is in another encoding; save it as UTF-8") from None
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            rows += [shape.model_validate_json(line, context=path.parent)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            why = (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
            raise TellwrightError(f"{path}:{number}: {': '.join(filter(None, why))}") from None
    if not rows:
        raise TellwrightError(f"{path} is empty.")
    return rows


def sliced(cases: Sequence[Kind], limit: int | None) -> list[Kind]:
    """Cases at even steps through each stratum."""
    if limit is None or limit >= len(cases):
        return [*cases]
    ordered = sorted(cases, key=lambda case: case.stratum)
    return [ordered[(2 * step + 1) * len(cases) // (2 * limit)] for step in range(limit)]


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:10]


@cache
def _story(game: Path | str) -> Story:
    return Story(load_game(game), skill_bank())
