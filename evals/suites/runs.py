"""Scores what was shown in runs that have already been played. No language model is called."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from tellwright.content.errors import TellwrightError
from tellwright.content.story import Story
from tellwright.evals.suites.figures import Groups, grouped, rate, summary
from tellwright.evals.suites.judge import Judge
from tellwright.evals.suites.lines import Line, lines_of, writing
from tellwright.graphs.opening import story_of
from tellwright.rules.fit import refitted
from tellwright.rules.view import View
from tellwright.stores.records import Played
from tellwright.stores.runfile import read_run


def evaluate(paths: Sequence[Path], judge: Judge | None) -> Groups:
    turns = [turn for path in paths for turn in _turns(path)]
    lines = [line for _, found in turns for line in found]
    steps = [step for turn, _ in turns for step in turn.steps]
    judged = [it for step in steps if (it := step.update.get("judgement"))]
    headline = {
        **writing(lines),
        "contradiction": judge and rate(judge(line.facts, line.text) for line in lines if line.passed),
        "calls_failed": rate(bool(call.error) for step in steps for call in step.calls),
        "critic_failed": rate(it["score"] < it["threshold"] for it in judged),
        "seconds": summary(median, (sum(step.seconds for step in turn.steps) for turn, _ in turns)),
    }
    return {
        "all": headline,
        **{job: writing(it) for job, it in grouped(lines, lambda line: line.job).items()},
    }


def _turns(path: Path) -> Iterator[tuple[Played, list[Line]]]:
    stories: dict[int, Story] = {}
    with read_run(path) as log:
        if log.head is None:
            raise TellwrightError(f"{path} has no turns.")
        world = None
        for turn in log.history():
            setup = log.setup_at(turn.id)
            story = stories[id(setup)] = stories.get(id(setup)) or story_of(log, setup, None)
            try:
                before, after = View(story, refitted(story, world or turn.world)), View(story, turn.world)
                yield turn, [*lines_of(before, after, turn.steps)]
            except (ValueError, LookupError, TypeError):
                raise TellwrightError(f"{path}: the steps of turn {turn.memory.tick} are damaged.") from None
            world = turn.world
