"""The one node that changes memory."""

from tellwright.agents.context import Context
from tellwright.agents.state import Remembered, TurnState
from tellwright.rules import recognition
from tellwright.rules.intents import Plan, Think
from tellwright.rules.memory import Memory, Spoken

_EVENTS = 3
_LINES = 12
_FRAMES = 80
_ACTIONS = 20


def remember(state: TurnState, context: Context) -> Remembered:
    memory = state.memory
    passed = [(verdict, state.slots[verdict.slot]) for verdict in state.verdicts if verdict.result != "retry"]
    spoken = [
        Spoken(text=block.text, own=block.own, tick=state.tick, recognition_used=bool(slot.bounds.cue))
        for verdict, slot in passed
        for block in state.lines[verdict.slot].blocks[:1]
    ]
    memory = memory.but(
        tick=state.tick,
        seen=recognition.noted(context.view(state), memory, state.episodes, state.tick),
        lines=(*memory.lines, *spoken)[-_LINES:],
        frames=(*memory.frames, *(part for _, slot in passed for part in slot.made_from))[-_FRAMES:],
    )
    if isinstance(state.intent, Think):
        offered = (*memory.actions, *state.proposals)
        different = {(it.deed, it.goal, it.outcome, it.humor): it for it in offered}
        actions = tuple(different.values())[-_ACTIONS:]
        memory = memory.but(actions=actions, thoughts=memory.thoughts + 1, thing=state.intent.keyword)
    else:
        memory = _after(state.plan, state, memory)
    noticed = {keyword.word: keyword for keyword in (*memory.keywords, *state.keywords)}
    return {"memory": memory.but(keywords=tuple(noticed.values()))}


def _after(plan: Plan, state: TurnState, memory: Memory) -> Memory:
    failed = bool(state.check and not state.check.success)
    memory = memory.but(
        thing=plan.thing or memory.thing, character=plan.character or memory.character, setback=failed
    )
    if plan.attempt and (state.check or plan.kind == "option"):
        event = f"You {'failed' if failed else 'managed' if state.check else 'chose'} to {plan.attempt}."
        memory = memory.but(events=(*memory.events, event)[-_EVENTS:])
    elif memory.events:
        memory = memory.but(events=memory.events[1:])  # What is no longer recent fades.
    if plan.kind == "explore" or state.result.arrived:
        memory = memory.but(actions=(), thoughts=0)
    return memory.but(keywords=(), character=None) if state.result.arrived else memory
