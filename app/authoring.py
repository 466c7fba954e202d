"""The commands for writing a game."""

import json
import sys
from importlib.resources import files
from pathlib import Path

import click

from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, json_option, model_option, notify, say


@click.command()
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


@click.command()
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


@click.command()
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


@click.command()
@click.argument("game")
def chunks(game: str) -> None:
    """Print a game's chunks, one JSON object each."""
    from tellwright.content.chunks import Catalogue
    from tellwright.content.loader import load_game
    from tellwright.content.story import Story

    for chunk in Catalogue(Story(load_game(game))).by_id.values():
        click.echo(json.dumps(chunk.model_dump()))


@click.command()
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
    among = {name: chunk.indexed for name, chunk in found.items()}
    for name, score in Index(default_embeddings(notify)).nearest(tidy(query), among, limit):
        if as_json:
            click.echo(json.dumps({"score": score, **found[name].model_dump()}))
        else:
            say(f"{score:.3f}  {name}  {' '.join(found[name].content.split())}")


COMMANDS = (check, new, sample, chunks, search)
