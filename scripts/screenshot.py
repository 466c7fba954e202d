"""Plays a little of a bundled game in the interface, on the default model, and saves docs/screenshot.svg."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path

import click
from textual.pilot import Pilot

from tellwright import Playthrough, TellwrightError, load_game
from tellwright.console.tui.app import Tellwright
from tellwright.console.tui.play import PlayScreen
from tellwright.graphs.results import Turn

TARGET = Path(__file__).parent.parent / "docs" / "screenshot.svg"
SCENE = "The Rookery"
SIZE = (118, 37)
FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"


async def settled(pilot: Pilot[TellwrightError]) -> Turn:
    while not (isinstance(screen := pilot.app.screen, PlayScreen) and screen.standing and not screen.busy):
        if pilot.app.return_value:
            raise click.ClickException(str(pilot.app.return_value))
        await pilot.pause(0.1)
    await pilot.pause(0.5)
    record = screen.standing.record
    if not (record and any(call.text for call in record.calls)):
        raise click.ClickException("The model wrote nothing, so this would be no picture of it.")
    return screen.standing.turn


async def shoot(seed: int) -> str:
    def opener(game: str | None, run: Path | None, notify: Callable[[str], None]) -> Playthrough:
        return Playthrough(load_game("forest"), seed=seed, scene=SCENE, notify=notify)

    app = Tellwright(opener, ("forest", None), "dark")
    async with app.run_test(size=SIZE) as pilot:
        turn = await settled(pilot)
        await pilot.press(*f"think {turn.keywords[0].word}", "enter")
        await settled(pilot)
        return app.export_screenshot(title=f'tellwright play forest --scene "{SCENE}" --seed {seed}')


def self_contained(svg: str) -> str:
    """With the reader's own fonts in place of one from the network."""
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", FONTS).replace("<svg ", '<svg xml:space="preserve" ', 1)
    return "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip())


@click.command(help=__doc__)
@click.option("--seed", default=3, show_default=True)
def main(seed: int) -> None:
    TARGET.write_text(self_contained(asyncio.run(shoot(seed))), "utf-8")


if __name__ == "__main__":
    main()
