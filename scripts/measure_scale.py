"""Measures how `check` and `play` grow from a game of 200 scenes to one of 2,000.

Usage: uv run python scripts/measure_scale.py [SCENES ...]

Each figure is from a fresh process: user and system CPU time, and peak resident memory. The figures for a
game of 10 scenes are the fixed cost of starting up.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

TELLWRIGHT = str(Path(sys.executable).with_name("tellwright"))

HEAD = """title = "The Long House"
summary = "Room after room."
endings = [{ title = "Out", text = "Daylight." }]

[player_persona]
summary = "You are a surveyor."
attributes = [{ name = "WITS", keywords = ["wits"], value = 5 }]
skills = [{ name = "Climbing", level = 8 }]

[[acts]]
title = "The House"
summary = "The player crosses the house."
"""


def wing(first: int, last: bool) -> str:
    """Ten rooms with ways back, a lever that opens a shortcut, a roll, a key, a locked door and a porter."""
    rooms = [f"Room {first + step}" for step in range(11)]
    onward = '{ ending = "Out" }' if last else f'{{ go = "{rooms[10]}" }}'
    lever = f'[{{ flag = "lever {first}" }}]'
    extras = {
        1: f'{{ text = "Pull the lever", once = true, outcome = "Clunk.", effects = {lever} }}',
        2: f'{{ text = "Take the shortcut", requires = {lever}, transition = "{rooms[4]}" }}',
        5: '{ text = "Climb", skill_check = { stat = "Climbing", difficulty = 2 }, on_success = "Up.", '
        f'on_fail = "Down.", success_effects = [{{ go = "{rooms[7]}" }}] }}',
    }
    text = f"""
[[acts.things]]
title = "key {first}"
summary = "A small key."
portable = true

[[acts.things]]
title = "door {first}"
summary = "A stout door."
state = "locked"
key = "key {first}"

[[acts.characters]]
title = "Porter {first}"
summary = "A porter."
inventory = []
attributes = []
topics = [{{ title = "the door", text = "'The key is about.'" }}]
"""
    for step, title in enumerate(rooms[:10]):
        go = f'{{ go = "{rooms[step + 1]}" }}'
        needs = f'requires = [{{ thing = "door {first}", is = "open" }}], ' if step == 8 else ""
        options = [f'{{ text = "Walk on", {needs}effects = [{onward if step == 9 else go}] }}']
        options += [f'{{ text = "Walk back", transition = "{rooms[step - 1]}" }}'] if 0 < step < 9 else []
        options += [extras[step]] if step in extras else []
        things = {7: [f"key {first}"], 8: [f"door {first}"]}.get(step, [])
        text += f"""
[[acts.scenes]]
title = "{title}"
summary = "A bare room, number {first + step}."
narrative = "The number {first + step} is painted on the wall."
traits = ["peeling paint", "a smell of dust"]
things_present = {json.dumps(things)}
characters_present = {json.dumps([f"Porter {first}"] if step == 3 else [])}
options = [{", ".join(options)}]
"""
    return text


def generated(scenes: int) -> str:
    return HEAD + "".join(wing(first, first + 10 >= scenes) for first in range(0, scenes, 10))


def cost(*arguments: object, typed: str = "") -> tuple[float, float, str]:
    """CPU seconds, peak MB and the output."""
    with TemporaryFile("w+") as stdin:
        stdin.write(typed)
        stdin.seek(0)
        process = subprocess.Popen(
            [TELLWRIGHT, *map(str, arguments)], stdin=stdin, stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL, text=True,
        )  # fmt: skip
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tellwright {arguments[0]} failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, peak, output


def main(sizes: list[int]) -> None:
    for scenes in sizes:
        with TemporaryDirectory() as folder:
            game, run = Path(folder, "game.toml"), Path(folder, "run.jsonl")
            game.write_text(generated(scenes))
            seconds, peak, output = cost("check", game, "--strict", "--json")
            search = json.loads(output)["search"]
            print(f"{scenes} scenes, check: {seconds:.1f} s, {peak:.0f} MB", flush=True)
            [walk] = search["walkthroughs"]
            typed = "".join(f"{command}\n" for command in walk["commands"])
            seconds, peak, output = cost(
                "play", game, "--json", "--model", "none", "--seed", walk["seed"], "--run", run, typed=typed
            )
            turns, size = json.loads(output.splitlines()[-1])["turn"], run.stat().st_size / 1e6
            print(f"{scenes} scenes, {turns} turns: {seconds:.1f} s, {peak:.0f} MB, a file of {size:.0f} MB")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10, 200, 2000])
