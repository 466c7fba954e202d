"""The lines that a taught narrator is likely to write. They only let the engine read ahead."""

import re
from collections.abc import Iterable

from tellwright.content.packaged import data

BLANK = "{detail}"


def replies(job: str, frame: str, notes: Iterable[str]) -> tuple[str, ...]:
    """The commonest first."""
    labels, noted = data("agents", "frames")["owners"].values(), (it.partition(": ") for it in notes)
    detail = next((unarticled(text) for label, _, text in noted if label in labels), "")
    return tuple(frame + phrase.replace(BLANK, detail) for phrase in data("agents", "stock")[job])


def unarticled(detail: str) -> str:
    return re.sub(r"^(an?|the) ", "", detail)
