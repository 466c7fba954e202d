"""Lays out a prompt to suit the model that will read it."""

from collections.abc import Iterable, Mapping
from inspect import signature
from random import Random

from langchain_core.language_models import BaseChatModel

from tellwright.inference.chat import Message
from tellwright.rules.words import words
from tellwright.stores.records import Style


def style_of(model: BaseChatModel | None) -> Style:
    if model and "grammar" not in signature(model._generate).parameters:
        return "worded"
    return "bare" if getattr(model, "taught", False) else "examples"


def conversation(
    style: Style, system: str, examples: Iterable[Iterable[str]], request: str, shape: str = ""
) -> tuple[Message, ...]:
    """Each example is a request and its reply. `shape` says in words what the call's grammar enforces."""
    if style == "bare":
        return begun(system, f"{request}\n" if request else "")
    shown = (message for pair in examples for message in zip(("user", "assistant"), pair, strict=True))
    asked = f"{request}\n{shape}" if shape and style == "worded" else request
    return (("system", system), *shown, ("user", asked))


def begun(heading: str, text: str) -> tuple[Message, ...]:
    """Text for a taught model to go on with. A chat template would be a quarter of its tokens."""
    return ("system", f"{heading}\n"), ("assistant", text)


def opening_with(frame: str) -> str:
    return frame and f"Begin your reply with exactly these words: {frame}"


def pet_words(pets: Mapping[str, float], seed: int) -> tuple[str, ...]:
    """Words that a taught model overuses, to forbid in this reply. Each is drawn in its share of replies."""
    chance = Random(seed)
    return tuple(word for word, share in pets.items() if chance.random() < share)


def sparing(unwanted: Iterable[str], needed: str) -> tuple[str, ...]:
    """A word is forbidden by its first token, so one that begins like a needed word must stay."""
    beginnings = {word[:3] for word in words(needed)}
    return tuple(word for word in dict.fromkeys(unwanted) if word[:3] not in beginnings)
