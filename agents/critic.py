"""The critic: judges whether an action that nobody authored makes sense, and what its failure costs."""

from collections.abc import Mapping
from functools import partial
from statistics import geometric_mean

from tellwright.agents import calibration, frames
from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.prompts import begun, conversation
from tellwright.agents.state import Judged, Judgement, Penalised, TurnState
from tellwright.content.packaged import data
from tellwright.inference.chat import Message
from tellwright.rules import explore
from tellwright.rules.view import View
from tellwright.rules.words import sentences
from tellwright.stores.records import Style

_PENALTIES = 4  # The most that are weighed.


def critic(state: TurnState, context: Context) -> Judged:
    action, view = state.plan.proposal, context.view(state)
    assert action
    scene, limit = setting(view, action.keyword), threshold(context.caller)
    answers = None if limit is None else answer(context.caller, scene, action.text, action.skill)
    if answers is None or limit is None:
        return {"judgement": None}  # The dice decide.
    return {"judgement": Judgement(answers=answers, score=score(answers), threshold=limit)}


def setting(view: View, keyword: str) -> str:
    """The scene as the critic is told it."""
    thing = view.chapter.things[keyword]
    there = f"There is {view.name(thing)}."
    return " ".join((*sentences(view.scene.summary)[:1], there, *sentences(thing.summary)[:1]))


def penalty(state: TurnState, context: Context) -> Penalised:
    action = state.plan.proposal
    assert action
    fitting = explore.penalties(context.view(state), action.keyword)
    weighed = context.chance(state, "penalty").sample(fitting, min(len(fitting), _PENALTIES))
    caller, choice = context.caller, weighed if len(weighed) > 1 else ()
    odds = [caller.ask(consequence(caller.style, action.deed, it.blocks[0].text)) or 0 for it in choice]
    return {"penalty": weighed[odds.index(max(odds)) if odds else 0] if weighed else None}


def answer(caller: Caller, scene: str, action: str, skill: str = "") -> dict[str, float] | None:
    """The share of "yes" for each question."""
    answers = {}
    for name in data("agents", "critic")["questions"]:
        if (yes := caller.ask(question(caller.style, name, scene, action, skill))) is None:
            return None
        answers[name] = yes
    return answers


def question(style: Style, name: str, scene: str, action: str, skill: str = "") -> tuple[Message, ...]:
    """The question comes last, so that the model reads the scene and the action once for all three."""
    prompt = data("agents", "critic")

    def asked(name: str, scene: str, action: str, skill: str = "") -> str:
        notes = frames.notes(scene=scene, action=action, skill=skill if name == "coherent" else "")
        return "\n".join((*notes, prompt["brief" if style == "bare" else "questions"][name]))

    if style == "bare":
        return begun(prompt["brief"]["heading"], asked(name, scene, action, skill))
    examples = ((asked(*case), reply) for *case, reply in prompt["examples"])
    return conversation(style, prompt["system"], examples, asked(name, scene, action, skill))


def consequence(style: Style, deed: str, then: str) -> tuple[Message, ...]:
    prompt, brief = (data("agents", "critic")[key] for key in ("penalty", "brief"))
    asked = "\n".join(frames.notes(action=deed, then=then))
    if style == "bare":
        return begun(brief["heading"], f"{asked}\n{brief['penalty']}")
    return conversation(style, prompt["system"], prompt["examples"], asked)


def score(answers: Mapping[str, float]) -> float:
    """The geometric mean, so that one firm "no" outweighs the rest."""
    return round(geometric_mean(max(yes, 1e-6) for yes in answers.values()), 6)


def threshold(caller: Caller) -> float | None:
    """The score that best parts the bundled cases for this model. It is worked out once, and cached."""
    if caller.threshold is None and caller.model is not None and caller.style != "worded":
        caller.threshold = calibration.calibrate(caller, partial(_score, caller))
    return caller.threshold


def _score(caller: Caller, scene: str, action: str) -> float | None:
    earlier = len(caller.calls)
    if (answers := answer(caller, scene, action)) is None:
        return None
    del caller.calls[earlier:]  # They are no part of the turn.
    return score(answers)
