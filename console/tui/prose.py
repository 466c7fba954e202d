"""How blocks, actions and options look."""

import re
from collections.abc import Iterable

from textual.content import Content

from tellwright.console.tui.links import Link, link, marked, text
from tellwright.graphs.results import ActionShown, OptionShown
from tellwright.rules.blocks import Block
from tellwright.rules.checks import Check
from tellwright.rules.memory import Keyword

KEYWORD = "$keyword bold underline"
SOURCES = {"author": "$foreground", "template": "$muted italic", "model": "$skill bold"}


def prose(block: Block, keywords: Iterable[Keyword] = ()) -> Content:
    """A voice's block is headed by its skill, and its keywords are links."""
    body = text(block.text)
    if block.kind == "check":
        return verdict(body, block.text.endswith("success."))
    if not block.skill:
        return body
    for keyword in sorted(keywords, key=lambda it: -len(it.word)):
        found = re.search(rf"(?i)(?<!\w){re.escape(text(keyword.word).plain)}(?!\w)", body.plain)
        if found and not any(span.start < found.end() and found.start() < span.end for span in body.spans):
            body = marked(body, *found.span(), thinking_about(keyword), KEYWORD)
    return Content.assemble(text(block.skill.upper(), "$skill bold"), "\n", body)


def verdict(words: Content, success: bool) -> Content:
    return Content.assemble("✓ " if success else "✗ ", words).stylize(
        "$success bold" if success else "$error bold"
    )


def by_source(block: Block) -> Content:
    def quoted(words: str) -> str:
        return f"{words.removesuffix(words.lstrip())}«{words.lstrip()}»"

    spans = (
        text(quoted(it.text) if it.source == "model" else it.text, SOURCES[it.source]) for it in block.spans
    )
    return Content("").join(spans)


def thinking_about(keyword: Keyword) -> Link:
    return Link(keyword=keyword.word, tip=f"Think with {keyword.skills[0]}" if keyword.skills else "")


def action(number: int, shown: ActionShown) -> Content:
    words = Content.assemble(
        text(f"[{shown.skill}] ", "$skill"), text(shown.text, "$action"), (f" {shown.odds:.0%}", "$muted")
    )
    return link(words, Link(command=f"act {number}", tip=f"{shown.skill}: {shown.odds:.0%} to succeed"))


def option(number: int, shown: OptionShown) -> Content:
    if shown.locked:
        return text(f"{shown.text} (locked: {shown.requires})", "$muted italic")
    words = text(shown.text, "$action")
    if shown.hint:
        colour = "$success" if shown.hint == "likely" else "$warning"
        words += text(f" ({shown.hint}: {shown.requires})", colour)
    return link(words, Link(command=str(number)))


def result(check: Check) -> Content:
    return verdict(Content("SUCCESS" if check.success else "FAILURE"), check.success)
