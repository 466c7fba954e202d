"""The commands for writing a game."""

import gc
import json
import sys
from importlib.resources import files
from pathlib import Path

import click

from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, json_option, model_option, notify, say


@click.command()
@click.argument("game")
@click.option("--strict", is_flag=True, help="Fail on any warning, or if the search proves nothing.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    help="States that each pass of the search may visit: 30,000 and 100 a scene by default. 0 skips it.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
def check(game: str, strict: bool, limit: int | None, as_json: bool) -> None:
    """Report every fault in a game, each with its line, and search its states for more."""
    from tellwright.evals.proof.report import check_game

    if strict and limit == 0:
        raise click.UsageError("--strict asks for a proof, and --limit 0 skips the search for one.")
    usual = gc.get_threshold()
    gc.set_threshold(100_000)  # The search keeps what it makes, so frequent sweeps only slow a large game.
    try:
        report = check_game(game, limit, strict=strict)
    finally:
        gc.set_threshold(*usual)
    if as_json:
        click.echo(json.dumps(report.as_json()))
    else:
        for line in report.problems():
            notify(line)
        for line in report.summary():
            say(line)
    if not report.passed:
        sys.exit(1)


@click.command()
@click.argument("game")
@click.option("--runs", type=click.IntRange(1), default=10, show_default=True)
@click.option("--turns", type=click.IntRange(1), default=500, show_default=True, help="The most in a run.")
@click.option("--seed", type=int, default=0, help="The first run's seed. Each run takes the next.")
@click.option("--save", type=FILE, metavar="FOLDER", help="Keep each run's file here.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
def playtest(game: str, runs: int, turns: int, seed: int, save: Path | None, as_json: bool) -> None:
    """Let seeded bots play a game with templates, and report what they saw and missed."""
    from tellwright.content.loader import load_game

    loaded = load_game(game)

    from tellwright.evals.playtest import playtest as play

    coverage = play(loaded, range(seed, seed + runs), turns, save, notify)
    if as_json:
        click.echo(coverage.model_dump_json(ensure_ascii=True))
    else:
        say(coverage.text())


@click.command("map")
@click.argument("game")
@click.option(
    "--format", "kind", type=click.Choice(["mermaid", "dot", "text"]), default="mermaid", show_default=True
)
def draw(game: str, kind: str) -> None:
    """Draw a game's scenes and the ways between them."""
    from tellwright.content.loader import load_game
    from tellwright.evals.storymap import DRAWINGS, story_map

    say(DRAWINGS[kind](story_map(load_game(game))))


@click.command()
def schema() -> None:
    """Print the game format as JSON Schema, for editors."""
    from tellwright.content.editors import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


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


@click.command()
def skills() -> None:
    """List the bundled skills, each with its functions."""
    from tellwright.content.bank import skill_bank

    for skill in sorted(skill_bank(), key=lambda skill: (skill.functions, skill.title)):
        say(f"{skill.title} ({', '.join(skill.functions)}): {skill.summary}")


COMMANDS = (check, playtest, draw, schema, new, skills, sample, chunks, search)
