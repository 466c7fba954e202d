"""The pages that a player looks things up in: help, inventory, the avatar, travel and the story so far."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tellwright.console.tui import prose
from tellwright.console.tui.links import Followed, Link, Linked, link, strung, text
from tellwright.console.tui.popups import Popup
from tellwright.console.tui.session import Standing
from tellwright.graphs.results import Sheet
from tellwright.rules.words import capital

PAGES = {"f1": "Help", "f2": "Items", "f3": "You", "f4": "Travel", "f5": "Story"}

_KEYS = {
    "Enter": "send the line; on an empty line, read on",
    "Tab": "complete the line; on an empty line, reach the links",
    "↑ ↓": "earlier commands; among the links, move (← → too)",
    "PgUp PgDn": "read back and on",
    "Esc": "cancel the turn, drop a question, or close what is open",
    "F1 to F5": "these pages",
    "F6 or Ctrl+O": "inspect the turn: nodes, prompts, verdicts and memory",
    "F7 or Ctrl+T": "light or dark",
    "Ctrl+Z Ctrl+R": "undo; retry the turn in new words",
    "Ctrl+N Ctrl+Q": "another game; quit. Every turn is already saved",
}


class Panels(Popup):
    """Gives the command that was chosen, if any."""

    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "leaf(-1)", show=False),
        Binding("right", "leaf(1)", show=False),
        *(Binding(key, f"turn_to('{page}')", show=False) for key, page in PAGES.items()),
    ]

    def __init__(self, page: str, standing: Standing) -> None:
        super().__init__()
        self.page, self._standing = page, standing

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="book") as book:
            book.border_subtitle = "← → pages · Tab links · Esc closes"
            yield Linked(Content(), classes="tabs")
            yield VerticalScroll()

    async def on_mount(self) -> None:
        await self.action_show(self.page)

    def on_followed(self, event: Followed) -> None:
        self.action_close(event.link.command)

    async def action_turn_to(self, page: str) -> None:
        if page == self.page:
            self.action_close()
        else:
            await self.action_show(page)

    async def action_leaf(self, by: int) -> None:
        pages = list(PAGES.values())
        await self.action_show(pages[(pages.index(self.page) + by) % len(pages)])

    async def action_show(self, page: str) -> None:
        self.page = page
        tabs = (
            link(f" {it} ", Link(action=f"show('{it}')"), "$primary bold reverse" if it == page else "$muted")
            for it in PAGES.values()
        )
        self.query_one(".tabs", Linked).show(Content(" ").join(tabs))
        write = {"Help": _help, "Items": _items, "You": _you, "Travel": _travel, "Story": _story}[page]
        body = self.query_one(VerticalScroll)
        async with body.batch():
            await body.remove_children()
            await body.mount_all(write(self._standing))
            body.query_children().first().add_class("first")
        body.focus()
        (body.scroll_end if page == "Story" else body.scroll_home)(animate=False)


def at_a_glance(sheet: Sheet) -> Content:
    """For the margin of a wide screen."""
    skills = {name: level for levels in sheet.skills.values() for name, level in levels.items()}
    groups = {
        "Carrying": [text(capital(item.name)) for item in sheet.items],
        "Companions": [text(capital(name)) for name in sheet.companions],
        "Attributes": _levels(sheet.attributes),
        "Skills": _levels(skills),
    }
    return Content("\n\n").join(
        Content("\n").join((text(title, "$primary bold"), *lines)) for title, lines in groups.items() if lines
    )


def _heading(words: str) -> Static:
    return Static(text(words), classes="heading")


def _levels(levels: Mapping[str, int]) -> list[Content]:
    return [text(f"{level:>2} ", "bold") + text(name) for name, level in levels.items()]


def _help(standing: Standing) -> Iterator[Widget]:
    yield _heading("Keys")
    yield Static(Content("\n").join(text(f"{key:<15}", "$action") + what for key, what in _KEYS.items()))
    yield _heading("Mouse")
    yield Static(
        Content.assemble(
            "Click a ", ("keyword", prose.KEYWORD), " to think about it, then an action to try it."
        )
    )
    yield _heading("Commands")
    yield Static(text(standing.sheet.help))


def _items(standing: Standing) -> Iterator[Widget]:
    if not standing.sheet.items:
        yield Static("You are carrying nothing.", classes="lead")
    for item in standing.sheet.items:
        yield _heading(capital(item.name))
        for line in filter(None, (item.summary, f"Holds: {', '.join(item.holds)}" if item.holds else "")):
            yield Static(text(line), classes="detail")
        if item.verbs:
            uses = strung(link(verb, Link(command=f"{verb} {item.name}"), "$action") for verb in item.verbs)
            yield Linked(text("Can be used to: ", "$muted") + uses, reachable=True, classes="detail")


def _you(standing: Standing) -> Iterator[Widget]:
    sheet = standing.sheet
    yield Static(text(sheet.persona or "You are yourself."), classes="lead")
    groups = {
        "Companions": [text(f"   {capital(name)}") for name in sheet.companions],
        "Attributes": _levels(sheet.attributes),
        **{f"{capital(function)} skills": _levels(levels) for function, levels in sheet.skills.items()},
        "Humors": _levels(sheet.humors),
        "Body": _levels(sheet.body),
    }
    for title, cells in groups.items():
        if cells:
            yield _heading(title)
            yield ItemGrid(
                *map(Static, cells), min_column_width=22, max_column_width=22, stretch_height=False
            )


def _travel(standing: Standing) -> Iterator[Widget]:
    exits, regions = standing.turn.exits, standing.sheet.regions
    if not (exits or regions):
        yield Static("You can't travel from here.", classes="lead")
    if exits:
        yield _heading("Ways out")
    for way in exits:
        yield Linked(
            link(capital(way), Link(command=f"go {way}"), "$action"), reachable=True, classes="detail"
        )
    for title, summary in regions.items():
        yield Linked(
            link(title, Link(command=f"travel {title}"), "$action"), reachable=True, classes="heading"
        )
        yield Static(text(summary), classes="detail")


def _story(standing: Standing) -> Iterator[Widget]:
    """Many turns to a widget, since a long run has thousands of blocks."""
    if not standing.story:
        yield Static("The story has yet to begin.")
    styles = {
        "title": "$primary bold",
        "act": "$primary",
        "scene": "$primary bold",
        "ending": "$primary bold",
    }
    for start in range(0, len(standing.story), 50):
        parts = []
        for entry in standing.story[start : start + 50]:
            parts += [text(f"> {entry.said}", "$muted")] if entry.said else []
            parts += [prose.prose(it).stylize(styles.get(it.kind, "none")) for it in entry.blocks]
        yield Static(Content("\n\n").join(parts), classes="lead")
