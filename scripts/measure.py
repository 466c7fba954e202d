"""Measures the figures in docs/figures.md.

Usage: uv run python scripts/measure.py gate|thoughts|forest|critic|topics|growth
"""

import json
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from tellwright import Playthrough, load_game
from tellwright.agents import critic as judge
from tellwright.agents.caller import Caller
from tellwright.agents.retrieval import Retriever
from tellwright.content.chunks import Catalogue
from tellwright.content.schema import Thresholds
from tellwright.content.story import Story
from tellwright.evals.bots import wander
from tellwright.inference.embeddings import default_embeddings
from tellwright.inference.files import DEFAULT_MODEL
from tellwright.inference.local import load_model
from tellwright.rules.talk import subject
from tellwright.stores.records import Played
from tellwright.stores.runfile import read_run

WALKTHROUGHS = Path(__file__).parent.parent / "tests" / "walkthroughs"


@contextmanager
def recorded(game: str, turns: list[Played], **options: Any) -> Iterator[Playthrough]:
    with TemporaryDirectory() as folder:
        with Playthrough(load_game(game), run=Path(folder) / "run.jsonl", **options) as run:
            yield run
        with read_run(Path(folder) / "run.jsonl") as log:
            turns += log.history()


def updates(turn: Played, node: str) -> dict[str, Any]:
    return {step.node: step.update for step in turn.steps}.get(node, {})


def report_slots(turns: list[Played]) -> None:
    results = Counter(v["result"] for turn in turns for v in updates(turn, "gate").get("verdicts", ()))
    slots = results["passed"] + results["template"]
    waits = [sum(step.seconds for step in turn.steps) for turn in turns]
    print(f"{len(turns)} turns, {slots} slots, {results['passed'] / slots:.1%} written by the model", end="")
    print(f", {1 - results['retry'] / slots:.1%} at the first try; median turn {median(waits):.1f} s")


def cases(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (files("tellwright.evals") / "data" / name).read_text().splitlines()]


def gate() -> None:
    model = load_model(DEFAULT_MODEL, print)
    for game in ("tower", "ferry"):
        turns: list[Played] = []
        for seed, walk in enumerate(
            tomllib.loads((WALKTHROUGHS / f"{game}.toml").read_text())["walkthroughs"]
        ):
            with recorded(game, turns, model=model, seed=seed) as run:
                for command in walk["commands"]:
                    run.send(command)
        print(game, end=": ")
        report_slots(turns)


def thoughts() -> None:
    model = load_model(DEFAULT_MODEL, print)
    turns: list[Played] = []
    for seed in count(100):
        with recorded("forest", turns, model=model, seed=seed) as run:
            for command, turn in wander(run, seed, 55):
                print(
                    f"> {command}\n{turn.text}",
                    *(action.text for action in turn.actions),
                    sep="\n",
                    file=sys.stderr,
                )
        if len(thinking := [turn for turn in turns if updates(turn, "think")]) >= 200:
            break
    report_slots(thinking)
    judged = [found for turn in turns if (found := updates(turn, "critic").get("judgement"))]
    failed = mean(it["score"] < it["threshold"] for it in judged)
    print(f"{failed:.1%} of {len(judged)} failed at the critic")


def forest() -> None:
    game, lengths = load_game("forest"), []
    for seed in range(100):
        with Playthrough(game, model=None, seed=seed) as run:
            played = [turn for _, turn in wander(run, seed, 1000)]
        lengths += [len(played)] if played[-1].ending else []
    print(
        f"{len(lengths)} of 100 finished within 1,000 commands; median {median(lengths)}, most {max(lengths)}"
    )


def critic() -> None:
    caller = Caller(load_model(DEFAULT_MODEL, print), print)
    threshold = judge.threshold(caller) or 0
    scores: dict[bool, list[float]] = {True: [], False: []}
    for case in cases("critic-test.jsonl"):
        scores[case["plausible"]].append(
            judge.score(judge.answer(caller, case["scene"], case["action"]) or {})
        )
    passed, failed = mean(s >= threshold for s in scores[True]), mean(s < threshold for s in scores[False])
    auc = mean(good > bad for good in scores[True] for bad in scores[False])
    print(f"balanced accuracy {(passed + failed) / 2:.2f} ({passed:.0%} and {failed:.0%}), AUC {auc:.2f}")


def topics() -> None:
    retriever = Retriever(Catalogue(Story(load_game("ferry"))), lambda: default_embeddings(print), print)
    tally = Counter(
        (
            case["same"],
            bool(
                retriever.recall(subject(case["second"]), [subject(case["first"])], Thresholds().similarity)
            ),
        )
        for case in cases("topics-test.jsonl")
    )
    hits, misses, false = tally[True, True], tally[True, False], tally[False, True]
    print(
        f"F1 {2 * hits / (2 * hits + misses + false):.3f} on {tally.total()}: {misses} missed, {false} false"
    )


def growth() -> None:
    """Two runs, one young and one old, take the same commands in turn, so that noise falls on both alike."""
    nouns, chance = [case["first"] for case in cases("topics-dev.jsonl")], Random(0)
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
    {it.__name__: it for it in (gate, thoughts, forest, critic, topics, growth)}[sys.argv[1]]()
