import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from tellwright import load_game
from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.retrieval import Retriever
from tellwright.agents.state import Drafted, TurnState
from tellwright.content.bank import skill_bank
from tellwright.content.chunks import Catalogue
from tellwright.content.story import Story
from tellwright.graphs.tracing import traced
from tellwright.graphs.turn import turn_graph
from tellwright.inference.embeddings import default_embeddings
from tellwright.rules.avatar import new_world
from tellwright.rules.memory import Memory
from tellwright.stores.records import Settings

STORY = Story(load_game("ferry"), skill_bank())
OPENING = TurnState(None, new_world(STORY, 1), Memory())


def context():
    retriever = Retriever(Catalogue(STORY), lambda: default_embeddings(print), print)
    return Context(STORY, 1, Settings(), Caller(None, print), retriever)


def test_a_model_node_cannot_write_the_world():
    def meddle(state, context) -> Drafted:
        return {"world": state.world.but(ended=True)}

    graph = StateGraph(TurnState, context_schema=Context).add_node("meddle", traced(meddle))
    with pytest.raises(TypeError, match="may not write world"):
        graph.add_edge(START, "meddle").compile().invoke(OPENING, context=context())


def test_the_graph_runs_with_a_checkpointer():
    graph, thread = turn_graph().compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    first = graph.invoke(vars(OPENING), thread, context=context())
    second = graph.invoke(vars(TurnState("1", first["world"], first["memory"])), thread, context=context())
    assert (second["world"].scene, second["memory"].tick) == ("The Slipway", 1)
