"""The command that teaches the default model."""

from pathlib import Path

import click

from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, notify, say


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
    if (adapter := out.with_suffix(".safetensors")).exists():
        raise click.UsageError(f"The adapter would overwrite {adapter}. Give --out another name.")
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
    examples = [[example for _, example in stage] for stage in stages]
    training.train(examples, None if bundled else ADAPTER, epochs, adapter, notify)
    write_gguf(BASE_MODEL, adapter, out, notify)
    say(f"Play with it: tellwright play --model {out}")
