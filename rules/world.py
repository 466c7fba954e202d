"""Everything that is true of a game in progress."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Immutable data that can go into a run file."""

    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Placement(Value):
    """A thing that was left in a container or, failing that, in a scene."""

    thing: str
    scene: str | None = None
    container: str | None = None


class World(Value):
    """Titles name everything here, so a save outlives edits that only add to the game or reorder it."""

    act: str
    scene: str
    ended: bool = False
    ending: str | None = None

    attributes: Mapping[str, int] = {}
    skills: Mapping[str, int] = {}
    body: Mapping[str, int] = {}
    humors: Mapping[str, int] = {}
    inventory: tuple[str, ...] = ()
    companions: tuple[str, ...] = ()

    flags: tuple[str, ...] = ()
    counters: Mapping[str, int] = {}
    used: tuple[str, ...] = ()  # Once-only rules that have been spent.
    states: Mapping[str, str] = {}  # Of things whose state has changed.
    lifted: tuple[str, ...] = ()  # Things that are no longer where the author put them.
    placed: tuple[Placement, ...] = ()

    scenes: Mapping[str, Mapping[str, int]] = {}  # Entries, by act and scene.
    places: Mapping[str, int] = {}
    asked: Mapping[str, int] = {}

    rolls: int = 0  # How far the dice stream has advanced.
    draws: int = 0  # Likewise the stream of items drawn by tag.


def counted(counts: Mapping[str, int], key: str) -> dict[str, int]:
    return {**counts, key: counts.get(key, 0) + 1}


def added(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return items if item in items else (*items, item)
