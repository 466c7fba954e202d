"""The command line. Each command imports what it needs, so that `--help` and `check` start at once."""

import io
import json
import logging
import os
import sys
from importlib.resources import files
from pathlib import Path
from typing import Literal

import click

from tellwright import runs
from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, json_option, model_option, notify, say


def main() -> None:
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")
    if file := os.environ.get("TELLWRIGHT_LOG"):
        logging.getLogger("tellwright").addHandler(logging.FileHandler(file, encoding="utf-8", delay=True))
        logging.getLogger("tellwright").setLevel(logging.DEBUG)
    try:
        cli()
    except TellwrightError as error:
        notify(str(error))
        sys.exit(1)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tellwright")
def cli() -> None:
    """Play, write and inspect text games. GAME is a path or a bundled game's name: tower, ferry or forest."""


@cli.command()
@click.argument("game", required=False)
@click.option("--plain", is_flag=True, help="Plain text with numbered choices.")
@json_option
@model_option
@click.option("--seed", type=int, help="Decides every roll and draw of a new run.")
@click.option("--run", type=FILE, help="The run file, resumed if it exists.")
@click.option("--step", is_flag=True, help="Pause after each node of a turn.")
@click.option("--resume", is_flag=True, help="Resume the latest run in your data folder.")
@click.option("--narration", type=click.Choice(["framed", "woven"]), help="woven suits larger models.")
@click.option("--verbosity", type=click.Choice(["brief", "full"]), help="brief narrates less.")
def play(
    game: str | None,
    plain: bool,
    as_json: bool,
    model: str | None,
    seed: int | None,
    run: Path | None,
    resume: bool,
    step: bool,
    narration: Literal["framed", "woven"] | None,
    verbosity: Literal["brief", "full"] | None,
) -> None:
    """Play a game, by default tower."""
    from tellwright.content.loader import DEFAULT_GAME, read_game
    from tellwright.stores.runfile import new_run_path

    for clash, flags in (
        ((plain or step) and as_json, "--plain or --step, or --json"),
        (run and resume, "--run or --resume"),
    ):
        if clash:
            raise click.UsageError(f"Give {flags}, not both.")
    run = runs.latest_run() if resume else run
    loaded, faults = read_game(game or DEFAULT_GAME) if game or not run else (None, [])
    for fault in faults:
        if fault.severity == "unwritten":
            notify(f"{fault.file}:{fault.line}: warning: {fault.message}")

    from tellwright.console.drivers import play_json, play_plain
    from tellwright.graphs.playthrough import Playthrough
    from tellwright.inference.files import DEFAULT_MODEL

    path = run or new_run_path(loaded.title if loaded else "")
    with Playthrough(
        loaded, model=model or DEFAULT_MODEL, seed=seed, run=path, narration=narration, verbosity=verbosity,
        notify=notify,
    ) as playthrough:  # fmt: skip
        if as_json:
            play_json(playthrough)
        else:
            play_plain(playthrough, stepping=step)
    if not run:
        notify(f"Saved to {path}. To go on: tellwright play --resume")


@cli.command()
@click.argument("game")
def check(game: str) -> None:
    """Report every fault in a game, each with its line."""
    from tellwright.content.loader import read_game

    loaded, faults = read_game(game)
    for fault in faults:
        notify(str(fault))
    if any(fault.severity != "warning" for fault in faults):
        sys.exit(1)
    scenes = sum(len(act.scenes) for act in loaded.acts)
    say(f"{loaded.title}: no errors. Acts: {len(loaded.acts)}, scenes: {scenes}, warnings: {len(faults)}.")


@cli.command()
@click.argument("file", type=FILE, default="game.toml")
def new(file: Path) -> None:
    """Write a starter game to FILE, by default game.toml. A name without .toml is taken as a folder."""
    file = file if file.suffix == ".toml" else file / "game.toml"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as written:
            written.write((files("tellwright.content") / "data" / "starter.toml").read_bytes())
    except OSError as error:
        raise TellwrightError(f"Cannot write {file}: {error.strerror}") from None
    say(f"Wrote {file}. Play it with: tellwright play {file}")


@cli.command()
@click.argument("game")
@click.argument("scene", required=False)
@model_option
@click.option("--seed", type=int, default=0)
@click.option("--lines", type=click.IntRange(1, 1000), default=10, show_default=True)
def sample(game: str, scene: str | None, model: str | None, seed: int, lines: int) -> None:
    """Show lines that the model would write for a scene, with the gate's verdicts."""
    from tellwright.content.loader import load_game
    from tellwright.graphs import sampling
    from tellwright.inference.files import DEFAULT_MODEL
    from tellwright.inference.local import load_model

    if model == "none":
        raise click.UsageError("sample shows what a model writes, so it needs one.")
    view = sampling.standing_in(load_game(game), scene, seed)
    for verdict in sampling.sample(view, load_model(model or DEFAULT_MODEL, notify), seed, lines, notify):
        say(
            f"rejected  {verdict.text}  ({'; '.join(verdict.faults)})"
            if verdict.faults
            else f"passed    {verdict.text}"
        )


@cli.command()
@click.argument("game")
def chunks(game: str) -> None:
    """Print a game's chunks, one JSON object each."""
    from tellwright.content.chunks import Catalogue
    from tellwright.content.loader import load_game
    from tellwright.content.story import Story

    for chunk in Catalogue(Story(load_game(game))).by_id.values():
        click.echo(json.dumps(chunk.model_dump()))


@cli.command()
@click.argument("game")
@click.argument("query")
@json_option
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True)
def search(game: str, query: str, as_json: bool, limit: int) -> None:
    """Search all of a game's chunks by meaning, best first."""
    from tellwright.content.chunks import Catalogue
    from tellwright.content.loader import load_game
    from tellwright.content.story import Story
    from tellwright.inference.embeddings import default_embeddings
    from tellwright.rules.commands import tidy
    from tellwright.stores.index import Index

    if not tidy(query):
        raise click.UsageError("The query is empty.")
    found = Catalogue(Story(load_game(game))).by_id
    among = {name: chunk.content for name, chunk in found.items()}
    for name, score in Index(default_embeddings(notify)).nearest(tidy(query), among, limit):
        if as_json:
            click.echo(json.dumps({"score": score, **found[name].model_dump()}))
        else:
            say(f"{score:.3f}  {name}  {' '.join(among[name].split())}")


for command in (runs.runs, runs.trace, runs.replay, runs.fork, runs.export, runs.graph):
    cli.add_command(command)
