"""What the observer and the thinker share: a skill's voice, speaking of a keyword."""

import re
from random import Random

from tellwright.agents import frames, gbnf
from tellwright.agents.bounds import bounds
from tellwright.agents.slots import TRIES, Slot, Writer
from tellwright.content.packaged import data
from tellwright.content.schema import Skill, Thing
from tellwright.rules.blocks import Block, Kind, Span
from tellwright.rules.memory import Memory
from tellwright.rules.view import View
from tellwright.rules.words import capital, sentences, stems

_BLANK = "{thing}"

# The model's part: one more sentence.
SPEECH = ("""speech ::= " " [A-Z] [a-z']* (","? word){3,} [.!?]""", gbnf.WORD)


def persona(skill: Skill) -> str:
    return " ".join(filter(None, (f"You are {skill.title}, an inner voice.", skill.summary, skill.prompt)))


def sample(skill: Skill, number: int, name: str) -> str:
    """One of the voice's sample lines, about the named thing."""
    text = skill.samples[number % len(skill.samples)]
    return capital((text if _BLANK in text else f"Consider {_BLANK}. {text}").replace(_BLANK, name))


def examples(skill: Skill, slot: Slot, frame: str) -> list[tuple[str, str]]:
    """Requests, with the voice's samples as their replies. The one that opens as `frame` would be copied."""
    props = data("agents", "voices")["props"]
    name = slot.notes[0].partition(": ")[2]
    others = [n for n in range(len(skill.samples)) if not sample(skill, n, name).startswith(frame)]
    shown = zip(props, others or range(len(skill.samples)), strict=False)
    return [("\n".join(frames.notes(**prop)), sample(skill, number, prop["thing"])) for prop, number in shown]


def voice_slot(
    writer: Writer, kind: Kind, view: View, memory: Memory, skill: Skill, thing: Thing, chance: Random
) -> Slot:
    """A line that opens with a sentence of one of the samples, which has the keyword."""
    name = view.name(thing)
    rested = frames.rested([f"{skill.title} {n}" for n in range(len(skill.samples))], memory.frames, chance)
    lines = [sample(skill, int(mark.rpartition(" ")[2]), name) for mark in (rested * TRIES)[:TRIES]]
    openings = [_opening(line, name) for line in lines]
    detail = next(
        iter(frames.rested(view.traits(thing.traits), memory.frames, chance) or sentences(thing.summary)), ""
    )
    limits = bounds(view, view, (name, detail), thing)
    own_words = stems(" ".join((skill.title, skill.summary, *skill.samples)))
    return Slot(
        writer=writer,
        job="voice",
        kind=kind,
        skill=skill.title,
        notes=frames.notes(thing=name, detail=detail),
        frames=tuple(openings),
        made_from=(rested[0], detail),
        bounds=limits.but(
            facts=" ".join((limits.facts, *sorted(own_words))),
            banned=" ".join(sorted({*limits.banned.split()} - own_words)),
            unquotable=(skill.summary, *skill.samples),
            required=(thing.title,),
            voice=True,
            min_words=4,
            max_words=20,
        ),
        fallback=(Block(kind=kind, skill=skill.title, spans=(Span(source="template", text=lines[0]),)),),
    )


def _opening(line: str, name: str) -> str:
    """A sample's first sentence. A small model garbles one that it has to finish."""
    end = line.lower().index(name.lower()) + len(name)
    stop = re.search(r"[.!?]+(?= |$)", line[end:])
    return line[: end + stop.end()] if stop else f"{line}."
