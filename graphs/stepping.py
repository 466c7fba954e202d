"""Runs a turn with a LangGraph breakpoint after every node."""

from collections.abc import Generator
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from pydantic import TypeAdapter

from tellwright.agents.context import Context
from tellwright.agents.state import TurnState
from tellwright.graphs.results import Paused
from tellwright.graphs.turn import turn_graph

_STATE = TypeAdapter(TurnState)


class _ByReference:
    """Checkpoints that keep the state's own immutable objects. LangGraph's would rebuild tuples as lists."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        self._kept.append(obj)
        return "reference", str(len(self._kept) - 1).encode()

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return self._kept[int(data[1])]


def step_through(start: TurnState, context: Context) -> Generator[Paused, None, TurnState]:
    graph: Any = turn_graph().compile(InMemorySaver(serde=_ByReference()), interrupt_after="*")
    thread, given = {"configurable": {"thread_id": "turn"}}, vars(start)
    while True:
        graph.invoke(given or None, thread, context=context)
        snapshot, given = graph.get_state(thread), {}
        state = TurnState(**snapshot.values)
        yield Paused(step=context.steps[-1], state=_STATE.dump_python(state, mode="json"))
        if not snapshot.next:
            return state
