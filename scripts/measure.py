"""Measures the figures in docs/figures.md.

Usage: uv run python scripts/measure.py gate|forest|thoughts
"""

import json
import sys
import tomllib
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory

from langchain_core.language_models import BaseChatModel

from tellwright import Playthrough, Turn, load_game
from tellwright.agents import critic
from tellwright.agents.caller import Caller
from tellwright.content.bank import skill_bank
from tellwright.content.story import Story
from tellwright.evals.bots import wander, wanderer
from tellwright.evals.suites import runs
from tellwright.evals.suites.report import Report
from tellwright.inference.files import DEFAULT_MODEL
from tellwright.inference.local import load_model
from tellwright.rules.explore import outcomes
from tellwright.rules.view import View

WALKTHROUGHS = Path(__file__).parent.parent / "tests" / "walkthroughs"


def play(folder: Path, game: str, model: BaseChatModel, seed: int) -> Playthrough:
    return Playthrough(load_game(game), model=model, seed=seed, run=folder / f"{seed}.jsonl")


def report(title: str, folder: Path) -> None:
    print(Report(title, DEFAULT_MODEL, runs.evaluate(sorted(folder.glob("*.jsonl")), None)).as_text())


def gate() -> None:
    model = load_model(DEFAULT_MODEL, print)
    for game in ("tower", "ferry"):
        walks = tomllib.loads((WALKTHROUGHS / f"{game}.toml").read_text())["walkthroughs"]
        with TemporaryDirectory() as folder:
            for seed, walk in enumerate(walks):
                with play(Path(folder), game, model, seed) as run:
                    for command in walk["commands"]:
                        run.send(command)
            report(game, Path(folder))


def forest() -> None:
    game, lengths = load_game("forest"), []
    for seed in range(100):
        with Playthrough(game, model=None, seed=seed) as run:
            played = [turn for _, turn in wander(run, seed, 1000)]
        lengths += [len(played)] if played[-1].ending else []
    print(
        f"{len(lengths)} of 100 finished within 1,000 commands; median {median(lengths)}, most {max(lengths)}"
    )


def thoughts() -> None:
    """Ten runs of twenty thoughts. Transcripts and the critic's scores go to standard error."""
    model, game = load_model(DEFAULT_MODEL, print), load_game("forest")
    story, caller = Story(game, skill_bank()), Caller(model, print)
    threshold, failed, legal = critic.threshold(caller) or 0, [], []
    with TemporaryDirectory() as folder:
        for seed in range(100, 110):
            with play(Path(folder), "forest", model, seed) as run:
                turn, chance, count = run.begin(), Random(seed), 0
                while count < 20 and not turn.ended:
                    command = _pondering(turn, chance)
                    turn = run.send(command)
                    print(f"> {command}\n{turn.text}", file=sys.stderr)
                    if not (command.startswith("think") and turn.status == "ok" and run.record):
                        continue
                    view, count = View(story, run.record.world), count + 1
                    for action in (
                        it for it in run.record.memory.actions if it.keyword == run.record.memory.thing
                    ):
                        scene = critic.setting(view, action.keyword)
                        score = critic.score(critic.answer(caller, scene, action.text, action.skill) or {})
                        failed.append(score < threshold)
                        aimed = action.humor in view.world.humors or action.outcome in outcomes(
                            view, action.keyword
                        )
                        legal.append(aimed and action.skill in [it.title for it in view.skills("action")])
                        case = {"scene": scene, "action": action.text, "skill": action.skill, "score": score}
                        print(json.dumps(case), file=sys.stderr)
        report("forest", Path(folder))
    print(f"Of {len(legal)} actions, {sum(legal)} are legal and {mean(failed):.1%} fail at the critic.")


def _pondering(turn: Turn, chance: Random) -> str:
    """Thinks of every keyword before it acts."""
    fresh = [it for it in turn.keywords if it.word not in {action.keyword for action in turn.actions}]
    if fresh and chance.random() < 0.85:
        return f"think {fresh[0].word} with {chance.choice(fresh[0].skills)}"
    return wanderer(turn, chance)


if __name__ == "__main__":
    {it.__name__: it for it in (gate, forest, thoughts)}[sys.argv[1]]()
