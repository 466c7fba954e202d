"""The plain console's layout: numbered choices, and no boxes, colours or escape codes."""

import textwrap

from tellwright.console.terminal import harmless
from tellwright.graphs.results import OptionShown, Turn
from tellwright.rules.blocks import Block
from tellwright.rules.commands import tidy
from tellwright.rules.words import words


def means_quit(line: str) -> bool:
    return words(tidy(line)) in (("quit",), ("q",), ("exit",))


def paragraph(block: Block, width: int | None) -> str:
    """With no `width`, lines are left whole."""
    return _laid_out([_block(block)], width)


def menu(turn: Turn, width: int | None) -> str:
    """What the player can do next."""
    return _laid_out([_numbered(list(turn.choices))] if turn.asks else _menu(turn), width)


def _laid_out(parts: list[str], width: int | None) -> str:
    lines = harmless("\n\n".join(filter(None, parts))).split("\n")
    return "\n".join(_wrapped(line, width) for line in lines) if width else "\n".join(lines)


def _block(block: Block) -> str:
    if block.skill:
        return f"{block.skill.upper()}: {block.text}"
    return f"[{block.text}]" if block.kind == "check" else block.text


def _menu(turn: Turn) -> list[str]:
    keywords = ", ".join(f"{it.word} ({it.skills[0]})" if it.skills else it.word for it in turn.keywords)
    actions = (f"  act {n}. {it.text} ({it.skill}, {it.odds:.0%})" for n, it in enumerate(turn.actions, 1))
    return [
        "\n".join(actions),
        keywords and f"Type think and a keyword: {keywords}.",
        _numbered([_option(option) for option in turn.options]),
    ]


def _option(option: OptionShown) -> str:
    if option.locked:
        return f"{option.text} (locked: {option.requires})"
    return f"{option.text} ({option.hint}: {option.requires})" if option.hint else option.text


def _numbered(choices: list[str]) -> str:
    return "\n".join(f"  {number}. {choice}" for number, choice in enumerate(choices, 1))


def _wrapped(line: str, width: int) -> str:
    indent = " " * 5 if line.startswith("  ") else ""
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
