"""The command that plays a game."""

from pathlib import Path
from typing import Literal

import click

from tellwright import runs
from tellwright.options import FILE, json_option, model_option, notify


@click.command()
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
