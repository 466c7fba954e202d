"""What is remembered of a run: bounded, and apart from what is true."""

from collections.abc import Mapping

from tellwright.rules.world import Value

PLAYER = ""  # The player's name as a witness. No character's title is blank.


class Seen(Value):
    count: int
    last_tick: int


class Spoken(Value):
    text: str
    own: str  # The model's part of it.
    tick: int
    recognition_used: bool


class Keyword(Value):
    word: str
    skills: tuple[str, ...]  # The thinking skills on offer, the suggested one first.


class Proposal(Value):
    """An action that the player may take. The engine drew its goal; the model chose its skill and words."""

    keyword: str
    skill: str
    deed: str  # "kick the gate"
    text: str  # "You try to kick the gate hard, hoping to get out."
    goal: str
    outcome: str | None = None  # The key of an authored outcome,
    humor: str | None = None  # or else the humor that it raises.


class Memory(Value):
    tick: int = -1  # The latest turn. The opening is turn 0.
    seen: Mapping[str, Mapping[str, Seen]] = {}  # By witness, then by "type:id".
    events: tuple[str, ...] = ()  # The last few things that the player did.
    setback: bool = False  # Whether the last turn was a failed check.
    lines: tuple[Spoken, ...] = ()  # The last few lines of narration, so as not to repeat them,
    frames: tuple[str, ...] = ()  # and the frames and details that they were made from.
    thing: str | None = None  # What "it" means,
    character: str | None = None  # and "him".

    # These last as long as the player stays in the scene.
    keywords: tuple[Keyword, ...] = ()
    actions: tuple[Proposal, ...] = ()
    thoughts: int = 0
