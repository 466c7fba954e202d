"""Wraps a node so that it can write only what its type allows, and so that what it did is recorded."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, get_type_hints

from langgraph.runtime import Runtime
from pydantic import TypeAdapter

from tellwright.agents.context import Context
from tellwright.agents.logs import log
from tellwright.agents.state import TurnState
from tellwright.inference.errors import Cancelled
from tellwright.stores.records import Step

Node = Callable[[TurnState, Context], Mapping[str, Any]]


def traced(node: Node) -> Any:
    name, shape = node.__name__, get_type_hints(node)["return"]
    adapter: TypeAdapter[Any] = TypeAdapter(shape)

    def run(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        context, start = runtime.context, perf_counter()
        if context.caller.cancel.is_set():
            raise Cancelled
        context.caller.calls.clear()
        context.retriever.searches.clear()
        update = adapter.validate_python(context.kept[name]) if name in context.kept else node(state, context)
        if (
            stray := update.keys() - shape.__annotations__.keys()
        ):  # LangGraph would take or drop them silently.
            raise TypeError(f"the node {name} may not write {', '.join(sorted(stray))}")
        recorded = adapter.dump_python(
            update, mode="json", exclude_defaults=True, exclude_computed_fields=True
        )
        seconds, calls = round(perf_counter() - start, 4), tuple(context.caller.calls)
        searches = tuple(context.retriever.searches)
        context.steps.append(
            Step(node=name, seconds=seconds, update=recorded, calls=calls, searches=searches)
        )
        log.debug("node", node=name, seconds=seconds, calls=len(calls))
        return dict(update)

    return run
