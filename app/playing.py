"""The command that plays a game."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tellwright import runs
from tellwright.options import FILE, json_option, model_option, notify, qdrant_option
from tellwright.settings import setting

if TYPE_CHECKING:
    from tellwright.graphs.playthrough import Playthrough


@click.command()
@click.argument("game", required=False)
@click.option("--plain", is_flag=True, help="Plain text with numbered choices.")
@json_option
@model_option
@qdrant_option
@click.option("--seed", type=int, help="Decides every roll and draw of a new run.")
@click.option("--run", type=FILE, help="The run file, resumed if it exists.")
@click.option("--step", is_flag=True, help="Pause after each node of a turn.")
@click.option("--resume", is_flag=True, help="Resume the latest run in your data folder.")
@click.option("--scene", metavar="TITLE", help="Start a new run in this scene.")
@click.option("--watch", is_flag=True, help="Reload the game's file when it is saved.")
@click.option(
    "--narration",
    type=click.Choice(["framed", "woven"]),
    default=setting("narration"),
    help="woven suits larger models.",
)
@click.option(
    "--verbosity", type=click.Choice(["brief", "full"]), default=setting("verbosity"), help="brief says less."
)
@click.option(
    "--theme", type=click.Choice(["dark", "light"]), default=setting("theme"), help="The interface's colours."
)
def play(
    game: str | None,
    plain: bool,
    as_json: bool,
    model: str | None,
    run: Path | None,
    resume: bool,
    step: bool,
    watch: bool,
    theme: str | None,
    **passed_on: Any,
) -> None:
    """Play a game. With none named, a terminal offers a choice, and --plain or a pipe plays tower."""
    for clash, flags in (
        ((plain or step) and as_json, "--plain or --step, or --json"),
        (run and resume, "--run or --resume"),
    ):
        if clash:
            raise click.UsageError(f"Give {flags}, not both.")
    if watch and not (game and Path(game).exists()):
        raise click.UsageError("--watch needs the path of a game's file.")
    run = runs.latest_run() if resume else run
    played: list[tuple[Path, bool]] = []  # Each run, and whether it is new.

    def opener(game: str | None, run: Path | None, notify: Callable[[str], None]) -> "Playthrough":
        from tellwright.content.loader import DEFAULT_GAME, read_game
        from tellwright.stores.runfile import new_run_path

        loaded, faults = read_game(game or DEFAULT_GAME) if game or not run else (None, [])
        for fault in faults:
            if fault.severity == "unwritten":
                notify(f"{fault.file}:{fault.line}: warning: {fault.message}")

        from tellwright.graphs.playthrough import Playthrough
        from tellwright.inference.files import DEFAULT_MODEL

        path = run or new_run_path(loaded.title if loaded else "")
        watched = game if watch else None
        opened = Playthrough(
            loaded, model=model or DEFAULT_MODEL, run=path, watch=watched, notify=notify, **passed_on
        )
        passed_on["scene"] = None  # It was meant for this game, not for one that is opened after it.
        played.append((path, run is None))
        return opened

    if sys.stdin.isatty() and sys.stdout.isatty() and not (plain or step or as_json):
        from tellwright.console.tui.app import play_tui

        play_tui(opener, (game, run) if game or run or passed_on["scene"] else None, theme)
    else:
        with opener(game, run, notify) as playthrough:
            from tellwright.console.drivers import play_json, play_plain

            if as_json:
                play_json(playthrough)
            else:
                play_plain(playthrough, stepping=step)
    for path, is_new in played[-1:]:
        if is_new:
            notify(f"Saved to {path}. To go on: tellwright play --resume")
