"""Pieces of GBNF grammars. Text enters a grammar only through `literal`."""

from collections.abc import Iterable

# A word owns the space before it, so that nothing can be run into a keyword.
WORD = """word ::= " " [a-zA-Z] [a-z'-]*"""
NOT_IT = """" " ([a-hj-zA-Z] | "i" [a-su-z]) [a-z'-]*"""


def literal(text: str) -> str:
    escaped = (char if char.isprintable() and char not in '"\\' else f"\\U{ord(char):08x}" for char in text)
    return f'"{"".join(escaped)}"'


def one_of(texts: Iterable[str]) -> str:
    return " | ".join(map(literal, texts))


def grammar(root: str, *rules: str) -> str:
    return "\n".join((f"root ::= {root}", *rules))
