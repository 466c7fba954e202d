"""The observer: observation skills point out keywords, and a thinking skill is suggested for each."""

from tellwright.agents import gbnf, voices
from tellwright.agents.caller import conversation
from tellwright.agents.context import Context
from tellwright.agents.slots import Draft, framed
from tellwright.agents.state import Drafted, Suggested, TurnState
from tellwright.content.packaged import data
from tellwright.rules import explore
from tellwright.rules.intents import Plan
from tellwright.rules.memory import Keyword
from tellwright.stores.records import Request

_TEMPERATURES = (0.4, 0.4)


def has_things_to_observe(state: TurnState, context: Context) -> bool:
    view = context.view(state)
    looking = isinstance(state.intent, Plan) and (state.result.arrived or state.plan.kind == "look")
    return looking and bool(explore.keywords(view) and view.skills("observation"))


def observe(state: TurnState, context: Context) -> Drafted:
    update: Drafted = {}
    view, pending = context.view(state), state.pending
    if not pending:
        noticed = [] if state.result.arrived else [keyword.word for keyword in state.memory.keywords]
        chosen = explore.observations(view, noticed, context.chance(state, "observe"))
        chance = context.wording(state, "observe")
        slots = [
            voices.voice_slot("observe", "observation", view, state.memory, *pair, chance) for pair in chosen
        ]
        update["script"] = (*state.script, *slots)
        pending = dict(enumerate(slots, len(state.script)))
    at, slot = next(iter(pending.items()))
    skill, tries = context.story.skills[slot.skill or ""], state.tries(at)
    system = f"{voices.persona(skill)} {data('agents', 'voices')['observe']}"
    request = Request(
        messages=conversation(
            system, voices.examples(skill, slot, slot.frames[tries]), "\n".join(slot.notes)
        ),
        grammar=gbnf.grammar(f"{gbnf.literal(slot.frames[tries])} speech", *voices.SPEECH),
        seed=context.wording(state, at, tries).getrandbits(32),
        temperature=_TEMPERATURES[tries],
        max_tokens=40,
    )
    update["drafts"] = (Draft(slot=at, spans=framed(slot.frames[tries], context.caller.write(request))),)
    return update


def suggest(state: TurnState, context: Context) -> Suggested:
    prompt = data("agents", "voices")["suggest"]
    thinkers = [skill.title for skill in context.view(state).skills("thinking")]
    keywords = []
    for word in (slot.bounds.required[0] for slot in state.slots.values() if slot.writer == "observe"):
        chance = context.chance(state, "suggest", word)
        offered = chance.sample(thinkers, len(thinkers))  # Shuffled, since a small model favours the first.
        if len(offered) > 1:
            asked = f"Thing: {word}\nWays of thinking: {', '.join(offered)}"
            messages = conversation(prompt["system"], prompt["examples"], asked)
            request = Request(messages=messages, grammar=gbnf.grammar(gbnf.one_of(offered)), max_tokens=8)
            if (chosen := context.caller.write(request)) in offered:
                offered.insert(0, chosen)
        keywords.append(Keyword(word=word, skills=(*offered[:1], *(s for s in thinkers if s != offered[0]))))
    return {"keywords": tuple(keywords)}
