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
from tellwright.rules.words import capital, is_plural, sentences, stems
from tellwright.stores.records import Style

_BLANK = "{thing}"
_ARTICLE = re.compile(r"(?i)\b(the|an?) (?=\{thing\})")  # The name brings its own.

SPEECH = ("""sentence ::= " " [A-Z] [a-z']* (","? word){2,17} [.!?]""", gbnf.WORD)


def speech(frame: str, name: str) -> str:
    """A grammar for one more sentence after the frame or, with none, for one or two about the named thing."""
    if frame:
        return f"{gbnf.literal(frame)} sentence"
    # Once it has said "it", the model can only tack the name on: "Behold it, the stile."
    first = """([A-HJ-Z] | "I" [a-su-z]) [a-z']*"""
    before = f"""{first} (","? {gbnf.NOT_IT}){{0,8}} ","? {gbnf.literal(f" {name}")}"""
    # The gate limits the length. A model that meets a grammar's limit runs its last words together.
    return f"""({gbnf.literal(capital(name))} | {before}) "'s"? (","? word)* [.!?] sentence?"""


def persona(style: Style, skill: Skill, job: str, slot: Slot, tries: int) -> str:
    """A model that was taught the jobs needs only to hear the voice, and has one prefix for both."""
    rest = (*(f'"{line}"' for line in _heard(skill, slot, tries)),) if style == "bare" else (job,)
    parts = (f"You are {skill.title}, an inner voice.", skill.summary, skill.prompt, *rest)
    return " ".join(filter(None, parts))


def pitfalls(skill: Skill, slot: Slot) -> tuple[str, ...]:
    """Words that a taught model takes wrongly from the samples that it hears.

    Once it begins a sample's later sentence it copies the rest, and it calls a plural "it" as they do.
    """
    later = (part for line in _heard(skill, slot, 0) for part in sentences(line)[1:])
    singular = ("it", "It", "its", "Its") if is_plural(slot.about) else ()
    return (*(word for part in later for word in re.findall(r"\w+", part)[:1]), *singular)


def _heard(skill: Skill, slot: Slot, tries: int) -> list[str]:
    """The model tends to open as the first does. A retry hears only openings, and so has less to copy."""
    lines = (sample(skill, slot.sample + tries + at, "it") for at in range(min(len(skill.samples), 2)))
    return [sentences(line)[0] if tries else line for line in lines]


def sample(skill: Skill, number: int, name: str) -> str:
    """One of the voice's sample lines, about the named thing."""
    text = _ARTICLE.sub("", skill.samples[number % len(skill.samples)])
    return capital((text if _BLANK in text else f"Consider {_BLANK}. {text}").replace(_BLANK, name))


def examples(skill: Skill, slot: Slot, frame: str) -> list[tuple[str, str]]:
    """Requests, with the voice's samples as their replies. The one that opens as `frame` would be copied."""
    props = data("agents", "voices")["props"]
    others = [n for n in range(len(skill.samples)) if not sample(skill, n, slot.about).startswith(frame)]
    shown = zip(props, others or range(len(skill.samples)), strict=False)
    return [("\n".join(frames.notes(**prop)), sample(skill, number, prop["thing"])) for prop, number in shown]


def voice_slot(
    style: Style,
    writer: Writer,
    view: View,
    memory: Memory,
    skill: Skill,
    thing: Thing,
    chance: Random,
    aim: str = "",
) -> Slot:
    """An observation, or a thought with its `aim`. For a model that was not taught, a sample opens it."""
    kind: Kind = "thought" if writer == "think" else "observation"
    name = view.name(thing)
    rested = frames.rested([f"{skill.title} {n}" for n in range(len(skill.samples))], memory.frames, chance)
    numbers = [int(mark.rpartition(" ")[2]) for mark in (rested * TRIES)[:TRIES]]
    lines = [sample(skill, number, name) for number in numbers]
    openings = ["" if style == "bare" else _opening(line, name) for line in lines]
    detail = next(
        iter(frames.rested(view.traits(thing.traits), memory.frames, chance) or sentences(thing.summary)), ""
    )
    limits = bounds(view, view, (name, detail, aim), thing)
    own_words = stems(" ".join((skill.title, skill.summary, *skill.samples)))
    return Slot(
        writer=writer,
        job="voice",
        kind=kind,
        skill=skill.title,
        sample=numbers[0],
        about=name,
        goal=aim,
        notes=frames.notes(thing=name, detail=detail, aim=aim),
        frames=tuple(openings),
        made_from=(rested[0], detail),
        bounds=limits.but(
            facts=" ".join((limits.facts, *sorted(own_words))),
            banned=" ".join(sorted({*limits.banned.split()} - own_words)),
            unquotable=(skill.summary, *skill.samples),
            required=(thing.title,),
            voice=True,
            min_words=4,
            max_words=26 if style == "bare" else 20,
        ),
        fallback=(Block(kind=kind, skill=skill.title, spans=(Span(source="template", text=lines[0]),)),),
    )


def _opening(line: str, name: str) -> str:
    """A sample's first sentence. A small model garbles one that it has to finish."""
    end = line.lower().index(name.lower()) + len(name)
    stop = re.search(r"[.!?]+(?= |$)", line[end:])
    return line[: end + stop.end()] if stop else f"{line}."
