"""Chooses the words that open a line, and the template that stands in for it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from string import Formatter
from textwrap import shorten

from tellwright.content.packaged import data
from tellwright.rules.words import capital

_NOTE_CHARACTERS = 200


def choose(
    patterns: Iterable[str], values: Mapping[str, str], recent: Sequence[str], chance: Random, count: int = 1
) -> list[str]:
    """Patterns whose every blank has a value, those that have rested longest first."""
    usable = [p for p in patterns if all(values.get(name) for _, name, _, _ in Formatter().parse(p) if name)]
    return (rested(usable, recent, chance) * count)[:count]


def rested(choices: Sequence[str], recent: Sequence[str], chance: Random) -> list[str]:
    """The choices in random order, but with those used lately last."""
    used = {choice: at for at, choice in enumerate(recent)}
    return sorted(chance.sample(choices, len(choices)), key=lambda choice: used.get(choice, -1))


def fill(pattern: str, values: Mapping[str, str]) -> str:
    return capital(pattern.format_map(values))


def clipped(text: str) -> str:
    """As much of a text as a prompt has room for, on one line."""
    return shorten(text, _NOTE_CHARACTERS, placeholder="")


def notes(**labelled: str) -> tuple[str, ...]:
    """A line of a request for each label that has something to say. Each stays one short line."""
    lines = ((label, clipped(text)) for label, text in labelled.items())
    return tuple(f"{capital(label)}: {text}" for label, text in lines if text)


def brief_notes(labelled: Mapping[str, str], owner: str, evidence: str) -> tuple[str, ...]:
    """The notes for a taught model. It finds the action in the frame."""
    detail = {data("agents", "frames")["owners"][owner]: labelled.get("detail", "")}
    before = {label: labelled.get(label, "") for label in ("tone", "who", "manner")}
    return notes(**before, **detail, rule=labelled.get("rule", ""), RECOGNITION=evidence)
