"""Measures the figures in docs/figures.md.

Usage: uv run python scripts/measure.py gate|forest|thoughts FOLDER
"""

import json
import sys
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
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
from tellwright.rules.memory import Proposal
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


def thoughts(kept: str) -> None:
    """Ten runs of twenty thoughts. It skips the runs that `kept` has, so two processes can share the work."""
    model, folder = load_model(DEFAULT_MODEL, print), Path(kept)
    folder.mkdir(exist_ok=True)
    for seed in range(200, 210):
        if not (folder / f"{seed}.jsonl").exists():
            with play(folder, "forest", model, seed) as run:
                found = [*_offered(run, Random(seed), Caller(model, print))]
            (folder / f"{seed}.json").write_text(json.dumps(found))
    actions = [action for path in folder.glob("*.json") for action in json.loads(path.read_text())]
    report("forest", folder)
    threshold = critic.threshold(Caller(model, print)) or 0
    legal, failed = sum(it["legal"] for it in actions), sum(it["score"] < threshold for it in actions)
    print(f"Of {len(actions)} actions, {legal} are legal and {failed} fail at the critic.")


def _offered(run: Playthrough, chance: Random, caller: Caller) -> Iterator[dict[str, object]]:
    """The actions of twenty thoughts, each with the critic's score."""
    story, turn, count = Story(load_game("forest"), skill_bank()), run.begin(), 0
    while count < 20 and not turn.ended:
        command = _pondering(turn, chance)
        turn = run.send(command)
        if not (command.startswith("think") and turn.status == "ok" and run.record):
            continue
        view, count = View(story, run.record.world), count + 1
        for action in map(Proposal.model_validate, run.record.updates["gate"]["proposals"]):
            scene = critic.setting(view, action.keyword)
            score = critic.score(critic.answer(caller, scene, action.text, action.skill) or {})
            aimed = action.humor in view.world.humors or action.outcome in outcomes(view, action.keyword)
            legal = aimed and action.skill in [it.title for it in view.skills("action")]
            case = {"scene": scene, "action": action.text, "skill": action.skill}
            yield {**case, "legal": legal, "score": score}


def _pondering(turn: Turn, chance: Random) -> str:
    """Likes to have thought of every keyword, and to have six actions to choose from."""
    fresh = [it for it in turn.keywords if it.word not in {action.keyword for action in turn.actions}]
    fresh = fresh or [it for it in turn.keywords if len(turn.actions) < 6]
    if fresh and chance.random() < 0.9:
        return f"think {fresh[0].word} with {chance.choice(fresh[0].skills)}"
    return wanderer(turn, chance)


if __name__ == "__main__":
    measures: dict[str, Callable[..., None]] = {"gate": gate, "forest": forest, "thoughts": thoughts}
    measures[sys.argv[1]](*sys.argv[2:])
