"""The story so far: as much of each turn's record as the screen needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tellwright.rules.blocks import Block
from tellwright.stores.records import Played

Deed = tuple[str, str, str]  # An action's keyword, skill and text.

_IN_VIEW = 40  # Turns. Each is several widgets, and a long stay in one scene would slow the screen.


@dataclass(frozen=True)
class Entry:
    id: int
    said: str | None  # The command, in words where it was a number.
    scene: str
    blocks: tuple[Block, ...]
    proposed: frozenset[Deed]


def entry(played: Played) -> Entry:
    updates = played.updates
    proposals = updates.get("gate", {}).get("proposals", ())
    return Entry(
        id=played.id,
        said=played.command and _said(played.command, updates.get("interpret", {}).get("intent", {})),
        scene=played.world.scene,
        blocks=played.blocks,
        proposed=frozenset((it["keyword"], it["skill"], it["text"]) for it in proposals),
    )


def leading_to(played: Played, story: Sequence[Entry]) -> tuple[Entry, ...]:
    """The story that ends with this turn, whether it is new, retold or one that was gone back to."""
    last = -1 if played.parent is None else played.parent
    return (*(earlier for earlier in story if earlier.id <= last), entry(played))


def here(story: Sequence[Entry]) -> Sequence[Entry]:
    """The latest turns since the player came to this scene, with the one that brought them."""
    start = len(story) - 1
    while start > max(len(story) - _IN_VIEW, 0) and story[start - 1].scene == story[-1].scene:
        start -= 1
    return story[start:]


def _said(command: str, intent: dict[str, Any]) -> str:
    if "keyword" in intent and "skill" in intent:
        return f"think {intent['keyword']} with {intent['skill']}"
    if command.removeprefix("act ").isdecimal():
        return str(intent.get("words") or intent.get("attempt") or command)
    return command
