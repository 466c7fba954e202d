"""Packs examples so that a prefix which they share is computed once. Prompts are most of their tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from random import Random
from typing import Any

from tellwright.evals.lessons import Example

_SIBLINGS = 6  # Examples that share a prefix in one pack. More would be faster, and a pack less varied.


Tokens = tuple[int, ...]
Ending = tuple[Tokens, int]  # Tokens, and how many of the last of them count.


@dataclass(frozen=True)
class Encoded:
    tokens: Tokens
    weights: tuple[float, ...]  # Of learning each token.
    family: object  # The same for those that share the most.
    contests: tuple[tuple[Ending, Ending], ...] = ()  # A better ending and a worse.


@dataclass
class Pack:
    """A tree of tokens. Each attends to its ancestors alone, as if its example stood by itself."""

    tokens: list[int] = field(default_factory=list)
    paths: list[tuple[int, ...]] = field(default_factory=list)  # A token's ancestors and itself.
    targets: list[tuple[int, int, float]] = field(default_factory=list)  # After where, what, and its weight.
    contests: list[tuple[slice, slice]] = field(default_factory=list)  # Among the targets.
    _children: dict[tuple[tuple[int, ...], int], int] = field(default_factory=dict)

    def add(self, example: Encoded) -> None:
        steps = zip(self._walk(example.tokens), example.weights[1:], strict=True)
        self.targets += [(*step, weight) for step, weight in steps if weight]
        self.contests += [(self._scored(*better), self._scored(*worse)) for better, worse in example.contests]

    def _scored(self, tokens: Tokens, count: int) -> slice:
        self.targets += [(*step, 0.0) for step in self._walk(tokens)[-count:]]
        return slice(len(self.targets) - count, len(self.targets))

    def _walk(self, tokens: Tokens) -> list[tuple[int, int]]:
        """Each token but the first, after the place in the tree of the one before it."""
        path: tuple[int, ...] = ()
        for token in tokens[:-1]:
            at = self._children.setdefault((path[-1:], token), len(self.tokens))
            path = (*path, at)
            if at == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(path)
        return list(zip(path, tokens[1:], strict=True))


def encode(example: Example, tokenizer: Any) -> Encoded:
    prompt = [n for _, text in example.messages for n in tokenizer(text, split_special_tokens=True).input_ids]
    texts = [text for text, _ in example.reply]
    chosen = [learnt for text, learnt in example.reply for _ in text]

    def spelt(text: str) -> Any:
        return tokenizer(text, split_special_tokens=True, return_offsets_mapping=True)

    def ending(piece: int, text: str) -> Ending:
        before = "".join(texts[:piece])
        found = spelt(before + text)
        return (*prompt, *found.input_ids), sum(end > len(before) for _, end in found.offset_mapping)

    reply = spelt("".join(texts))
    weights = [example.weight * any(chosen[start:end]) for start, end in reply.offset_mapping]
    end = [tokenizer.eos_token_id] * example.stops
    (_, system), (_, request) = example.messages
    return Encoded(
        tokens=(*prompt, *reply.input_ids, *end),
        weights=(*[0.0] * len(prompt), *weights, *[example.weight] * len(end)),
        family=(system, request.partition("\n")[0] if request.startswith(("Scene", "Tone")) else ""),
        contests=tuple((ending(at, texts[at]), ending(at, worse)) for at, worse in example.rivals),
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
