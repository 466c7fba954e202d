"""What comes up over the story: a tip, the choice of a thinking skill, and a check being made."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.geometry import Offset
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from tellwright.console.tui import prose
from tellwright.console.tui.links import text
from tellwright.graphs.results import Sheet
from tellwright.rules.checks import SIDES, Check, needed_roll
from tellwright.rules.memory import Keyword

_FRAME = 0.04  # Seconds.
_ROLLING = 12  # Frames.
_HELD = 1.2  # Seconds for which the result stays.


class Tip(Static):
    def point(self, tip: str, at: Offset) -> None:
        self.display = bool(tip)
        self.absolute_offset = at
        self.update(text(tip))


class Popup(ModalScreen[str]):
    """Escape, or a click beside it, closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def action_close(self, answer: str | None = None) -> None:
        if self.is_active:  # A second key, already on its way, would close the screen underneath.
            self.dismiss(answer)

    def on_click(self, event: events.Click) -> None:
        if self.get_widget_at(*event.screen_offset)[0] is self and event.chain == 1:
            self.action_close()


class SkillMenu(Popup):
    """Gives the thinking skill that was chosen."""

    def __init__(self, keyword: Keyword, sheet: Sheet, at: Offset) -> None:
        super().__init__()
        self._keyword, self._sheet, self._at = keyword, sheet, at

    def compose(self) -> ComposeResult:
        levels, skills = self._sheet.skills["thinking"], self._keyword.skills
        with VerticalGroup() as menu:
            menu.absolute_offset = self._at
            menu.border_title = text(f"Think about {self._keyword.word}")
            yield OptionList(
                *(
                    Content.assemble(
                        text(skill, "$skill bold"),
                        (f" {levels[skill]}{'' if index else '  suggested'}", "$muted"),
                    )
                    for index, skill in enumerate(skills)
                ),
                compact=True,
            )
            yield Static()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one(Static).update(text(self._sheet.about[self._keyword.skills[event.option_index]]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_close(self._keyword.skills[event.option_index])

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (index := event.style.meta.get("option")) is not None:
            self.query_one(OptionList).highlighted = index


class CheckScreen(Popup):
    """A gauge fills towards the mark that it must reach. Any key skips it, and is given back."""

    def __init__(self, check: Check) -> None:
        super().__init__()
        self._check, self._frame = check, 0

    def compose(self) -> ComposeResult:
        card = Static()
        card.border_title = text(self._check.stat.upper())
        card.border_subtitle = "any key"
        yield card

    def on_mount(self) -> None:
        still = self.app.animation_level != "full" or self._check.doomed
        self._frame = _ROLLING - 1 if still else 0
        self._ticker = self.set_interval(_FRAME, self._advance)
        self._advance()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.action_close(event.character if event.is_printable else None)

    def on_click(self, event: events.Click) -> None:
        self.action_close()

    def _advance(self) -> None:
        check, card = self._check, self.query_one(Static)
        self._frame += 1
        done = self._frame >= _ROLLING
        lines = ["That could never have worked."] if check.doomed else _gauge(check, self._frame / _ROLLING)
        card.update(Content("\n").join((*lines, "", prose.result(check) if done else " ")))
        if done:
            self._ticker.stop()
            card.add_class("passed" if check.success else "failed")
            self.set_timer(_HELD, self.action_close)


def _gauge(check: Check, share: float) -> list[Content | str]:
    if check.roll is None:
        got, mark, said = check.value, check.difficulty, "You have {}, and need {}"
    else:
        got, mark, said = check.roll, needed_roll(check.value, check.difficulty), "You roll {}, and need {}"
    top = SIDES if check.roll else max(got, mark, 10)
    now = round(got * min(share, 1))
    filled, at = (round(2 * SIDES * max(value, 0) / top) for value in (now, mark))
    colour = "$success" if now >= mark else "$warning"
    return [
        said.format(now, mark),
        Content.styled("▼".rjust(at).ljust(2 * SIDES).replace(" ", "\u00a0"), "$muted"),
        Content.assemble(("█" * filled, colour), ("░" * (2 * SIDES - filled), "$muted")),
    ]
