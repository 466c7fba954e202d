"""The lines of a run file. docs/runs.md describes them."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from tellwright.rules.blocks import Block
from tellwright.rules.checks import Check
from tellwright.rules.intents import Reply
from tellwright.rules.memory import Memory
from tellwright.rules.recognition import Recognition
from tellwright.rules.world import Value, World

VERSION = 1

# A prompt has examples, unless the model was taught the job. With no grammars, it words the reply's shape.
Style = Literal["examples", "bare", "worded"]


class Settings(Value):
    narration: Literal["framed", "woven"] = "framed"
    verbosity: Literal["brief", "full"] = "full"
    restrictions: bool = False
    scene: str | None = None  # Where the run began, if not at the beginning.


class Request(Value):
    """All that decides a model's reply, besides the model."""

    messages: tuple[tuple[str, str], ...]  # Role and text.
    grammar: str
    seed: int = 0
    temperature: float = 0.0
    max_tokens: int = 1
    avoid: tuple[str, ...] = ()  # Words that the reply may not have.


class Call(Value):
    request: Request
    text: str | None = None
    yes: float | None = None  # For a yes/no question, the share of "yes".
    error: str | None = None
    prepared: Literal["ahead", "ingest"] | None = None  # Where a reply that was already written came from.
    seconds: float


class Search(Value):
    query: str
    found: tuple[tuple[str, float], ...]  # IDs and scores.


class Step(Value):
    node: str
    seconds: float
    update: dict[str, Any]
    calls: tuple[Call, ...] = ()
    searches: tuple[Search, ...] = ()


class Setup(Value):
    """What turns are played with. After the header, it gives the game only if that has changed."""

    record: Literal["setup"]
    game: dict[str, Any] | None
    skills: tuple[dict[str, Any], ...]
    model: str | None
    settings: Settings


class Header(Value):
    record: Literal["tellwright-run"]
    version: int
    seed: int
    game: dict[str, Any]
    skills: tuple[dict[str, Any], ...]
    model: str | None
    settings: Settings


class Played(Value):
    """A turn. It becomes the current one."""

    record: Literal["turn"]
    id: int  # Turns are numbered from 0 in the order of the file.
    parent: int | None  # The turn that it went on from.
    command: str | None  # The opening has none.
    asked: Reply | None = None  # The question that the command answered.
    take: int = 0  # How often the turn had been retried.
    prompts: Style = "examples"
    steps: tuple[Step, ...]
    blocks: tuple[Block, ...]
    check: Check | None = None
    recognition: tuple[Recognition, ...] = ()
    world: World
    memory: Memory

    @property
    def updates(self) -> dict[str, dict[str, Any]]:
        """Each node's last update, by its name."""
        return {step.node: step.update for step in self.steps}

    @property
    def calls(self) -> list[Call]:
        return [call for step in self.steps for call in step.calls]


class Undo(Value):
    record: Literal["undo"]
    to: int


Record = Setup | Played | Undo
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="record")])
