"""The commands that make play faster or better written, and the one that measures it."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, json_option, model_option, notify, qdrant_option, say

# Memory is first, before the baseline is loaded beside us.
_MEASURES = ("memory", "turn", "thought", "wait", "exploring", "grammar", "templates", "start")


@click.command()
@click.argument("lessons", type=FILE, nargs=-1)
@click.option("--out", type=FILE, required=True, help="The GGUF file to write. Its adapter goes beside it.")
@click.option("--epochs", type=click.IntRange(1, 100), default=1, show_default=True)
@click.option(
    "--bundled/--no-bundled", default=True, help="Teach the bundled lessons too, or start from their result."
)
def train(lessons: tuple[Path, ...], out: Path, epochs: int, bundled: bool) -> None:
    """Teach the default model the engine's jobs, and the lines in LESSONS."""
    from tellwright.evals.lessons import BUNDLED, STAGES, read_lessons
    from tellwright.inference.files import ADAPTER, BASE_MODEL, write_gguf

    if out.suffix != ".gguf" or out.exists() or not out.parent.is_dir():
        raise click.UsageError("--out must name a new .gguf file in a folder that exists.")
    files = [sorted((BUNDLED / stage).glob("*.jsonl")) for stage in STAGES] if bundled else [[]]
    files[-1] += lessons
    stages = [list(read_lessons(paths)) for paths in files]
    found = [lesson for stage in stages for lesson in stage]
    if refused := [f"{where}: {'; '.join(example.faults)}" for where, example in found if example.faults]:
        raise TellwrightError(
            "\n".join((*refused, "The gate would refuse these lines in play. Mend them first."))
        )
    if not found:
        raise TellwrightError("There are no lessons in those files.")
    try:
        from tellwright.evals import training
    except ImportError as error:
        raise TellwrightError(
            f"Training needs {error.name}. Install the extra: uv sync --extra train"
        ) from None
    adapter = out.with_suffix(".safetensors")
    examples = [[example for _, example in stage] for stage in stages]
    training.train(examples, None if bundled else ADAPTER, epochs, adapter, notify)
    write_gguf(BASE_MODEL, adapter, out, notify)
    say(f"Play with it: tellwright play --model {out}")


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


@click.command("model")
@click.argument("name", required=False)
def model_file(name: str | None) -> None:
    """Fetch a model, by default the default one, and print the path of its GGUF file."""
    from tellwright.inference.files import DEFAULT_MODEL, gguf_file

    say(str(gguf_file(name or DEFAULT_MODEL, notify)))


COMMANDS = (model_file, ingest, bench, train)
