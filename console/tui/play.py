"""The screen that a game is played on."""

from dataclasses import replace
from time import monotonic
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from tellwright.console.plain import means_quit
from tellwright.console.tui.choices import Choices
from tellwright.console.tui.entries import here
from tellwright.console.tui.links import Followed, Hovered, strung, text
from tellwright.console.tui.notices import Notices
from tellwright.console.tui.overlay import Overlay
from tellwright.console.tui.panels import PAGES, Panels, at_a_glance
from tellwright.console.tui.popups import CheckScreen, SkillMenu, Tip
from tellwright.console.tui.prompt import Prompt
from tellwright.console.tui.session import Session, Standing
from tellwright.console.tui.story import Paragraph, Passage, StoryView
from tellwright.content.errors import TellwrightError
from tellwright.graphs.results import BlockShown, NodeStarted
from tellwright.rules.blocks import templated
from tellwright.rules.words import words

_TYPED_PAGES = {
    "help": "Help", "h": "Help", "?": "Help", "inv": "Items", "inventory": "Items", "i": "Items", "me": "You",
    "stats": "You", "examine me": "You", "x me": "You", "who am i": "You",
}  # fmt: skip
_MODEL = {"loading": "model loading", "ready": "model ready", "none": "templates"}
_DOING = {"retrieve": "Recalling", "critic": "Judging", "think": "Thinking", "observe": "Noticing"}
_PATIENCE = 8  # Seconds of waiting for a model that is not being fetched, before templates are offered.


