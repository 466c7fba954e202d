"""The narrator: finishes the sentence that a slot opens."""

import re
from collections.abc import Iterable

from tellwright.agents import gbnf, stock
from tellwright.agents.context import Context
from tellwright.agents.prompts import conversation, opening_with, pet_words, sparing
from tellwright.agents.slots import Draft, Slot, framed
from tellwright.agents.state import Drafted, TurnState
from tellwright.content.packaged import data
from tellwright.rules.words import telling
from tellwright.stores.records import Request, Style

TEMPERATURES = (0.35, 0.25)  # The retry is stricter.
_TAUGHT_TEMPERATURES = (0.4, 0.5)  # Its retry must differ, and may have the same frame.


def narrate(state: TurnState, context: Context) -> Drafted:
    at, slot = next(iter(state.pending.items()))
    tries = state.tries(at)
    seed = context.wording(state, at, tries).getrandbits(32)
    style = context.caller.style
    if style == "bare" and slot.brief:
        slot = slot.but(notes=slot.brief.notes, frames=slot.brief.frames)
    elif style == "bare":
        style = "examples"  # It was not taught to weave.
    stale = [line.own for line in state.memory.lines]
    stale += [it.text.removeprefix(slot.frames[0]) for it in state.verdicts if it.slot == at]
    forms = (slot, slot.but(history=""))
    hints = {"likely": stock.replies(slot.job, slot.frames[tries], slot.notes)} if style == "bare" else {}
    reply = context.caller.write(*(request(style, it, tries, seed, stale) for it in forms), **hints)
    return {"drafts": (Draft(slot=at, spans=framed(slot.frames[tries], reply)),)}


def request(style: Style, slot: Slot, tries: int, seed: int, stale: Iterable[str] = ()) -> Request:
    """A taught model would write a `stale` clause again, so it is denied the word that set each going."""
    prompts, frame, taught = data("agents", "narrator"), slot.frames[tries], style == "bare"
    job, asked = prompts[slot.job], "\n".join(filter(None, (slot.history, *slot.notes)))
    system = prompts["heading"] if taught else job["system"]
    return Request(
        messages=conversation(style, system, job["examples"], asked, opening_with(frame)),
        grammar=_woven(frame) if slot.job == "woven" else _framed(frame, taught, tries),
        avoid=_avoided(seed, stale, asked) if taught else (),
        seed=seed,
        temperature=(_TAUGHT_TEMPERATURES if taught else TEMPERATURES)[tries],
        max_tokens=90 if slot.job == "woven" else 30,
    )


def _avoided(seed: int, stale: Iterable[str], asked: str) -> tuple[str, ...]:
    pets = pet_words(data("agents", "narrator")["pet_words"], seed)
    return sparing((*pets, *filter(None, map(_opener, stale))), asked)


def _opener(clause: str) -> str:
    """The first word that tells or is an unusual start to a sentence, as spelt, up to any apostrophe."""
    said = (word for word in re.findall("[A-Za-z]+", clause) if word not in ("You", "Your", "The"))
    return next((word for word in said if word.istitle() or telling([word.lower()])), "")


def _framed(frame: str, taught: bool, tries: int) -> str:
    join = '","? word' if taught and not frame.endswith(",") else "word"
    start = f"{gbnf.literal(frame)} {join}" if frame else "[A-Z] [a-z'-]*"
    rest = '("," word+ | word+ ("," word+)?)' if taught or not tries else "word+"
    return gbnf.grammar(f'{start} word {rest} "."', gbnf.WORD)


def _woven(frame: str) -> str:
    start = gbnf.literal(frame) if frame else "sentence"
    sentence = """sentence ::= [A-Z] [a-z'-]* (","? word)+ [.!]"""
    return gbnf.grammar(f'{start} (" " sentence){{1,2}}', sentence, gbnf.WORD)
