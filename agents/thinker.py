"""The thinker: a thought in a skill's voice, and the actions that it leads to, as one JSON reply.

The engine has drawn what each action is for. The model picks a verb, and so a skill, and how it is done.
"""

import json
from collections.abc import Sequence
from itertools import combinations, product
from random import Random

from pydantic import BaseModel, ValidationError

from tellwright.agents import gbnf, voices
from tellwright.agents.bounds import bounds
from tellwright.agents.context import Context
from tellwright.agents.prompts import conversation, pet_words, sparing
from tellwright.agents.slots import Bounds, Draft, Slot, framed
from tellwright.agents.state import Drafted, TurnState
from tellwright.content.packaged import data
from tellwright.content.schema import Skill
from tellwright.inference.chat import Message
from tellwright.rules import explore
from tellwright.rules.blocks import Span
from tellwright.rules.intents import Think
from tellwright.rules.memory import Proposal
from tellwright.rules.view import View
from tellwright.rules.words import capital, telling, words
from tellwright.stores.records import Request, Style

_SHORTLIST = 6  # The grammar has a rule for each set of skills that may have been used so far.
_VERBS = 2  # Of a skill's, for one action. Offered them all, the model has a favourite.
_OPENING = "You try to "
# Only a manner may follow the keyword. Given more rope, a small model adds things and results.
_HOW = 'how ::= (" with" | " without" | " like" | " as " adverb " as") word{1,6} "."'


class _Reply(BaseModel):
    thought: str = ""
    actions: list[str] = []


def think(state: TurnState, context: Context) -> Drafted:
    intent, view = state.intent, context.view(state)
    assert isinstance(intent, Think)
    script = state.script or _slots(state, context, intent)
    pending = {at: slot for at, slot in enumerate(script) if isinstance(slot, Slot) and at not in state.lines}
    tries, name = state.tries(next(iter(pending))), view.name(view.chapter.things[intent.keyword])
    thought = script[0]
    assert isinstance(thought, Slot)
    actions = {at: slot.aim for at, slot in pending.items() if slot.aim}
    taken = {proposal.skill for proposal in state.proposals}
    skills = _shortlist(state, context)
    skills = [skill for skill in skills if skill.title not in taken] or skills
    said = None if 0 in pending else state.lines[0].blocks[0].text
    frame, voice = thought.frames[tries], context.story.skills[intent.skill]
    shape = _shape(frame, [*actions.values()], skills, name)
    seed = context.wording(state, "think", tries).getrandbits(32)
    request = Request(
        messages=prompt(context.caller.style, voice, thought, tries if said is None else 0, shape),
        grammar=_grammar(view, frame, said, [*actions.values()], skills, name, Random(seed)),
        seed=seed,
        avoid=_avoided(state, voice, thought, seed) if context.caller.style == "bare" else (),
        temperature=0.3,
        max_tokens=56 + 18 * len(actions),
    )
    text = context.caller.write(request)
    try:
        reply = _Reply.model_validate_json(text or "")
    except ValidationError:  # Cut off, or from a model that has no grammars. The gate says so for each line.
        spans = framed("", text)
        return {"script": script, "drafts": tuple(Draft(slot=at, spans=spans) for at in pending)}
    drafts = [Draft(slot=0, spans=framed(frame, reply.thought))] if said is None else []
    for (at, aim), action in zip(actions.items(), [*reply.actions, *[""] * len(actions)], strict=False):
        used = {draft.proposal.skill for draft in drafts if draft.proposal}
        drafts.append(_draft(at, aim, action, sorted(skills, key=lambda it: it.title in used), name))
    return {"script": script, "drafts": tuple(drafts)}


def _avoided(state: TurnState, voice: Skill, thought: Slot, seed: int) -> tuple[str, ...]:
    """A taught model's pet words, and those that would repeat an open action's manner or a recent urging."""
    pets = pet_words(data("agents", "voices")["think"]["pet_words"], seed)
    manners = (it.text.removesuffix(_ending(it)).partition(it.deed)[2] for it in state.memory.actions)
    offered = telling(words(" ".join(manners)))
    urging = capital(thought.goal)
    urged = urging.split()[:1] if any(urging in line.own for line in state.memory.lines) else ()
    return (*sparing((*pets, *offered), " ".join(thought.notes)), *urged, *voices.pitfalls(voice, thought))


def _shortlist(state: TurnState, context: Context) -> list[Skill]:
    skills = context.view(state).skills("action")
    return context.chance(state, "skills").sample(skills, min(len(skills), _SHORTLIST))


