"""What the player can do next, listed under the story."""

from collections.abc import Iterator

from textual.containers import VerticalScroll

from tellwright.console.tui import prose
from tellwright.console.tui.links import Link, Row, link, strung, text
from tellwright.graphs.results import Sheet, Turn


class Choices(VerticalScroll, can_focus=False):
    async def offer(self, turn: Turn, sheet: Sheet) -> None:
        async with self.batch():
            await self.remove_children()
            await self.mount_all(_rows(turn, sheet))


def _rows(turn: Turn, sheet: Sheet) -> Iterator[Row]:
    if turn.asks:
        for number, choice in enumerate(turn.choices, 1):
            yield Row(str(number), link(choice, Link(command=str(number)), "$action"))
        yield Row("Esc", link("Never mind", Link(command="never mind"), "$muted"))
        return
    for number, option in enumerate(turn.options, 1):
        yield Row(str(number), prose.option(number, option))
    if turn.keywords:
        words = [link(it.word, prose.thinking_about(it), prose.KEYWORD) for it in turn.keywords]
        more = link("look for more", Link(command="look"), "$action")
        yield Row("think", strung((*words, more)))
    if turn.exits:
        yield Row("go", strung(link(way, Link(command=f"go {way}"), "$action") for way in turn.exits))
    if sheet.regions:
        places = (
            link(title, Link(command=f"travel {title}", tip=summary), "$action")
            for title, summary in sheet.regions.items()
        )
        yield Row("travel", strung(places))
    if turn.ended:
        endings = {"Undo the last turn": "undo", "Another game": "menu", "Quit": "quit"}
        yield Row("", strung(link(text(it, "$action"), Link(command=to)) for it, to in endings.items()))
