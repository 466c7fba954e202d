"""The observer: observation skills point out keywords, and a thinking skill is suggested for each."""

from collections.abc import Sequence

from tellwright.agents import gbnf, voices
from tellwright.agents.context import Context
from tellwright.agents.prompts import conversation, opening_with
from tellwright.agents.slots import Draft, Slot, framed
from tellwright.agents.state import Drafted, Suggested, TurnState
from tellwright.content.packaged import data
from tellwright.content.schema import Skill
from tellwright.rules import explore
from tellwright.rules.intents import Plan
from tellwright.rules.memory import Keyword
from tellwright.stores.records import Request, Style

_TEMPERATURE = 0.3


def has_things_to_observe(state: TurnState, context: Context) -> bool:
    view = context.view(state)
    looking = isinstance(state.intent, Plan) and (state.result.arrived or state.plan.kind == "look")
    return looking and bool(explore.keywords(view) and view.skills("observation"))


def observe(state: TurnState, context: Context) -> Drafted:
    update: Drafted = {}
    view, pending, style = context.view(state), state.pending, context.caller.style
    if not pending:
        noticed = [] if state.result.arrived else [keyword.word for keyword in state.memory.keywords]
        chosen = explore.observations(view, noticed, context.chance(state, "observe"))
        chance = context.wording(state, "observe")
        slots = [voices.voice_slot(style, "observe", view, state.memory, *pair, chance) for pair in chosen]
        update["script"] = (*state.script, *slots)
        pending = dict(enumerate(slots, len(state.script)))
    at, slot = next(iter(pending.items()))
    skill, tries = context.story.skills[slot.skill or ""], state.tries(at)
    asked = request(
        style, skill, slot, tries, context.wording(state, slot.bounds.required, tries).getrandbits(32)
    )
    update["drafts"] = (Draft(slot=at, spans=framed(slot.frames[tries], context.caller.write(asked))),)
    return update


def request(style: Style, skill: Skill, slot: Slot, tries: int, seed: int) -> Request:
    job, frame = data("agents", "voices")["observe"], slot.frames[tries]
    system = voices.persona(style, skill, job, slot, tries)
    return Request(
        messages=conversation(
            style, system, voices.examples(skill, slot, frame), "\n".join(slot.notes), opening_with(frame)
        ),
        grammar=gbnf.grammar(voices.speech(frame, slot.about), *voices.SPEECH),
        avoid=voices.pitfalls(skill, slot) if style == "bare" else (),
        seed=seed,
        temperature=_TEMPERATURE,
        max_tokens=48,
    )


def suggestion(style: Style, word: str, offered: Sequence[str]) -> Request:
    prompt = data("agents", "voices")["suggest"]
    asked = f"Thing: {word}\nWays of thinking: {', '.join(offered)}"
    messages = conversation(style, prompt["system"], prompt["examples"], asked)
    return Request(messages=messages, grammar=gbnf.grammar(gbnf.one_of(offered)), max_tokens=8)


def suggest(state: TurnState, context: Context) -> Suggested:
    thinkers = [skill.title for skill in context.view(state).skills("thinking")]
    keywords = []
    for word in (slot.bounds.required[0] for slot in state.slots.values() if slot.writer == "observe"):
        chance = context.chance(state, "suggest", word)
        offered = chance.sample(thinkers, len(thinkers))  # Shuffled, since a small model favours the first.
        if len(offered) > 1:
            picked = context.caller.write(suggestion(context.caller.style, word, offered))
            offered = [picked] if picked in offered else offered
        keywords.append(Keyword(word=word, skills=(*offered[:1], *(s for s in thinkers if s != offered[0]))))
    return {"keywords": tuple(keywords)}
