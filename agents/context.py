"""What a turn is played with. It reaches the nodes as LangGraph's runtime context."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from tellwright.agents.caller import Caller
from tellwright.agents.retrieval import Retriever
from tellwright.agents.state import TurnState
from tellwright.content.story import Story
from tellwright.rules.chance import stream
from tellwright.rules.view import View
from tellwright.stores.records import Settings, Step


@dataclass(frozen=True)
class Context:
    story: Story
    seed: int
    settings: Settings
    caller: Caller
    retriever: Retriever
    kept: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # Recorded updates to reuse, by node.
    steps: list[Step] = field(default_factory=list)  # What the nodes have done so far.

    def view(self, state: TurnState) -> View:
        return View(self.story, state.world)

    def chance(self, state: TurnState, *name: object) -> Random:
        """A stream for this turn, which a retry leaves the same.

        An arrival's is the visit's, whenever and however it is made, so that it can be prepared turns ahead.
        """
        world = state.world
        visit = (world.act, world.scene, world.scenes[world.act][world.scene]) if state.result.arrived else ()
        return stream(self.seed, *name, *(visit or [state.tick]))

    def wording(self, state: TurnState, *name: object) -> Random:
        """A stream for this turn's words, which a retry changes."""
        return self.chance(state, "words", state.take, *name)
