"""The gate's rules. Each looks at the model's own words in a line, and yields what is wrong with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tellwright.agents.slots import Bounds
from tellwright.content.packaged import data, word_set
from tellwright.rules.words import Words, lexicon, sentences, singulars, stem, stems, telling, words

_REPEAT = 4  # Words in a row.
_VOICE_REPEAT = 7  # A voice may have its catchphrases.


@dataclass(frozen=True)
class _Line:
    text: str
    own: str
    bounds: Bounds
    recent: Sequence[str]

    def pairs(self) -> Iterator[tuple[Words, str]]:
        """Each of the model's words, after the words before it in its clause."""
        start = self.text.find(self.own)
        idioms = [it.span() for it in re.finditer(data("agents", "gate")["idioms"], self.own, re.VERBOSE)]
        for found in re.finditer(r"[\w'’]+", self.own):
            if any(begin <= found.start() < end for begin, end in idioms):
                continue
            before = re.split(r"[,.;:!?]", self.text[: start + found.start()])[-1]
            for word in words(found[0]):
                yield words(before), word

    def was_given(self, word: str) -> bool:
        return stem(word) in self.bounds.given.split()

    def is_fact(self, word: str) -> bool:
        return stem(word) in self.bounds.facts.split()


def faults(text: str, own: str, bounds: Bounds, recent: Sequence[str] = ()) -> tuple[str, ...]:
    """Why a line may not be shown. `own` is the model's part of `text`, and `recent` its earlier lines."""
    line = _Line(text, own, bounds, recent)
    rules = (_whole, _spliced, _person, _names, _objects, _state, _agency, _echo, _required, _cue)
    return tuple(dict.fromkeys(fault for rule in rules for fault in rule(line)))


def has_cue(text: str, kind: str = "familiar") -> bool:
    return bool(re.search(data("agents", "gate")["cues"][kind], " ".join(words(text)), re.VERBOSE))


def _listed(name: str) -> frozenset[str]:
    return word_set("agents", "gate", name)


@cache
def _stems(name: str) -> set[str]:
    return stems(data("agents", "gate")[name])


def _whole(line: _Line) -> Iterator[str]:
    said = words(line.own)
    if len(said) < line.bounds.min_words:
        yield "too short"
    elif not re.search(r"[.!?]$", line.text):
        yield "cut off"
    elif any(words(part)[-1] in _listed("dangling") for part in re.split(r"[,.!?]", line.own) if words(part)):
        yield "left hanging"
    if not re.fullmatch(r"[\w ,.;!?'’-]*", line.own) or re.search(r"_|--| '|(-|[^s]')(\W|$)", line.own):
        yield "not prose"
    if stammer := re.search(r"(?i)\b(the|an?|of|to|and|your) \1 ", line.text):
        yield f"stammers: {stammer[1]}"
    if len(said) > line.bounds.max_words:
        yield "rambles"
    yield from (f"filler: {word}" for word in said if word in _listed("filler") and not line.was_given(word))


def _spliced(line: _Line) -> Iterator[str]:
    """A voice that must lead to an aim may tack it on to a remark: "It is dust, and find the path"."""
    for word in re.findall(r"\b(?:It|They) [^.!?]*?, and (?:so )?(\w+)", line.own):
        if word in lexicon("verbs") and line.was_given(word):
            yield f"an order joined to a remark: {word}"


def _person(line: _Line) -> Iterator[str]:
    if re.search(r"(?i)\blet['’]s\b", line.own):
        yield "wrong person: let's"
    for _, word in line.pairs():
        nobody = not (line.bounds.people or line.was_given(word))
        if word in _listed("wrong_person") or (word in _listed("others") and nobody):
            yield f"wrong person: {word}"
        elif word in _listed("past") and not (line.bounds.voice or line.bounds.cue or line.was_given(word)):
            yield f"past tense: {word}"
        elif word in _listed("fourth_wall") and not line.is_fact(word):
            yield f"breaks the fourth wall: {word}"


def _names(line: _Line) -> Iterator[str]:
    start = line.text.find(line.own)
    for found in re.finditer(r"\b[A-Z]\w+", line.own):
        name, before = found[0].lower(), line.text[: start + found.start()].rstrip()
        ordinary = before[-1:] in ("", ".", "!", "?") and (_is_common(name) or line.bounds.voice)
        if not ordinary and not line.is_fact(name):
            yield f"new name: {found[0]}"
    for _, word in line.pairs():
        counted = word in _listed("numbers") or any(char.isdigit() for char in word)
        if counted and not line.was_given(word) and not (line.bounds.cue and word in ("twice", "second")):
            yield f"new number: {word}"


