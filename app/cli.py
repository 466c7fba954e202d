"""The command line. Each command imports what it needs, so that `--help` and `check` start at once."""

import io
import logging
import os
import sys

import click

from tellwright import authoring, evaluating, playing, preparing, runs, teaching, timing
from tellwright.content.errors import TellwrightError
from tellwright.options import notify


def main() -> None:
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")
    try:
        if file := os.environ.get("TELLWRIGHT_LOG"):
            _log_to(file)
        cli()
    except TellwrightError as error:
        notify(str(error))
        sys.exit(1)


def _log_to(file: str) -> None:
    try:
        logging.getLogger("tellwright").addHandler(logging.FileHandler(file, encoding="utf-8"))
    except OSError as error:
        raise TellwrightError(f"TELLWRIGHT_LOG: cannot write {file}: {error.strerror}") from None
    logging.getLogger("tellwright").setLevel(logging.DEBUG)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tellwright")
def cli() -> None:
    """Play, write and inspect text games. GAME is a path or a bundled game's name: tower, ferry or forest."""


for command in (*authoring.COMMANDS, *runs.COMMANDS, *preparing.COMMANDS):
    cli.add_command(command)
for command in (playing.play, evaluating.evaluate, timing.bench, teaching.train):
    cli.add_command(command)
