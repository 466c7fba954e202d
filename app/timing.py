"""The command that runs the benchmark."""

import json
import os
from tempfile import TemporaryDirectory

import click

from tellwright.options import json_option, model_option, notify, say

# Memory is first, before the baseline is loaded beside us.
_MEASURES = ("memory", "turn", "thought", "wait", "exploring", "grammar", "templates", "start")


@click.command()
@click.argument("measures", nargs=-1, type=click.Choice(_MEASURES))
@model_option
@json_option
@click.option("--turns", type=click.IntRange(1), default=40, show_default=True, help="For each measure.")
@click.option(
    "--reading", type=click.FloatRange(0, 600), default=5, show_default=True, help="Seconds a turn."
)
@click.option(
    "--long", type=click.IntRange(100), default=2000, show_default=True, help="Turns of a long run."
)
def bench(
    measures: tuple[str, ...], model: str | None, as_json: bool, turns: int, reading: float, long: int
) -> None:
    """Time turns beside a plain LangChain baseline, on the same model file and threads."""
    from tellwright.evals.benchmark import Bench
    from tellwright.inference.files import DEFAULT_MODEL
    from tellwright.inference.server import is_url

    if model and (model == "none" or is_url(model)):
        raise click.UsageError("bench needs a model file or hub reference, which the baseline loads too.")
    measuring = Bench(model or DEFAULT_MODEL, turns, reading, long, notify)
    with TemporaryDirectory() as empty:
        os.environ["TELLWRIGHT_DATA_DIR"] = empty  # So that no line from `ingest` is found.
        for name in (name for name in _MEASURES if name in measures or not measures):
            figures = {key: round(value, 3) for key, value in getattr(measuring, name)().items()}
            rows = (f"  {key.replace('_', ' ')}: {value:g}" for key, value in figures.items())
            say(json.dumps({"measure": name, **figures}) if as_json else "\n".join((name, *rows)))
