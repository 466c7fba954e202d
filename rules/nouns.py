"""Which thing or character a phrase means."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from tellwright.content.packaged import data
from tellwright.content.schema import Character, Thing
from tellwright.content.spelling import nearest
from tellwright.rules.memory import Memory
from tellwright.rules.view import View
from tellwright.rules.words import Words, gist, lexicon, sentences, singulars, stem, stems, telling, words

T = TypeVar("T")


@dataclass(frozen=True)
class Scenery:
    """Something that is only mentioned, with the author's words about it."""

    title: str
    mention: str


Noun = Thing | Character | Scenery


def respell(phrase: Words, known: set[str]) -> Words:
    """Mend near misses of the known words. A real word is left alone: a rose is not a rope."""

    def mend(word: str) -> str:
        if word in known or len(word) < 3 or singulars(word) & lexicon("common") or not telling([word]):
            return word
        swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
        return next((w for w in swapped if w in known), None) or nearest(word, sorted(known), 0.8) or word

    return tuple(map(mend, phrase))


def matching(phrase: Words, named: Iterable[tuple[T, Iterable[str]]]) -> list[T]:
    """Those with the phrase as a whole name or, if there are none, as part of their names."""
    candidates = [(item, [words(name) for name in names]) for item, names in named]
    phrase = respell(phrase, {word for _, names in candidates for name in names for word in name})

    def core(name: Words) -> list[str]:
        return [stem(word) for word in telling(name) or name]

    for fits in (
        lambda names: phrase == names[0],
        lambda names: core(phrase) == core(names[0]),
        lambda names: core(phrase) in map(core, names),
        lambda names: {*core(phrase)} <= {word for name in names for word in core(name)},
    ):
        if phrase and (found := [item for item, names in candidates if fits(names)]):
            return found
    return []


def entities(view: View) -> list[Thing | Character]:
    return [*view.characters, *view.things]


def find(view: View, memory: Memory, phrase: Words) -> list[Noun]:
    """Everything in view that fits equally well."""
    if pronoun := data("rules", "parser")["pronouns"].get(" ".join(phrase)):
        return _recall(view, memory, pronoun)
    found: list[Noun] = matching(phrase, ((it, (it.title, *it.aliases)) for it in entities(view)))
    return found or _mentioned(view, phrase)


def _recall(view: View, memory: Memory, pronoun: str) -> list[Noun]:
    things: list[Noun] = [thing for thing in view.things if thing.title == memory.thing]
    if things and pronoun in ("it", "they"):
        return things
    people: list[Noun] = [c for c in view.characters if (c.pronoun or pronoun.replace("it", "")) == pronoun]
    return [person for person in people if person.title == memory.character] or people


def _mentioned(view: View, phrase: Words) -> list[Noun]:
    """Scenery from any text that the player may have read here."""
    scene, location, near = view.scene, view.location, entities(view)
    texts = [view.narrative, location.summary if location else ""]
    texts += [view.prose(it.summary, it.passages if isinstance(it, Thing) else ()) for it in near]
    for described in filter(None, (scene, location, *near)):
        texts += [f"You notice {trait}." for trait in view.traits(described.traits)]
    wanted = telling(respell(phrase, {word for text in texts for word in words(text)}))
    for needed in ({stem(word) for word in wanted}, {stem(word) for word in wanted[-1:]}):
        for sentence in (sentence for text in texts for sentence in sentences(text)):
            if needed and needed <= stems(sentence):
                return [Scenery(" ".join(word for word in wanted if stem(word) in needed), sentence)]
    return []


def named_in(view: View, text: str) -> set[str]:
    """The titles of the things and characters that a text names in full."""
    said = gist(text)
    return {it.title for it in entities(view) if gist(it.title) and gist(it.title) <= said}


def called(view: View, noun: Noun) -> str:
    return f"the {noun.title}" if isinstance(noun, Scenery) else view.name(noun)
