"""The scrolling narration."""

from collections.abc import Sequence

from textual.containers import VerticalGroup, VerticalScroll
from textual.widgets import Static

from tellwright.console.tui import prose
from tellwright.console.tui.entries import Entry
from tellwright.console.tui.links import Linked, Row, text
from tellwright.graphs.results import ActionShown, Turn
from tellwright.rules.blocks import Block


class Paragraph(Linked):
    def __init__(self, block: Block) -> None:
        super().__init__(prose.prose(block), classes=block.kind)
        self.block = block

    def on_mount(self) -> None:
        family = self.parent.children if self.parent else [self]
        at = family.index(self)
        self.set_class(at > 0 and family[at - 1].has_class("scene"), "under-heading")


class Passage(VerticalGroup):
    """A command and its answer. It has an `entry` once it is part of the story."""

    def __init__(self, said: str | None, blocks: Sequence[Block] = (), entry: Entry | None = None) -> None:
        self._echo = Static(text(f"> {said or ''}"), classes="said")
        super().__init__(*([self._echo] if said else []), *map(Paragraph, blocks))
        self.entry = entry
        self._actions: list[tuple[int, ActionShown]] = []

    async def settle(self, entry: Entry) -> None:
        self.entry = entry
        self._echo.update(text(f"> {entry.said or ''}"))
        await self.mount_all(map(Paragraph, entry.blocks[len(self.query(Paragraph)) :]))

    async def offer(self, turn: Turn) -> None:
        """Link its keywords, and list those of its actions that are still open."""
        for paragraph in self.query(Paragraph):
            if paragraph.block.skill:
                paragraph.show(prose.prose(paragraph.block, turn.keywords))
        proposed = self.entry.proposed if self.entry else frozenset()
        actions = [
            (n, it) for n, it in enumerate(turn.actions, 1) if (it.keyword, it.skill, it.text) in proposed
        ]
        if actions != self._actions:
            self._actions = actions
            async with self.batch():
                await self.remove_children(Row)
                await self.mount_all(Row(f"act {n}", prose.action(n, it)) for n, it in actions)


class StoryView(VerticalScroll, can_focus=False):
    """It follows new text, but not past the start of the latest passage, nor while the player reads back."""

    reading_back = False

    @property
    def passages(self) -> list[Passage]:
        return list(self.query_children(Passage))

    @property
    def has_more(self) -> bool:
        return self.scroll_target_y < self.max_scroll_y

    async def begin(self, said: str | None) -> Passage:
        self.reading_back = False
        await self.mount(passage := Passage(said))
        return passage

    def clear_before(self, passage: Passage) -> None:
        """What is cleared is only hidden, since the turn may yet be cancelled."""
        if not self.reading_back:
            for earlier in self.passages[: self.passages.index(passage)]:
                earlier.display = False
            self._start_over()

    def restore(self) -> None:
        for passage in self.passages:
            passage.display = True

    async def retell(self, entries: Sequence[Entry]) -> None:
        async with self.batch():
            await self.remove_children()
            await self.mount_all(Passage(it.said, it.blocks, it) for it in entries)
        self._start_over()

    async def keep_to(self, entries: Sequence[Entry]) -> None:
        """Drop whatever comes before the first of these turns."""
        ids = [passage.entry and passage.entry.id for passage in self.passages]
        if entries and entries[0].id in ids and (start := ids.index(entries[0].id)) and not self.reading_back:
            self.clear_before(self.passages[start])
            await self.remove_children(self.passages[:start])

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.reading_back = new_value < self.max_scroll_y and (new_value < old_value or self.reading_back)
        self._say_if_more()

    def watch_virtual_size(self) -> None:
        self.call_after_refresh(self._follow)

    def on_resize(self) -> None:
        self.call_after_refresh(self._follow)

    def _start_over(self) -> None:
        self.scroll_home(animate=False, immediate=True)
        self.reading_back = False
        self.call_after_refresh(self._follow)

    def _follow(self) -> None:
        if self.children and not self.reading_back:
            top = min(self.children[-1].virtual_region.y, self.max_scroll_y)
            if top > self.scroll_target_y:
                self.scroll_to(y=top, animate=False, immediate=True)
        self._say_if_more()

    def _say_if_more(self) -> None:
        self.border_subtitle = "▼ more: Enter or PgDn" if self.has_more else ""
