"""Measures the run file's figures in docs/figures.md.

Usage: uv run python scripts/measure_runs.py replays|kills|size
"""

import os
import signal
import sys
import time
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tellwright import Playthrough, load_game
from tellwright.content.loader import bundled_games
from tellwright.evals.bots import wander
from tellwright.graphs.replay import first_difference
from tellwright.inference.files import DEFAULT_MODEL
from tellwright.inference.local import load_model
from tellwright.stores.runfile import read_run

LOOP = ("go inn", "ask Garlick about the clock", "look", "go square")


def replays(folder: Path) -> None:
    model, games = load_model(DEFAULT_MODEL, print), [load_game(name) for name in bundled_games()]
    for seed in range(100):
        real = seed < 10
        with Playthrough(
            games[seed % 3], model=model if real else None, seed=seed, run=folder / str(seed)
        ) as run:
            for _ in wander(run, seed, 5 if real else 25):
                pass
    turns = differing = 0
    for seed in range(100):
        with read_run(folder / str(seed)) as log:
            turns, differing = turns + len(log), differing + bool(first_difference(log))
    print(f"100 runs, {turns} turns: {differing} runs differ")


def kills(folder: Path) -> None:
    """Each player is a fork that reports a turn through a pipe once it has it, as a console would show it."""
    game, chance, lost, shown = load_game("tower"), Random(0), 0, 0
    with Playthrough(game, model=None) as run:  # So that each fork has everything imported.
        run.begin()
    for kill in range(200):
        path, (reading, writing) = folder / str(kill // 10), os.pipe()
        if not (player := os.fork()):
            run = Playthrough(game, model=None, seed=1, run=path)
            run.send("go town")
            for command in cycle(LOOP):
                os.write(writing, b"%d\n" % run.send(command).turn)
        os.close(writing)
        with os.fdopen(reading) as seen:
            turns = [seen.readline()]
            time.sleep(chance.uniform(0, 0.1))
            os.kill(player, signal.SIGKILL)
            os.waitpid(player, 0)
            turns += seen
        with Playthrough(model=None, run=path) as run:
            lost, shown = lost + (run.begin().turn < int(turns[-1])), shown + len(turns)
    print(f"200 kills, {shown} turns shown: {lost} kills lost one")


def size(folder: Path) -> None:
    path, sizes = folder / "run", {}
    with Playthrough(load_game("tower"), model=None, seed=1, run=path) as run:
        turn, commands = run.send("go town"), cycle(LOOP)
        while turn.turn < 5000:
            turn = run.send(next(commands))
            sizes[turn.turn] = path.stat().st_size
    start = time.perf_counter()
    with Playthrough(model=None, run=path) as run:
        print(f"resumed at turn {run.begin().turn} in {time.perf_counter() - start:.1f} s")
    short, long = sizes[500] / 1e6, sizes[5000] / 1e6
    print(f"{short:.1f} MB at turn 500 and {long:.1f} MB at 5,000: {long / short:.1f} times")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        {it.__name__: it for it in (replays, kills, size)}[sys.argv[1]](Path(scratch))
