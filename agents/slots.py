"""The places in a turn's text that a model may fill, and what it offers for them."""

from typing import Literal

from tellwright.rules.blocks import Block, Kind, Span
from tellwright.rules.memory import Proposal
from tellwright.rules.world import Value

Writer = Literal["narrate", "observe", "think"]

TRIES = 2


class Bounds(Value):
    """What the gate holds a line to. None of it is shown to the model. Lists of words are of stems."""

    facts: str = ""  # The names and objects that the line may use.
    owned: str = ""  # Those that it may call "your".
    given: str = ""  # The words that it was asked to use, which no other rule objects to.
    banned: str = ""  # Words that go against the state of something.
    unquotable: tuple[str, ...] = ()  # Instructions and examples.
    required: tuple[str, ...] = ()  # Phrases that must be in it, as whole words.
    cue: Literal["familiar", "tiresome"] | None = None
    people: bool = False  # Whether there is anyone to be "he" or "she".
    voice: bool = False  # An inner voice has opinions and figures of speech.
    min_words: int = 3
    max_words: int = 17


class Brief(Value):
    """A slot as it is put to a model that was taught the job. It needs fewer notes and a shorter frame."""

    notes: tuple[str, ...]
    frames: tuple[str, ...]


class Slot(Value):
    writer: Writer
    job: str  # Which of the writer's prompts it takes.
    kind: Kind
    skill: str | None = None
    sample: int = 0  # Which of that voice's lines has rested longest.
    about: str = ""  # The name of the thing that it speaks of,
    goal: str = ""  # and what its thought leads to.
    notes: tuple[str, ...] = ()  # The request, a line each.
    history: str = ""  # One more line, and the first to go when the prompt is too long.
    frames: tuple[str, ...] = ("",) * TRIES  # The opening words, for each try.
    brief: Brief | None = None
    made_from: tuple[str, ...] = ()  # Frames and details, which then rest for a while.
    bounds: Bounds = Bounds()
    fallback: tuple[Block, ...] = ()
    aim: Proposal | None = None  # For an action: what it is for, in the template's words.


class Line(Value):
    """What a slot was settled as."""

    blocks: tuple[Block, ...] = ()
    proposal: Proposal | None = None


class Draft(Value):
    """A candidate for a slot. It has no spans if the model gave nothing."""

    slot: int
    spans: tuple[Span, ...] = ()
    proposal: Proposal | None = None

    @property
    def own(self) -> str:
        return "".join(span.text for span in self.spans if span.source == "model")

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Verdict(Value):
    slot: int
    text: str
    faults: tuple[str, ...]
    result: Literal["passed", "retry", "template"]


def framed(frame: str, reply: str | None) -> tuple[Span, ...]:
    """A reply, parted into the frame that it was given and the words that the model added."""
    if reply is None:
        return ()
    if frame and reply.startswith(frame):
        return Span(source="template", text=frame), Span(source="model", text=reply.removeprefix(frame))
    return (Span(source="model", text=reply),)
