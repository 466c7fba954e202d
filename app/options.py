"""What the commands share: their common options, and how they print."""

from pathlib import Path

import click

from tellwright.console.terminal import harmless
from tellwright.settings import setting

FILE = click.Path(path_type=Path)
model_option = click.option(
    "--model",
    metavar="none|NAME|FILE.gguf|URL",
    default=setting("model"),
    help="A GGUF file, a hub reference or a llama.cpp server; none for templates.",
)
qdrant_option = click.option(
    "--qdrant", metavar="URL", default=setting("qdrant"), help="Keep the index in this Qdrant server."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def say(text: str) -> None:
    click.echo(harmless(text))


def notify(text: str) -> None:
    click.echo(harmless(text), err=True)
