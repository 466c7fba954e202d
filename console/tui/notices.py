"""What is no part of the story: downloads and warnings."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tellwright.console.tui.links import Link, Linked, link, text
from tellwright.inference.downloads import headway

_BAR = 20


class Notices(VerticalScroll, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self._warnings, self._progress = Static(classes="warnings"), Static(classes="progress")
        self._offer = Linked(
            link("Play with templates until the model is ready (Enter)", Link(action="meanwhile"), "$action")
        )
        self._told: list[str] = []
        self._tasks: dict[str, int] = {}
        self.has_fetched = False  # Whether there has been a download or a conversion.
        self.offer_templates(False)
        self._redraw()

    def compose(self) -> ComposeResult:
        yield from (self._progress, self._offer, self._warnings)

    @property
    def offers_templates(self) -> bool:
        return self._offer.display

    def offer_templates(self, offered: bool) -> None:
        self._offer.display = offered

    def tell(self, message: str) -> None:
        if report := headway(message):
            self.has_fetched = True
            self._tasks = {task: done for task, done in (self._tasks | dict([report])).items() if done < 100}
        else:
            self._told.append(message)
        self._redraw()

    def clear_warnings(self) -> None:
        self._told.clear()
        self._redraw()

    def clear_progress(self) -> None:
        if self._tasks:
            self._tasks.clear()
            self._redraw()

    def _redraw(self) -> None:
        self._warnings.display, self._progress.display = bool(self._told), bool(self._tasks)
        self._warnings.update(text("\n".join(self._told)))
        self._progress.update(Content("\n").join(_bar(*task) for task in self._tasks.items()))


def _bar(task: str, percent: int) -> Content:
    filled = _BAR * percent // 100
    return Content.assemble(
        ("█" * filled, "$primary"),
        ("░" * (_BAR - filled), "$muted"),
        f" {percent:>2}% ",
        text(task, "$muted"),
    )
