"""Text with parts that can be hovered over, clicked, or reached with the keyboard."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.geometry import Offset
from textual.message import Message
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from tellwright.console.terminal import harmless


def text(words: str, style: str = "") -> Content:
    """The one way to the screen for words that are not ours: no markup is read, and no escape is obeyed."""
    return Content.styled(harmless(words), style) if style else Content(harmless(words))


@dataclass(frozen=True)
class Link:
    """It gives the game a command, opens a keyword's thinking skills, or runs one of the screen's actions."""

    command: str = ""
    keyword: str = ""
    action: str = ""
    tip: str = ""


def link(words: str | Content, target: Link, style: str = "") -> Content:
    content = text(words) if isinstance(words, str) else words
    return marked(content, 0, len(content), target, style)


def marked(content: Content, start: int, end: int, target: Link, style: str = "") -> Content:
    styled = content.stylize(style, start, end) if style else content
    return styled.stylize(Style.from_meta({"link": astuple(target)}), start, end)


class Followed(Message):
    def __init__(self, link: Link, at: Offset) -> None:
        super().__init__()
        self.link, self.at = link, at


class Hovered(Message):
    """With no tip, the pointer has left."""

    def __init__(self, tip: str, at: Offset) -> None:
        super().__init__()
        self.tip, self.at = tip, at


class Linked(Widget):
    """Shows content, and brings its links to life. With `reachable`, Tab stops at it."""

    FOCUS_ON_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow", show=False),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", show=False),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(self, content: Content, *, reachable: bool = False, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._reachable, self._chosen = reachable, 0
        self._hovered: Link | None = None
        self._take(content)

    def show(self, content: Content) -> None:
        if not content.is_same(self.content):
            self._take(content)
            self.refresh(layout=True)

    def _take(self, content: Content) -> None:
        self.content = content
        self.links = [
            (span.start, span.end, found)
            for span in content.spans
            if isinstance(span.style, Style) and (found := _link_in(span.style.meta))
        ]
        self.can_focus = self._reachable and bool(self.links)

    def render(self) -> Content:
        content = self.content
        for index, (start, end, target) in enumerate(self.links):
            if self.has_focus and index == self._chosen:
                content = content.stylize("$primary reverse", start, end)
            elif target == self._hovered:
                content = content.stylize("bold on $panel", start, end)
        return content

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(_link_in(event.style.meta), event.screen_offset)

    def on_leave(self) -> None:
        self._hover(None, Offset())

    def on_click(self, event: events.Click) -> None:
        if (target := _link_in(event.style.meta)) and event.chain == 1:
            self._hover(None, Offset())
            self._follow(target, event.screen_offset)

    def action_follow(self) -> None:
        start, _, target = self.links[self._chosen]
        row, column = divmod(start, self.size.width or 1)
        self._follow(target, self.content_region.offset + Offset(column, row))

    def action_step(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self.links)
        self.refresh()

    def _follow(self, target: Link, at: Offset) -> None:
        if target.action:
            self.app.call_later(self.app.run_action, target.action, self.screen)
        else:
            self.post_message(Followed(target, at))

    def _hover(self, target: Link | None, at: Offset) -> None:
        if target != self._hovered:
            self._hovered = target
            self.styles.pointer = "pointer" if target else "default"
            self.post_message(Hovered(target.tip if target else "", at))
            self.refresh()


class Row(HorizontalGroup):
    """A label in the margin, and text that wraps beside it."""

    def __init__(self, label: str, content: Content, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._label, self._content = label, content

    def compose(self) -> ComposeResult:
        yield Static(text(self._label), classes="margin")
        yield Linked(self._content, reachable=True)


def strung(parts: Iterable[Content]) -> Content:
    return Content.styled(" · ", "$muted").join(parts)


def _link_in(meta: object) -> Link | None:
    return Link(*meta["link"]) if isinstance(meta, dict) and "link" in meta else None
