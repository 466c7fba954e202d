"""A run's story: as Markdown, or beside another telling of it."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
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
    """Blocks that are the same on both sides are level with each other."""

    def column(texts: Iterable[str]) -> list[str]:
        return [line for text in texts for line in (*textwrap.wrap(text, _COLUMN), "")]

    old, new = [block.text for block in turn.blocks], [block.text for block in retold]
    rows = (
        row
        for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        for row in zip_longest(column(old[start:end]), column(new[new_start:new_end]), fillvalue="")
    )
    lines = (f"{left:{_COLUMN}} | {right}".rstrip() for left, right in rows)
    return "\n".join((f"> {turn.command or ''}", *lines))


def _escaped(text: str) -> str:
    inline = re.sub(r"[\\`*_\[\]<>&|~#]", r"\\\g<0>", text)
    return re.sub(r"(?m)^[ \t]*(\d*)([-+=.)])", r"\1\\\2", inline)
