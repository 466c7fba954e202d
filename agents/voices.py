"""What the observer and the thinker share: a skill's voice, speaking of a keyword."""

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

# What follows the keyword: the rest of its sentence, and perhaps one more.
SPEECH = (
    'speech ::= (","? word)* [.!?] " " [A-Z] [a-z\']* (","? word)+ [.!?] | (","? word){4,} [.!?]',
    gbnf.WORD,
)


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
    """A line that opens as one of the samples does, up to and including the keyword."""
    name = view.name(thing)
    rested = frames.rested([f"{skill.title} {n}" for n in range(len(skill.samples))], memory.frames, chance)
    lines = [sample(skill, int(mark.rpartition(" ")[2]), name) for mark in (rested * TRIES)[:TRIES]]
    openings = [line[: line.lower().index(name.lower()) + len(name)] for line in lines]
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
            max_words=26,
        ),
        fallback=(Block(kind=kind, skill=skill.title, spans=(Span(source="template", text=lines[0]),)),),
    )