def _slots(state: TurnState, context: Context, intent: Think) -> tuple[Slot, ...]:
    view, chance = context.view(state), context.chance(state, "aims")
    thing, voice = view.chapter.things[intent.keyword], context.story.skills[intent.skill]
    style, aims = context.caller.style, explore.aims(view, thing.title, chance)
    wording = context.wording(state)
    slots = [voices.voice_slot(style, "think", view, state.memory, voice, thing, wording, aims[0].goal)]
    skills, name = _shortlist(state, context), view.name(thing)
    for number, aim in enumerate(() if state.proposals else aims):
        skill = skills[number % len(skills)]
        deed = f"{chance.choice(explore.verbs_for(view, aim, skill))} {name}"
        aim = aim.but(skill=skill.title, deed=deed, text=f"{_OPENING}{deed}{_ending(aim)}")
        limits = manner_bounds(bounds(view, view, (aim.goal,), thing))
        slots.append(Slot(writer="think", job="action", kind="thought", bounds=limits, aim=aim))
    return tuple(slots)


def manner_bounds(limits: Bounds) -> Bounds:
    """How a thing is done is the voice's to say, so it may be a figure of speech."""
    return limits.but(voice=True, min_words=2, max_words=9)


def _ending(aim: Proposal) -> str:
    return f", hoping to {aim.goal.rstrip('.')}."


def purpose(goal: str) -> str:
    """How an action opens in the reply. With the goal just before it, the verb is chosen to serve it."""
    return f"To {goal.rstrip('.')},"


def _draft(at: int, aim: Proposal, action: str, skills: Sequence[Skill], name: str) -> Draft:
    """Only one of the verbs of a skill on offer makes a draft."""
    said = action.removeprefix(f"{purpose(aim.goal)} ").rstrip(".")
    for skill, deed in ((it, f"{verb} {name}") for it in skills for verb in it.all_verbs):
        if said.startswith(deed):
            ending = Span(source="template", text=_ending(aim))
            spans = (*framed(f"{_OPENING}{deed}", f"{_OPENING}{said}"), ending)
            text = "".join(span.text for span in spans)
            return Draft(slot=at, spans=spans, proposal=aim.but(skill=skill.title, deed=deed, text=text))
    return Draft(slot=at)


def prompt(style: Style, voice: Skill, thought: Slot, tries: int, shape: str = "") -> tuple[Message, ...]:
    job, examples, frame = data("agents", "voices")["think"], [], thought.frames[tries]
    for (asked, line), acts in zip(voices.examples(voice, thought, frame), job["actions"], strict=False):
        reply = {"thought": line, "actions": [f"{purpose(goal)} {deed}" for goal, deed in acts]}
        examples.append((f"{asked}\nAim: {acts[0][0]}", json.dumps(reply, ensure_ascii=False)))
    system = voices.persona(style, voice, job["system"], thought, tries)
    return conversation(style, system, examples, "\n".join(thought.notes), shape)


def _shape(frame: str, aims: Sequence[Proposal], skills: Sequence[Skill], name: str) -> str:
    offered = "; ".join(", ".join(skill.all_verbs) for skill in skills)
    goals = " ".join(f'"{purpose(aim.goal)}"' for aim in aims)
    shape: str = data("agents", "voices")["think"]["shape"]
    return shape.format(frame=frame, goals=goals, verbs=offered, name=name)


def _grammar(
    view: View,
    frame: str,
    said: str | None,
    aims: Sequence[Proposal],
    skills: Sequence[Skill],
    name: str,
    chance: Random,
) -> str:
    """No skill comes twice while another is unused. `said` is a thought that has already passed."""

    def inside(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)[1:-1]

    thought = voices.speech(inside(frame), inside(name)) if said is None else gbnf.literal(inside(said))
    adverbs = data("agents", "voices")["think"]["adverbs"].split()
    rules = [*voices.SPEECH, _HOW, f"adverb ::= {gbnf.one_of(adverbs)}"]
    for (at, aim), (number, skill) in product(enumerate(aims), enumerate(skills)):
        verbs = explore.verbs_for(view, aim, skill)
        deeds = gbnf.one_of(inside(f"{it} {name}") for it in chance.sample(verbs, min(len(verbs), _VERBS)))
        rules.append(f"deed{at}-{number} ::= ({deeds}) how " + gbnf.literal('"'))
    numbers = range(len(skills))

    def rule(at: int, used: Sequence[int]) -> str:
        return f"from{at}-{''.join(map(str, sorted(used))) if len(used) < len(skills) else ''}"

    for at, aim in enumerate(aims):
        goal = gbnf.literal(f'{", " if at else ""}"{inside(purpose(aim.goal))} ')
        for used in combinations(numbers, at % len(skills)):
            rest = (
                f"deed{at}-{n} {rule(at + 1, (*used, n)) if at + 1 < len(aims) else ''}"
                for n in numbers
                if n not in used
            )
            rules.append(f"{rule(at, used)} ::= {goal} ({' | '.join(rest)})")
    start, middle = gbnf.literal('{"thought": "'), gbnf.literal('", "actions": [')
    # The model can't know which action is the last. If that one couldn't end in a comma, it would ramble.
    listed = f"""{rule(0, ())} {gbnf.literal(', ""')}?""" if aims else ""
    return gbnf.grammar(f'{start} {thought} {middle} {listed} "]}}"', *rules)
