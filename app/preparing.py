"""The commands that get a model or a game ready before play."""

import click

from tellwright.options import model_option, notify, qdrant_option, say


@click.command("model")
@click.argument("name", required=False)
def model_file(name: str | None) -> None:
    """Fetch a model, by default the default one, and print the path of its GGUF file."""
    from tellwright.inference.files import DEFAULT_MODEL, gguf_file

    say(str(gguf_file(name or DEFAULT_MODEL, notify)))


@click.command()
@click.argument("game")
@model_option
@qdrant_option
@click.option(
    "--lines", type=click.IntRange(0, 1000), default=0, help="Write this many lines for each scene."
)
def ingest(game: str, model: str | None, qdrant: str | None, lines: int) -> None:
    """Prepare a game's index and, with --lines, narration that play can use at once."""
    from tellwright.content.loader import load_game
    from tellwright.graphs.preparing import prepare_index, prepare_lines
    from tellwright.inference.files import DEFAULT_MODEL
    from tellwright.inference.local import load_model

    if lines and model == "none":
        raise click.UsageError("--lines needs a model.")
    loaded = load_game(game)
    say(f"Indexed {prepare_index(loaded, qdrant, notify)} chunks.")
    if lines:
        say(f"Kept {prepare_lines(loaded, load_model(model or DEFAULT_MODEL, notify), lines, notify)} lines.")


COMMANDS = (model_file, ingest)
