"""Does the critic tell plausible actions from the rest, at the threshold that it has in play?"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from pydantic import BaseModel, ConfigDict

from tellwright.agents import critic
from tellwright.content.errors import TellwrightError
from tellwright.evals.suites.cases import Case
from tellwright.evals.suites.figures import Figure, Figures, Groups, grouped, rate, resampled
from tellwright.evals.suites.running import Session


class CriticCase(Case):
    model_config = ConfigDict(extra="ignore")

    scene: str
    action: str
    plausible: bool
    skill: str = ""
    source: str = ""

    @property
    def stratum(self) -> str:
        return f"{self.source} {self.plausible}"


class Answered(BaseModel):
    case: CriticCase
    answers: dict[str, float]


def evaluate(cases: Sequence[CriticCase], session: Session) -> Groups:
    def ask(case: CriticCase) -> Answered:
        caller = session.caller()
        if (answers := critic.answer(caller, case.scene, case.action, case.skill)) is None:
            why = caller.calls[-1].error if caller.calls else "the model gives no token probabilities"
            raise TellwrightError(f'The critic could not judge "{case.action[:80]}": {why}.')
        return Answered(case=case, answers=answers)

    done = session.run({case.id: partial(ask, case) for case in cases}, Answered)
    caller = session.caller()
    caller.notify = session.notify
    if (threshold := critic.threshold(caller)) is None:
        raise TellwrightError("The critic could not be calibrated for this model.")
    results = [done[case.id] for case in cases]
    sources = grouped(results, lambda it: f"source:{it.case.source or 'unstated'}")
    return {
        "all": {**_figures(results, threshold), "threshold": Figure(threshold, 0)},
        **{name: _figures(it, threshold) for name, it in sources.items() if any(c.source for c in cases)},
    }


def _figures(results: Sequence[Answered], threshold: float) -> Figures:
    def balanced(good: Sequence[float], bad: Sequence[float]) -> float:
        return (fmean(it >= threshold for it in good) + fmean(it < threshold for it in bad)) / 2

    good, bad = (
        [critic.score(it.answers) for it in results if it.case.plausible is side] for side in (True, False)
    )
    return {
        "balanced_accuracy": resampled(balanced, good, bad),
        "auc": resampled(_auc, good, bad),
        "plausible_passed": rate(it >= threshold for it in good),
        "implausible_failed": rate(it < threshold for it in bad),
    }


def _auc(good: Sequence[float], bad: Sequence[float]) -> float:
    """How often a plausible action outscores another. A tie counts a half."""
    below = sorted(bad)
    return fmean(bisect_left(below, it) + bisect_right(below, it) for it in good) / (2 * len(bad))
