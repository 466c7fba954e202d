"""Finds the critic's threshold for a model. Scores are cached as they come, so an interruption loses none."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from tellwright.agents.caller import Caller
from tellwright.content.packaged import data
from tellwright.inference.files import cache_folder

_KINDS = ("plausible", "implausible")
_LENIENCE = 1.25  # Failing a sound action hurts more than letting a silly one roll.
_SURE = 1e-3  # Nearer than this to 0 or 1, scores count as equal.
_BLUR = 0.25  # Of the scores' spread. Without it, one case could move the threshold far.
_DOUBT = 2 / 3  # No case speaks for the gap under the best cut, and this much of it goes to the player.


def calibrate(caller: Caller, score: Callable[[str, str], float | None]) -> float | None:
    """`score` takes a scene and an action, and gives None if the model fails."""
    prompt, fingerprint = data("agents", "critic"), getattr(caller.model, "fingerprint", None)
    cases = [(kind, it["scene"], action) for it in prompt["cases"] for kind in _KINDS for action in it[kind]]
    key = hashlib.sha256(json.dumps([fingerprint, prompt]).encode()).hexdigest()[:24]
    scores: list[float] = []
    with suppress(OSError, ValueError):
        scores = [*map(float, (cache_folder() / f"scores-{key}").read_text().split())][: len(cases)]
    if len(scores) < len(cases):
        caller.notify("Calibrating the critic for this model. It is done once.")
    for _, scene, action in cases[len(scores) :]:
        if (found := score(scene, action)) is None:
            return None
        scores.append(found)
        if fingerprint:
            with suppress(OSError):
                (cache_folder() / f"scores-{key}").write_text(" ".join(map(str, scores)))
    return best_cut(scores, [kind == "plausible" for kind, _, _ in cases])


def best_cut(scores: Sequence[float], plausible: Sequence[bool]) -> float:
    """Where the most cases fall on their own side, counting those near the cut in part."""
    shares, good = np.clip(scores, _SURE, 1 - _SURE), np.array(plausible)
    odds = np.log(shares / (1 - shares))  # A confident model's scores bunch near 0 and 1.
    if not odds.std() > 1e-6:
        return 0.0  # The model tells nothing apart, so it may fail nothing.
    cuts = np.linspace(odds.min(), odds.max(), 200)
    passing = (1 + np.tanh((odds - cuts[:, None]) / (2 * _BLUR * odds.std()))) / 2
    merit = _LENIENCE * passing[:, good].mean(axis=1) - passing[:, ~good].mean(axis=1)
    best = cuts[merit.argmax()]
    lowered = best - _DOUBT * (best - odds[odds <= best].max())
    return round(float(1 / (1 + np.exp(-lowered))), 6)
