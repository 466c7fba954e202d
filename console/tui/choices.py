"""What the player can do next, listed under the story."""

from collections.abc import Container, Iterator

from textual.containers import VerticalScroll

from tellwright.console.tui import prose
from tellwright.console.tui.entries import Deed
from tellwright.console.tui.links import Link, Row, link, strung
from tellwright.graphs.results import Sheet, Turn


class Choices(VerticalScroll, can_focus=False):
    async def offer(self, turn: Turn, sheet: Sheet, listed: Container[Deed]) -> None:
        """`listed` are the actions that stand under their thoughts in the story."""
        async with self.batch():
            await self.remove_children()
            await self.mount_all(_rows(turn, sheet, listed))


def _rows(turn: Turn, sheet: Sheet, listed: Container[Deed]) -> Iterator[Row]:
    if turn.asks:
        for number, choice in enumerate(turn.choices, 1):
            yield Row(str(number), link(choice, Link(command=str(number)), "$action"))
        yield Row("Esc", link("Never mind", Link(action="drop_question"), "$muted"))
        return
    for number, it in enumerate(turn.actions, 1):
        if (it.keyword, it.skill, it.text) not in listed:
            yield Row(f"act {number}", prose.action(number, it))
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
        onward = {
            "Undo the last turn": Link(command="undo"),
            "Another game": Link(action="app.menu"),
            "Quit": Link(action="app.quit"),
        }
        yield Row("", strung(link(words, target, "$action") for words, target in onward.items()))
