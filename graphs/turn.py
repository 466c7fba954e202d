"""The turn graph. One command is one invocation: state in, state out."""

from functools import cache
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from tellwright.agents import critic, gate, narrator, observer, referee, remember, script, thinker
from tellwright.agents.context import Context
from tellwright.agents.state import TurnState
from tellwright.graphs.tracing import Node, traced
from tellwright.rules.intents import Plan, Reply, Talk, Think

NODES: tuple[Node, ...] = (
    referee.interpret, referee.match_topic, critic.critic, referee.check, critic.penalty, referee.apply,
    referee.recognise, referee.retrieve, script.recipe, narrator.narrate, observer.observe, thinker.think,
    gate.gate, observer.suggest, remember.remember,
)  # fmt: skip


def turn_graph(*replacements: Node) -> StateGraph[TurnState, Context]:
    """A replacement takes the place of the node that has its name."""
    graph = StateGraph(TurnState, context_schema=Context)
    for name, node in {node.__name__: node for node in (*NODES, *replacements)}.items():
        graph.add_node(name, traced(node))
    graph.add_edge(START, "interpret")
    graph.add_conditional_edges("interpret", _after_interpret)
    graph.add_conditional_edges("retrieve", _after_retrieve)
    graph.add_edge("match_topic", "check")
    graph.add_edge("critic", "check")
    graph.add_conditional_edges("check", _after_check)
    graph.add_edge("penalty", "apply")
    graph.add_edge("apply", "recognise")
    graph.add_edge("recognise", "retrieve")
    graph.add_conditional_edges("recipe", _after_recipe)
    for writer in ("narrate", "observe", "think"):
        graph.add_edge(writer, "gate")
    graph.add_conditional_edges("gate", _after_gate)
    graph.add_edge("suggest", "remember")
    graph.add_edge("remember", END)
    return graph


@cache
def compiled() -> Any:
    return turn_graph().compile()


def play_turn(start: TurnState, context: Context) -> TurnState:
    return TurnState(**compiled().invoke(vars(start), context=context))


def _after_interpret(state: TurnState) -> Literal["retrieve", "critic", "check", "__end__"]:
    if isinstance(state.intent, Reply):
        return "__end__"
    if isinstance(state.intent, Plan):
        return "critic" if state.intent.proposal else "check"
    return "retrieve"


def _after_retrieve(state: TurnState) -> Literal["think", "match_topic", "recipe"]:
    return (
        "think"
        if isinstance(state.intent, Think)
        else "match_topic"
        if isinstance(state.intent, Talk)
        else "recipe"
    )


def _after_check(state: TurnState) -> Literal["penalty", "apply"]:
    return "penalty" if state.plan.proposal and state.check and not state.check.success else "apply"


def _after_recipe(state: TurnState, runtime: Runtime[Context]) -> Literal["narrate", "observe", "remember"]:
    if state.pending:
        return "narrate"
    return "observe" if observer.has_things_to_observe(state, runtime.context) else "remember"


def _after_gate(
    state: TurnState, runtime: Runtime[Context]
) -> Literal["narrate", "observe", "think", "suggest", "remember"]:
    for slot in state.pending.values():
        return slot.writer
    if any(slot.writer == "observe" for slot in state.slots.values()):
        return "suggest"
    return _after_recipe(state, runtime)
