"""Guesses what a misspelt word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The choice that `word` was most likely meant to be."""
    folded = {choice.strip().casefold(): choice for choice in choices}
    word = word.strip().casefold()
    if word in folded:
        return folded[word]
    close = get_close_matches(word, folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None
