"""Replaces one node of the turn graph: here the narrator, with one that needs no model.

A node is a function of the state and the context. It takes the place of the node with its name, and may write
only the keys of its return type. Its lines still have to pass the gate.
"""

from tellwright import load_game
from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.retrieval import Retriever
from tellwright.agents.slots import Draft, framed
from tellwright.agents.state import Drafted, TurnState
from tellwright.content.bank import skill_bank
from tellwright.content.chunks import Catalogue
from tellwright.content.story import Story
from tellwright.graphs.starting import after
from tellwright.graphs.turn import turn_graph
from tellwright.stores.records import Settings


def narrate(state: TurnState, context: Context) -> Drafted:
    at = next(iter(state.pending))
    return {"drafts": (Draft(slot=at, spans=framed("", "You feel a deep and lasting gloom.")),)}


story = Story(load_game("ferry"), skill_bank())
context = Context(story, 1, Settings(), Caller(None, print), Retriever(Catalogue(story), None, print))
opening = turn_graph(narrate).compile().invoke(after(context, None, None), context=context)
for block in TurnState(**opening).settled:
    print(block.text)