def _is_common(word: str) -> bool:
    return (
        not telling([word])
        or word in _listed("dangling") | _listed("grammatical")
        or bool({word, stem(word), *singulars(word)} & lexicon("common"))
    )


def _objects(line: _Line) -> Iterator[str]:
    nouns = (_listed("body"), lexicon("objects"))
    for before, word in line.pairs():
        forms = singulars(word)
        determined = bool({*before[-3:]} & _listed("determiners")) or before[-1:] in (("of",), ("with",))
        determined = determined and not any(singulars(before[-1]) & it for it in nouns)
        if not (forms & lexicon("objects") or (forms & lexicon("objects_or_verbs") and determined)):
            continue
        if forms & (_listed("body") | _listed("harmless")):
            continue
        if "your" in before[-2:] and not singulars(before[-1]) & _listed("body"):
            if stem(word) not in line.bounds.owned.split() and not line.bounds.voice:
                yield f"not yours: {word}"
        elif line.is_fact(word):
            continue
        elif not line.bounds.voice or _placed(before) or _wielded(word, line.own):
            yield f"new object: {word}"


def _placed(before: Words) -> bool:
    """Whether what follows these words is being put in the world, rather than used as a figure of speech."""
    figurative = {*before} & {"like", "as", "than", "if"}
    pointed_at = {*before[-2:]} & {"the", "that", "those"}
    return not figurative and bool(pointed_at or {*before} & _listed("finding"))


def _wielded(word: str, text: str) -> bool:
    """As in "with a wrench", which gives the player a tool, and not "with an official air"."""
    return bool(re.search(rf"\bwith (an?|some|your) ([\w-]+ )?{re.escape(word)}([,.!?]|$)", text))


def _state(line: _Line) -> Iterator[str]:
    banned = line.bounds.banned.split()
    results = _stems("predictions" if line.bounds.voice else "results")
    if (
        not line.bounds.voice
        and not line.was_given("but")
        and re.search(r"(^|,) (but|until|only to)\b", line.own)
    ):
        yield "tells a result: but"
    if not line.bounds.voice and (change := re.search(r"\bno (longer|more)\b", line.own)):
        yield f"tells a change: {change[0]}"
    for _, word in line.pairs():
        if stem(word) in banned and not line.was_given(word):
            yield f"against the state: {word}"
        elif stem(word) in results and not line.was_given(word):
            yield f"tells a result: {word}"


def _agency(line: _Line) -> Iterator[str]:
    for before, word in line.pairs():
        if line.was_given(word):
            continue
        subject = before[-1:] == ("you",) and {*before[-2:-1]} <= _listed("linking")
        yours = subject and word in lexicon("verbs")
        if stem(word) in _stems("decisions") and (not line.bounds.voice or yours):
            yield f"acts for the player: {word}"
        elif not line.bounds.voice and (
            stem(word) in _stems("deeds") or (yours and word not in _listed("inward"))
        ):
            yield f"acts unasked: {word}"


def _echo(line: _Line) -> Iterator[str]:
    said = words(line.own)
    lead = words(line.text[: line.text.find(line.own)])[-1:]
    length = _VOICE_REPEAT if line.bounds.voice else _REPEAT
    quoted = {
        run
        for run in _runs((*lead, *said), length)
        if line.bounds.voice or not all(map(line.is_fact, telling(run)))
    }
    if any(quoted & _runs(words(text), length) for text in line.bounds.unquotable):
        yield "echoes the prompt"
    given = set(line.bounds.given.split())
    fresh = {run for run in _runs(said, length) if not {stem(word) for word in telling(run)} <= given}
    if any(said == words(text) or fresh & _runs(words(text), length) for text in line.recent if text):
        yield "repeats a recent line"
    if not line.bounds.voice and len(sentences(line.text)) == 1:
        whole = [stem(word) for word in telling(words(line.text))]
        heavy = (word for word in said if len(word) > 3 and word not in _listed("dangling"))
        for word in heavy:  # A word that it was given may be in the frame as well.
            if whole.count(stem(word)) > 1 + (line.was_given(word) and said.count(word) == 1):
                yield f"says it twice: {word}"


def _runs(said: Words, length: int) -> set[Words]:
    runs = (said[at : at + length] for at in range(len(said) - length + 1))
    return {run for run in runs if len(telling(run)) > 1}


def _required(line: _Line) -> Iterator[str]:
    said = f" {' '.join(words(line.text))} "
    yield from (f"lacks: {need}" for need in line.bounds.required if f" {' '.join(words(need))} " not in said)


def _cue(line: _Line) -> Iterator[str]:
    if line.bounds.cue and not has_cue(line.text, line.bounds.cue):
        yield "no recognition cue"
    elif not line.bounds.cue and not line.bounds.voice and has_cue(line.own):
        yield "a cue with nothing to recognise"
