"""Packs examples so that a prefix which they share is computed once. Prompts are most of their tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from random import Random
from typing import Any

from tellwright.evals.lessons import Example
from tellwright.inference.chat import Message, parts

_SIBLINGS = 6  # Examples that share a prefix in one pack. More would be faster, and a pack less varied.


@dataclass(frozen=True)
class Encoded:
    tokens: tuple[int, ...]
    weights: tuple[float, ...]  # Of learning each token.
    family: object  # The same for those that share the most.


@dataclass
class Pack:
    """A tree of tokens. Each attends to its ancestors alone, as if its example stood by itself."""

    tokens: list[int] = field(default_factory=list)
    paths: list[tuple[int, ...]] = field(default_factory=list)  # A token's ancestors and itself.
    targets: list[tuple[int, int, float]] = field(default_factory=list)  # After where, what, and its weight.
    _children: dict[tuple[tuple[int, ...], int], int] = field(default_factory=dict)

    def add(self, example: Encoded) -> None:
        path: tuple[int, ...] = ()
        for token, following, weight in zip(
            example.tokens, example.tokens[1:], example.weights[1:], strict=False
        ):
            at = self._children.setdefault((path[-1:], token), len(self.tokens))
            path = (*path, at)
            if at == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(path)
            if weight:
                self.targets.append((at, following, weight))


def encode(example: Example, tokenizer: Any) -> Encoded:
    def render(messages: list[Message]) -> str:
        chat = [{"role": role, "content": text} for role, text in messages]
        return str(tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True))

    pieces = parts(example.messages, render)
    prompt = [n for text, own in pieces for n in tokenizer(text, split_special_tokens=not own).input_ids]
    chosen = [learnt for text, learnt in example.reply for _ in text]
    whole = "".join(text for text, _ in example.reply)
    reply = tokenizer(whole, split_special_tokens=True, return_offsets_mapping=True)
    weights = [example.weight * any(chosen[start:end]) for start, end in reply.offset_mapping]
    end = [tokenizer.eos_token_id] * example.stops
    (_, system), (_, request) = example.messages
    return Encoded(
        tokens=(*prompt, *reply.input_ids, *end),
        weights=(*[0.0] * len(prompt), *weights, *[example.weight] * len(end)),
        family=(system, request.partition("\n")[0] if request.startswith("Scene") else ""),
    )


def packs(examples: Sequence[Encoded], size: int, chance: Random) -> list[Pack]:
    """One epoch, shuffled, in packs of a little over `size` tokens."""
    made = [Pack()]
    groups = list(_groups(examples, chance))
    for group in chance.sample(groups, len(groups)):
        if len(made[-1].tokens) >= size:
            made.append(Pack())
        for example in group:
            made[-1].add(example)
    return made


def _groups(examples: Sequence[Encoded], chance: Random) -> Iterable[Sequence[Encoded]]:
    for _, found in groupby(examples, lambda example: example.family):
        family = list(found)
        if all(sum(map(bool, example.weights)) == 1 for example in family):
            yield family  # One-token answers about one scene, which cost little more together than apart.
            continue
        chance.shuffle(family)
        yield from (family[at : at + _SIBLINGS] for at in range(0, len(family), _SIBLINGS))
