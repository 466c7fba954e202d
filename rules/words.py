"""English, as far as the rules need it. Words always match whole."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import snowballstemmer

from tellwright.content.packaged import word_set
from tellwright.content.story import slug

Words = tuple[str, ...]

_NO_TITLE = "".join(rf"(?<!\b{it})" for it in ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "Rev", "Capt", "Sgt"))
_SENTENCE = re.compile(
    rf"""\S.*?(?:(?:{_NO_TITLE}\.|[!?…])[.!?…]*["'”’]?(?=\s+[^a-z\s]|\s*$)|$)""", re.MULTILINE
)


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    """Lower-case words, without punctuation or possessives."""
    return tuple(filter(None, slug(re.sub(r"['’]s\b|['’]", "", text)).split("-")))


def plain(text: str) -> str:
    return " ".join(words(text))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))


def stems(text: str) -> set[str]:
    return {stem(word) for word in words(text)}


def telling(phrase: Iterable[str]) -> Words:
    """The words that carry the meaning."""
    return tuple(word for word in phrase if word not in word_set("rules", "parser", "fillers"))


def number_in(typed: Words) -> int | None:
    """The number that the words are, if they are nothing else."""
    return int(typed[0]) if len(typed) == 1 and typed[0].isdecimal() else None


def gist(text: str) -> set[str]:
    return {stem(word) for word in telling(words(text))}


def lexicon(kind: str) -> frozenset[str]:
    return word_set("rules", "lexicon", kind)


def singulars(word: str) -> set[str]:
    """The word, and whatever it could be the plural of."""
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
    return {word} | {word.removesuffix(end) + start for end, start in endings if word.endswith(end)}


def infinitive(deed: str) -> str:
    """The deed as it follows "try to": "digging in the heap" becomes "dig in the heap"."""
    verb = deed.partition(" ")[0]
    root = verb.removesuffix("ing")
    if root == verb or verb in lexicon("verbs"):
        return deed
    forms = (root,) if root.endswith("ing") else (f"{root}e", root, root[:-1])
    return next((form for form in forms if form in lexicon("verbs")), verb) + deed.removeprefix(verb)


def sentences(text: str) -> list[str]:
    """The sentences of prose, which may be hard-wrapped."""
    return _SENTENCE.findall(re.sub(r"(?<!\n)\n(?!\n)", " ", text))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def is_plural(phrase: str) -> bool:
    head = re.split(r" (?:of|in|on|with) ", phrase)[0]
    return head[-1:] == "s" and not head.endswith(("ss", "us", "is", "as")) and head.split()[-1].islower()


def be(phrase: str) -> str:
    """The start of a sentence about something: "The gate is", "The bars are"."""
    return f"{capital(phrase)} {'are' if is_plural(phrase) else 'is'}"
