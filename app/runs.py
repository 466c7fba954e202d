"""The commands that look into run files."""

import json
from datetime import datetime
from pathlib import Path

import click

from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, json_option, notify, say


@click.command()
@click.argument("run", type=FILE, required=False)
@click.option("--turn", type=int, help="Show this turn node by node.")
@json_option
@click.option("--html", is_flag=True, help="Print a page that steps through the graph.")
def trace(run: Path | None, turn: int | None, as_json: bool, html: bool) -> None:
    """List a run's turns, or show how one came about. The latest run by default."""
    from tellwright.console.trace import detail, summary
    from tellwright.stores.runfile import read_run

    with read_run(run or latest_run()) as log:
        first = log.turn_at(turn or 0)
        turns = log.history() if turn is None else iter([first])
        if html:
            from tellwright.console.page import page

            click.echo(page(log.title, [*turns]))
        for played in turns:
            if as_json:
                click.echo(json.dumps({"turn": played.memory.tick, **played.model_dump(mode="json")}))
            else:
                say(summary(played) if turn is None else detail(played))


@click.command()
@click.argument("run", type=FILE)
@click.option("--game", help="Replay with this game, to see what an edit changes.")
@click.option("--model", metavar="none|NAME|FILE.gguf|URL", help="Retell it with this model.")
def replay(run: Path, game: str | None, model: str | None) -> None:
    """Play a run again with no model, and show the first difference. With --model, retell it."""
    from tellwright.console.transcript import side_by_side
    from tellwright.content.loader import load_game
    from tellwright.graphs.replay import first_difference, retold
    from tellwright.inference.local import load_model
    from tellwright.stores.runfile import read_run

    if game and model:
        raise click.UsageError("Give --game or --model, not both.")
    with read_run(run) as log:
        if model:
            for played, blocks in retold(log, None if model == "none" else load_model(model, notify), notify):
                say(side_by_side(played, blocks))
        elif found := first_difference(log, load_game(game) if game else None):
            command = found.turn.command or "the opening"
            turn = found.turn.memory.tick
            say(f"Differs at turn {turn} ({command}), node {found.node}, field {found.field}")
            say(f"  recorded: {json.dumps(found.recorded, ensure_ascii=False)}")
            say(f"  now:      {json.dumps(found.now, ensure_ascii=False)}")
            raise SystemExit(1)
        else:
            say(f"No difference in {len(log)} turns.")


@click.command()
@click.argument("run", type=FILE)
@click.argument("new", type=FILE)
@click.option("--turn", type=int, required=True, help="The last turn to keep.")
def fork(run: Path, new: Path, turn: int) -> None:
    """Copy a run to the file NEW, to go on differently from one of its turns."""
    from tellwright.stores.runfile import fork_run

    fork_run(run, new, turn)
    say(f"Go on from turn {turn} with: tellwright play --run {new}")


@click.command()
@click.argument("run", type=FILE, required=False)
def export(run: Path | None) -> None:
    """Print a run's story as Markdown. The latest run by default."""
    from tellwright.console.transcript import markdown
    from tellwright.stores.runfile import read_run

    with read_run(run or latest_run()) as log:
        for paragraph in markdown(log.history()):
            say(f"{paragraph}\n")


@click.command()
def graph() -> None:
    """Print the compiled turn graph as Mermaid."""
    from tellwright.graphs.turn import compiled

    click.echo(compiled().get_graph().draw_mermaid())


@click.command()
def runs() -> None:
    """List the runs in your data folder, the latest first. Resume one with play --run FILE."""
    from tellwright.stores.runfile import read_run, runs_folder, saved_runs

    for path in saved_runs():
        try:
            with read_run(path) as log:
                if log.head is not None:
                    last, when = log.turn(log.head), datetime.fromtimestamp(path.stat().st_mtime)
                    where = "ended" if last.world.ended else last.world.scene
                    say(f"{when:%Y-%m-%d %H:%M}  {log.title}, turn {last.memory.tick}, {where}  {path}")
        except TellwrightError as error:
            notify(str(error))
    if not saved_runs():
        notify(f"There are no runs in {runs_folder()} yet.")


def latest_run() -> Path:
    from tellwright.stores.runfile import runs_folder, saved_runs

    for path in saved_runs():
        return path
    raise TellwrightError(f"There are no runs in {runs_folder()} yet.")


COMMANDS = (runs, trace, replay, fork, export, graph)
