"""The critic: judges whether an action that nobody authored makes sense, and what its failure costs."""

import hashlib
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from statistics import mean

from tellwright.agents import frames
from tellwright.agents.caller import Caller, conversation
from tellwright.agents.context import Context
from tellwright.agents.state import Judged, Judgement, Penalised, TurnState
from tellwright.content.packaged import data
from tellwright.inference.files import cache_folder
from tellwright.rules import explore
from tellwright.rules.words import sentences

_PENALTIES = 4  # The most that are weighed.
_MUST_PASS = 0.9  # Of the plausible cases. Failing a sound action hurts more than letting a silly one roll.


def critic(state: TurnState, context: Context) -> Judged:
    action, view = state.plan.proposal, context.view(state)
    assert action
    thing = view.chapter.things[action.keyword]
    scene = " ".join(
        (*sentences(view.scene.summary)[:1], f"There is {view.name(thing)}.", *sentences(thing.summary)[:1])
    )
    limit = threshold(context.caller)
    answers = None if limit is None else answer(context.caller, scene, action.text)
    if answers is None or limit is None:
        return {"judgement": None}  # The dice decide.
    return {"judgement": Judgement(answers=answers, score=score(answers), threshold=limit)}


def penalty(state: TurnState, context: Context) -> Penalised:
    action, prompt = state.plan.proposal, data("agents", "critic")["penalty"]
    assert action
    fitting = explore.penalties(context.view(state), action.keyword)
    weighed = context.chance(state, "penalty").sample(fitting, min(len(fitting), _PENALTIES))
    odds = []
    for branch in weighed if len(weighed) > 1 else ():
        asked = "\n".join(frames.notes(action=action.deed, then=branch.blocks[0].text))
        odds.append(context.caller.ask(conversation(prompt["system"], prompt["examples"], asked)) or 0)
    return {"penalty": weighed[odds.index(max(odds)) if odds else 0] if weighed else None}


def answer(caller: Caller, scene: str, action: str) -> dict[str, float] | None:
    """The share of "yes" for each question."""
    prompt, answers = data("agents", "critic"), {}
    for number, (name, question) in enumerate(prompt["questions"].items()):
        ask = question["request"].format
        examples = [(ask(scene=s, action=a), replies[number]) for s, a, *replies in prompt["examples"]]
        request = ask(scene=frames.clipped(scene), action=frames.clipped(action))
        if (yes := caller.ask(conversation(question["system"], examples, request))) is None:
            return None
        answers[name] = yes
    return answers


def score(answers: Mapping[str, float]) -> float:
    """The answers' mean log-odds, as a probability."""
    odds = mean(math.log(max(yes, 1e-6) / max(1 - yes, 1e-6)) for yes in answers.values())
    return round(1 / (1 + math.exp(-odds)), 6)


def threshold(caller: Caller) -> float | None:
    """The score that best parts the bundled cases for this model. It is worked out once, and cached."""
    if caller.threshold is None and caller.model is not None:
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