class PlayScreen(Screen[None]):
    AUTO_FOCUS = "Prompt"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"page('{page}')", page) for key, page in PAGES.items()),
        Binding("f6,ctrl+o", "inspect", "Inspect"),
        Binding("ctrl+z", "send('undo')", "Undo"),
        Binding("ctrl+r", "send('retry')", "Retry"),
        Binding("ctrl+n", "app.menu", show=False),
        Binding("escape", "back", show=False),
        Binding("pageup", "leaf(-1)", show=False, priority=True),
        Binding("pagedown", "leaf(1)", show=False, priority=True),
    ]

    def __init__(self, session: Session, notices: Notices) -> None:
        super().__init__()
        self.standing: Standing | None = None
        self.busy = True  # With a turn, or at first with the opening.
        self._session, self._notices = session, notices
        self._story, self._choices, self._prompt, self._overlay = StoryView(), Choices(), Prompt(), Overlay()
        self._node: str | None = None
        self._began = 0.0
        self._again = False  # Whether to play the command anew once it has been cancelled.

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="top"):
            yield Static(id="where")
            yield Static(id="status")
        with Horizontal(id="middle"):
            with Vertical(id="page"):
                with Horizontal(id="reading"):
                    yield self._story
                yield self._notices
                yield self._choices
                with HorizontalGroup(id="line"):
                    yield Static(">", classes="margin")
                    yield self._prompt
            with VerticalScroll(id="margin", can_focus=False):
                yield Static(id="glance")
            yield self._overlay
        yield Footer(compact=True, show_command_palette=False)
        yield Tip()

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_status)
        self._start(None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if line := event.value.strip():
            # In a turn, a command stays in the prompt: it may name an option that the player has yet to see.
            if not self.busy or means_quit(line) or line.lower() in _TYPED_PAGES:
                self.action_send(self._prompt.take())
        elif self._notices.offers_templates:
            self.action_meanwhile()
        elif self._story.has_more:
            self.action_leaf(1)
        elif not (self.standing and self.standing.record) or self.standing.turn.asks:
            self.action_send("")

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and self.focused is not self._prompt:
            self._type(event.character)

    def on_hovered(self, event: Hovered) -> None:
        self.query_one(Tip).point(event.tip, event.at)

    def on_followed(self, event: Followed) -> None:
        if event.link.command:
            self.action_send(event.link.command)
        elif self.standing and not self.busy:
            word = event.link.keyword
            for keyword in (it for it in self.standing.turn.keywords if it.word == word and it.skills):
                self.app.push_screen(
                    SkillMenu(keyword, self.standing.sheet, event.at),
                    lambda skill: self.action_send(f"think {word} with {skill}") if skill else None,
                )

    def action_send(self, line: str) -> None:
        self.set_focus(self._prompt)
        if means_quit(line):
            self.app.exit()
        elif page := _TYPED_PAGES.get(line.lower()):
            self.action_page(page)
        elif not self.busy:
            self._notices.clear_warnings()
            self._start(line if self.standing and self.standing.record else None)

    def action_meanwhile(self) -> None:
        self._session.stop_waiting_for_model()
        self._again = self.busy
        self._session.cancel()

    def action_page(self, page: str) -> None:
        if self.standing:
            self.app.push_screen(Panels(page, self.standing), lambda it: self.action_send(it) if it else None)

    def action_inspect(self) -> None:
        self.toggle_class("inspecting")
        self._show_record()

    def action_leaf(self, by: int) -> None:
        view = self._overlay if self.has_class("inspecting") else self._story
        view.scroll_relative(y=by * max(view.size.height - 2, 1), animate=False, immediate=True)

    async def action_back(self) -> None:
        if self.busy:
            self._session.cancel()
        elif self.has_class("inspecting"):
            self.action_inspect()
        elif self.focused is not self._prompt:
            self.set_focus(self._prompt)
        elif self._prompt.value:
            self._prompt.clear()
        else:
            await self.action_drop_question()

    async def action_drop_question(self) -> None:
        if (was := self.standing) and was.turn.asks and not self.busy:
            self._session.drop_question()
            self.standing = replace(was, turn=was.turn.but(asks=None, choices=()))
            self.set_focus(self._prompt)
            await self._story.passages[-1].remove()
            await self._offer(self.standing)

    def _type(self, character: str | None) -> None:
        self.set_focus(self._prompt)
        if character and character.strip():
            self._prompt.insert_text_at_cursor(character)

    def _start(self, command: str | None) -> None:
        self.busy, self._began = True, monotonic()
        self._play(command)

    @work
    async def _play(self, command: str | None) -> None:
        self.query_one(Tip).display = False
        self._choices.add_class("waiting")
        passage = await self._story.begin(self._in_words(command))
        if self.standing:  # A player who was reading back is still owed a clear view.
            await self._story.keep_to(here(self.standing.story))
        try:
            async for event in self._session.stream(command):
                if isinstance(event, NodeStarted):
                    self._node = event.node
                    self._show_status()
                elif isinstance(event, BlockShown):
                    await self._show_block(passage, event, retold=words(command or "") == ("retry",))
                else:
                    await self._settle(passage, event)
        except TellwrightError as error:
            self._story.restore()
            await passage.remove_children(Paragraph)
            await passage.mount(Paragraph(templated("refusal", str(error))))
        again, self._again = self._again and passage.is_attached and not passage.entry, False
        if again:
            await passage.remove()
            self._start(command)
        else:
            self.busy, self._node = False, None
            self._choices.remove_class("waiting")
            self._show_status()

    def _in_words(self, command: str | None) -> str | None:
        turn = self.standing and self.standing.turn
        offered = (turn.choices if turn.asks else [it.text for it in turn.options]) if turn else ()
        return {str(number): words for number, words in enumerate(offered, 1)}.get(command or "", command)

    async def _show_block(self, passage: Passage, event: BlockShown, *, retold: bool) -> None:
        block = event.block
        if event.check and self.is_active and not (retold or self._story.reading_back):
            self._type(await self.app.push_screen_wait(CheckScreen(event.check)))
        if block.kind == "scene" and self.standing and block.text != self.standing.turn.scene:
            self._story.clear_before(passage)
        await passage.mount(Paragraph(block))

    async def _settle(self, passage: Passage, now: Standing) -> None:
        before, self.standing = self.standing.story if self.standing else (), now
        if now.story == before:  # A refusal, a question, or a turn that was cancelled.
            self._story.restore()
            await passage.remove_children(Paragraph)
            await passage.mount_all(map(Paragraph, now.turn.blocks))
        elif now.story[:-1] == before:
            await passage.settle(now.story[-1])
            await self._story.keep_to(here(now.story))
        else:  # Undone, retold or resumed.
            await self._story.retell(here(now.story))
            for preface in now.turn.blocks[: len(now.turn.blocks) - len(now.story[-1].blocks)]:
                self._notices.tell(preface.text)
        await self._offer(now)

    async def _offer(self, now: Standing) -> None:
        for passage in self._story.passages:
            await passage.offer(now.turn)
        if now.record:
            listed = {deed for entry in here(now.story) for deed in entry.proposed}
            await self._choices.offer(now.turn, now.sheet, listed)
        self._prompt.offer(now.turn, now.sheet)
        titles = dict.fromkeys((now.sheet.game, now.turn.act))
        self.query_one("#where", Static).update(
            strung((text(now.turn.scene, "$primary bold"), *(text(title, "$muted") for title in titles)))
        )
        self.query_one("#glance", Static).update(at_a_glance(now.sheet))
        self._show_record()

    def _show_record(self) -> None:
        if self.has_class("inspecting") and self.standing and self.standing.record:
            self._overlay.show(self.standing.record)

    def _show_status(self) -> None:
        model, turn = self._session.model_status, self.standing and self.standing.turn
        waiting = self.busy and model == "loading" and self._session.waits_for_model
        slow = self._notices.has_fetched or monotonic() - self._began > _PATIENCE
        self._notices.offer_templates(waiting and slow)
        if model != "loading" and not self.busy:
            self._notices.clear_progress()  # Of a download that failed.
        status = f"turn {turn.turn} · {_MODEL[model]}" if turn else _MODEL[model]
        if status != (shown := self.query_one("#status", Static)).content:
            shown.update(status)
        self._overlay.show_live(model, self._node)
        self._prompt.placeholder = self._hint(waiting)

    def _hint(self, waiting: bool) -> str:
        if self.busy and not self._session.playing:
            return ""
        if self.busy:
            doing = "Waiting for the model" if waiting else _DOING.get(self._node or "", "Telling")
            return f"{doing}{'.' * (int(monotonic() * 3) % 3 + 1):<3}  Esc cancels"
        if not (self.standing and self.standing.record):
            return "Press Enter to begin"
        return "Type a number or what you do, or Tab to the links"
