"""Measures the figures in docs/figures.md.

Usage: uv run python scripts/measure.py gate|forest|growth
"""

import sys
import tomllib
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from langchain_core.language_models import BaseChatModel

from tellwright import Playthrough, load_game
from tellwright.evals.bots import wander
from tellwright.evals.suites import runs
from tellwright.evals.suites.cases import DATA, read_rows
from tellwright.evals.suites.recognition import RecognitionCase
from tellwright.evals.suites.report import Report
from tellwright.inference.files import DEFAULT_MODEL
from tellwright.inference.local import load_model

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


def growth() -> None:
    """Two runs, one young and one old, take the same commands in turn, so that noise falls on both alike."""
    nouns, chance = [case.first for case in read_rows(DATA / "topics-dev.jsonl", RecognitionCase)], Random(0)
    loop = ("go inn", "ask Garlick about {}", "ask Garlick about the clock", "look", "go square")
    game = load_game("tower")
    young, old = Playthrough(game, model=None, seed=1), Playthrough(game, model=None, seed=1)
    with young, old:
        for run, age in ((young, 16), (old, 1996)):
            run.send("Walk down into the town")
            commands = cycle(loop)
            while run.send(next(commands).format(chance.choice(nouns))).turn < age:
                pass
        times: dict[Playthrough, list[float]] = {young: [], old: []}
        for _ in range(20):
            for run, spent in times.items():
                start = perf_counter()
                for command in loop:
                    run.send(command.format("the weather"))
                spent.append((perf_counter() - start) / len(loop))
                run.send(f"undo {len(loop)}")
    early, late = median(times[young]), median(times[old])
    print(f"turn 20: {early * 1000:.0f} ms; turn 2,000: {late * 1000:.0f} ms; ratio {late / early:.2f}")


if __name__ == "__main__":
    {it.__name__: it for it in (gate, forest, growth)}[sys.argv[1]]()
