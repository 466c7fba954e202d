"""The narrator: finishes the sentence that a slot opens."""

from tellwright.agents import gbnf
from tellwright.agents.caller import conversation
from tellwright.agents.context import Context
from tellwright.agents.slots import Draft, Slot, framed
from tellwright.agents.state import Drafted, TurnState
from tellwright.content.packaged import data
from tellwright.stores.records import Request

_TEMPERATURES = (0.5, 0.3)  # The retry is stricter.


def narrate(state: TurnState, context: Context) -> Drafted:
    at, slot = next(iter(state.pending.items()))
    tries = state.tries(at)
    seed = context.wording(state, at, tries).getrandbits(32)
    reply = context.caller.write(request(slot, tries, seed), request(slot.but(history=""), tries, seed))
    return {"drafts": (Draft(slot=at, spans=framed(slot.frames[tries], reply)),)}


def request(slot: Slot, tries: int, seed: int) -> Request:
    job = data("agents", "narrator")[slot.job]
    asked = "\n".join(filter(None, (slot.history, *slot.notes)))
    return Request(
        messages=conversation(job["system"], job["examples"], asked),
        grammar=_woven(slot.frames[tries]) if slot.job == "woven" else _framed(slot.frames[tries], tries),
        seed=seed,
        temperature=_TEMPERATURES[tries],
        max_tokens=90 if slot.job == "woven" else 30,
    )


def _framed(frame: str, tries: int) -> str:
    more = "" if tries else '("," word+)? '
    return gbnf.grammar(f'{gbnf.literal(frame)} word word word+ {more}"."', gbnf.WORD)


def _woven(frame: str) -> str:
    start = gbnf.literal(frame) if frame else "sentence"
    sentence = """sentence ::= [A-Z] [a-z'-]* (","? word)+ [.!]"""
    return gbnf.grammar(f'{start} (" " sentence){{1,2}}', sentence, gbnf.WORD)
