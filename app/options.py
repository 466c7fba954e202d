"""What the commands share: their common options, and how they print."""

from pathlib import Path

import click

from tellwright.console.terminal import harmless

FILE = click.Path(path_type=Path)
model_option = click.option(
    "--model", metavar="none|NAME|FILE.gguf", help="A GGUF file or hub reference; none for templates."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def say(text: str) -> None:
    click.echo(harmless(text))


def notify(text: str) -> None:
    click.echo(harmless(text), err=True)
