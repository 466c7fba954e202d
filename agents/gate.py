"""The gate: no line of a model's is seen until it has passed. One retry, and then the template."""

from tellwright.agents.context import Context
from tellwright.agents.scrutiny import faults
from tellwright.agents.slots import TRIES, Line, Verdict
from tellwright.agents.state import Gated, TurnState
from tellwright.rules.blocks import Block


def gate(state: TurnState, context: Context) -> Gated:
    lines, verdicts = dict(state.lines), list(state.verdicts)
    for draft in state.drafts:
        slot = state.slots[draft.slot]
        recent = [spoken.own for spoken in state.memory.lines]
        recent += [block.own for line in lines.values() for block in line.blocks]
        found = faults(draft.text, draft.own, slot.bounds, recent) if draft.spans else ("no reply",)
        if slot.aim and not draft.proposal:
            found = found or ("not an action",)
        verdict = Verdict(slot=draft.slot, text=draft.text, faults=found, result="retry")
        if not found:
            block = Block(kind=slot.kind, spans=draft.spans, skill=slot.skill)
            lines[draft.slot] = Line(proposal=draft.proposal) if draft.proposal else Line(blocks=(block,))
            verdict = verdict.but(result="passed")
        elif not draft.spans or state.tries(draft.slot) + 1 == TRIES:
            lines[draft.slot] = Line(blocks=slot.fallback, proposal=slot.aim)
            verdict = verdict.but(result="template")
        verdicts.append(verdict)
    proposals = tuple(line.proposal for _, line in sorted(lines.items()) if line.proposal)
    return {"verdicts": tuple(verdicts), "lines": lines, "proposals": proposals or state.proposals}
