"""A run's story: as Markdown, or beside another telling of it."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from tellwright.rules.blocks import Block
from tellwright.stores.records import Played

_HEADINGS = {"title": "# ", "act": "## ", "scene": "### ", "ending": "## "}
_COLUMN = 48


def markdown(turns: Iterable[Played]) -> Iterator[str]:
    """Its paragraphs."""
    for turn in turns:
        if turn.command is not None:
            yield f"> {_escaped(turn.command)}"
        for block in turn.blocks:
            voice = f"**{_escaped(block.skill)}:** " if block.skill else ""
            yield f"{_HEADINGS.get(block.kind, '')}{voice}{_escaped(block.text)}"
        if any(block.kind == "thought" for block in turn.blocks):
            yield "\n".join(
                f"{n}. {_escaped(action.text)}" for n, action in enumerate(turn.memory.actions, 1)
            )


def side_by_side(turn: Played, retold: Iterable[Block]) -> str:
    def column(blocks: Iterable[Block]) -> list[str]:
        return [line for block in blocks for line in (*textwrap.wrap(block.text, _COLUMN), "")]

    rows = zip_longest(column(turn.blocks), column(retold), fillvalue="")
    lines = (f"{left:{_COLUMN}} | {right}".rstrip() for left, right in rows)
    return "\n".join((f"> {turn.command or ''}", *lines))


def _escaped(text: str) -> str:
    inline = re.sub(r"[\\`*_\[\]<>&|~#]", r"\\\g<0>", text)
    return re.sub(r"(?m)^[ \t]*(\d*)([-+=.)])", r"\1\\\2", inline)
