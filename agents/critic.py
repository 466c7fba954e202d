"""The critic: judges whether an action that nobody authored makes sense, and what its failure costs."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from statistics import geometric_mean, mean

from tellwright.agents import frames
from tellwright.agents.caller import Caller
from tellwright.agents.context import Context
from tellwright.agents.prompts import Message, conversation
from tellwright.agents.state import Judged, Judgement, Penalised, TurnState
from tellwright.content.packaged import data
from tellwright.inference.files import cache_folder
from tellwright.rules import explore
from tellwright.rules.view import View
from tellwright.rules.words import sentences
from tellwright.stores.records import Style

_PENALTIES = 4  # The most that are weighed.
_MUST_PASS = 0.9  # Of the plausible cases. Failing a sound action hurts more than letting a silly one roll.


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
        return "\n".join((*notes, prompt["questions"][name]))

    examples = ((asked(*case), reply) for *case, reply in prompt["examples"])
    return conversation(style, prompt["system"], examples, asked(name, scene, action, skill))


def consequence(style: Style, deed: str, then: str) -> tuple[Message, ...]:
    prompt = data("agents", "critic")["penalty"]
    asked = "\n".join(frames.notes(action=deed, then=then))
    return conversation(style, prompt["system"], prompt["examples"], asked)


def score(answers: Mapping[str, float]) -> float:
    """The geometric mean, so that one firm "no" outweighs the rest."""
    return round(geometric_mean(max(yes, 1e-6) for yes in answers.values()), 6)


def threshold(caller: Caller) -> float | None:
    """The score that best parts the bundled cases for this model. It is worked out once, and cached."""
    if caller.threshold is None and caller.model is not None and caller.style != "worded":
        fingerprint = getattr(caller.model, "fingerprint", None)
        key = hashlib.sha256(json.dumps([fingerprint, data("agents", "critic")]).encode()).hexdigest()[:24]
        with suppress(OSError, ValueError):
            caller.threshold = float((cache_folder() / f"critic-{key}").read_text())
        if caller.threshold is None:
            caller.threshold = _calibrate(caller)
            if fingerprint and caller.threshold is not None:
                with suppress(OSError):
                    (cache_folder() / f"critic-{key}").write_text(f"{caller.threshold:e}")
    return caller.threshold


def _calibrate(caller: Caller) -> float | None:
    caller.notify("Calibrating the critic for this model. It is done once.")
    scored: dict[bool, list[float]] = {True: [], False: []}
    earlier = len(caller.calls)
    for case in data("agents", "critic")["cases"]:
        for plausible, key in ((True, "plausible"), (False, "implausible")):
            for action in case[key]:
                if (answers := answer(caller, case["scene"], action)) is None:
                    return None
                scored[plausible].append(score(answers))
    del caller.calls[earlier:]  # They are no part of the turn.
    cuts = [0, *((low + high) / 2 for low, high in pairwise(sorted([*scored[True], *scored[False]])))]
    passed = {cut: mean(value >= cut for value in scored[True]) for cut in cuts}
    fair = [cut for cut in cuts if passed[cut] >= _MUST_PASS]
    return max(fair, key=lambda cut: passed[cut] + mean(value < cut for value in scored[False]))
