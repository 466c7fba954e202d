"""The state of one turn, and the part of it that each kind of node may write.

A node returns one of the TypedDicts here, and the graph refuses any other key. Only `Applied` has the
world, and only `Remembered` has memory.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from typing_extensions import TypedDict

from tellwright.agents.recipes import Recipe
from tellwright.agents.retrieval import Hit
from tellwright.agents.slots import Draft, Line, Slot, Verdict
from tellwright.rules.blocks import Block
from tellwright.rules.checks import Check
from tellwright.rules.intents import Branch, Intent, Plan, Reply
from tellwright.rules.memory import Keyword, Memory, Proposal
from tellwright.rules.recognition import Episode, Recognition
from tellwright.rules.resolve import Result
from tellwright.rules.world import Value, World


class Judgement(Value):
    """The critic's view of an action."""

    answers: Mapping[str, float]  # The share of "yes", by question.
    score: float
    threshold: float

    @property
    def plausible(self) -> bool:
        return self.score >= self.threshold


@dataclass(frozen=True)
class TurnState:
    command: str | None  # The opening has none.
    world: World
    memory: Memory
    asked: Reply | None = None  # A question that is still open.
    take: int = 0  # A retry is the same turn with other seeds for its words.

    intent: Intent | None = None
    judgement: Judgement | None = None
    check: Check | None = None
    penalty: Branch | None = None
    before: World | None = None
    result: Result = field(default_factory=Result)
    episodes: tuple[Episode, ...] = ()
    recognition: tuple[Recognition, ...] = ()
    retrieved: tuple[Hit, ...] = ()
    recipes: tuple[Recipe, ...] = ()

    script: tuple[Block | Slot, ...] = ()
    drafts: tuple[Draft, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    lines: Mapping[int, Line] = field(default_factory=dict)  # By place in the script.
    proposals: tuple[Proposal, ...] = ()
    keywords: tuple[Keyword, ...] = ()

    @property
    def plan(self) -> Plan:
        assert isinstance(self.intent, Plan)
        return self.intent

    @property
    def tick(self) -> int:
        return self.memory.tick + 1

    @property
    def slots(self) -> dict[int, Slot]:
        return {at: part for at, part in enumerate(self.script) if isinstance(part, Slot)}

    @property
    def pending(self) -> dict[int, Slot]:
        return {at: slot for at, slot in self.slots.items() if at not in self.lines}

    def tries(self, slot: int) -> int:
        return sum(verdict.slot == slot for verdict in self.verdicts)

    @property
    def settled(self) -> list[Block]:
        """The text so far, up to the first line that the gate has yet to pass."""
        blocks: list[Block] = []
        for at, part in enumerate(self.script[: min(self.pending, default=None)]):
            blocks += self.lines[at].blocks if isinstance(part, Slot) else [part]
        return blocks


class Interpreted(TypedDict):
    intent: Intent


class Judged(TypedDict):
    judgement: Judgement | None


class Checked(TypedDict):
    check: Check | None


class Penalised(TypedDict):
    penalty: Branch | None


class Applied(TypedDict):
    before: World
    world: World
    result: Result


class Recognised(TypedDict):
    episodes: tuple[Episode, ...]
    recognition: tuple[Recognition, ...]


class Retrieved(TypedDict):
    retrieved: tuple[Hit, ...]


class Scripted(TypedDict):
    recipes: tuple[Recipe, ...]
    script: tuple[Block | Slot, ...]


class Drafted(TypedDict, total=False):
    script: tuple[Block | Slot, ...]
    drafts: tuple[Draft, ...]


class Gated(TypedDict):
    verdicts: tuple[Verdict, ...]
    lines: Mapping[int, Line]
    proposals: tuple[Proposal, ...]


class Suggested(TypedDict):
    keywords: tuple[Keyword, ...]


class Remembered(TypedDict):
    memory: Memory
