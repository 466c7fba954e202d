"""The overlay: how the latest turn came about."""

from collections.abc import Iterator, Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tellwright.console.tui import prose
from tellwright.console.tui.links import strung, text
from tellwright.rules.memory import PLAYER
from tellwright.stores.records import Call, Played

_RESULTS = {"passed": "$success", "retry": "$warning", "template": "$error"}


class Overlay(VerticalScroll, can_focus=False):
    BORDER_TITLE = "Inspect"
    BORDER_SUBTITLE = "PgUp PgDn · F6 closes"

    def compose(self) -> ComposeResult:
        yield Static(id="live")
        yield Static(id="record")

    def show_live(self, model: str, node: str | None) -> None:
        words = Content.assemble(
            ("Node ", "$primary bold"), node or "idle", ("   Model ", "$primary bold"), model
        )
        self.query_one("#live", Static).update(words, layout=False)

    def show(self, played: Played) -> None:
        sections = {
            f"Turn {played.memory.tick}": [_path(played)],
            "Recognition": _recognition(played),
            "Gate": _gate(played),
            "Words": _words(played),
            "Memory": _memory(played),
            "Prompts": (
                line for step in played.steps for it in step.calls for line in _prompt(step.node, it)
            ),
        }
        parts = (
            Content("\n").join((text(title, "$primary bold"), *([*lines] or [text("none", "$muted")])))
            for title, lines in sections.items()
        )
        self.query_one("#record", Static).update(Content("\n\n").join(parts))


def _path(played: Played) -> Content:
    nodes = (
        text(step.node) + text(f" {step.seconds:.1f} s" if step.seconds >= 0.05 else "", "$muted")
        for step in played.steps
    )
    return text(" → ", "$muted").join(nodes)


def _recognition(played: Played) -> Iterator[Content]:
    if not played.recognition:
        yield text("recognised: no")
    for it in played.recognition:
        yield text("recognised: yes", "$success") + text(
            f", {it.type} “{it.id}”, repeat count {it.repeat_count}, last at turn {it.last_tick}"
        )
        yield text(it.evidence, "$muted")
    prompts = (call.request.messages[-1][1] for call in played.calls)  # The others are examples.
    for line in dict.fromkeys(line for words in prompts for line in words.split("\n") if _is_cue(line)):
        yield text("In the prompt: ", "$muted") + text(line, "$keyword bold")


def _gate(played: Played) -> Iterator[Content]:
    latest = {key: value for step in played.steps for key, value in step.update.items()}
    for verdict in latest.get("verdicts", ()):
        notes = list(verdict["faults"])
        cued = latest["script"][verdict["slot"]].get("bounds", {}).get("cue")
        if cued and verdict["text"] and "no recognition cue" not in notes:
            notes.append("recognition cue present")
        yield Content.assemble(
            text(verdict["result"], f"{_RESULTS.get(verdict['result'], '')} bold"),
            text(f" ({'; '.join(notes)})" if notes else ""),
            text(f" {verdict['text']}", "$muted"),
        )


def _words(played: Played) -> Iterator[Content]:
    counts = {
        source: sum(
            len(span.text.split()) for it in played.blocks for span in it.spans if span.source == source
        )
        for source in prose.SOURCES
    }
    yield strung(
        text(f"«model» {count}" if source == "model" else f"{source} {count}", prose.SOURCES[source])
        for source, count in counts.items()
    )
    yield from map(prose.by_source, played.blocks)


def _memory(played: Played) -> Iterator[Content]:
    memory = played.memory

    def seen(kind: str) -> Sequence[str]:
        return [
            f"{key.partition(':')[2]} ×{it.count}" + ("" if witness == PLAYER else f" ({witness})")
            for witness, counts in memory.seen.items()
            for key, it in counts.items()
            if key.startswith(kind)
        ]

    categories = {
        "places": seen("location"),
        "topics": seen("topic"),
        "conversations": seen("conversation"),
        "recent events": memory.events,
        "recent lines": [line.text for line in memory.lines],
        "keywords": [keyword.word for keyword in memory.keywords],
        "open actions": [action.deed for action in memory.actions],
    }
    for name, held in categories.items():
        latest = [*held[-4:][::-1], *(["…"] if len(held) > 4 else [])]
        yield text(f"{name} {len(held)}  ") + text(" · ".join(latest), "$muted")


def _prompt(node: str, call: Call) -> Iterator[Content]:
    when = {None: "", "ahead": ", while you read", "ingest": ", prepared by ingest"}[call.prepared]
    yield text(f"{node}, {call.seconds:.2f} s{when}", "bold underline")
    reply = call.error or (f"yes: {call.yes}" if call.text is None else call.text)
    for role, words in (*call.request.messages, ("reply", reply)):
        lines = (text(line, "$keyword bold" if _is_cue(line) else "") for line in words.split("\n"))
        yield text(f"{role}: ", "$skill") + Content("\n").join(lines)
    yield Content(" ")


def _is_cue(line: str) -> bool:
    return line.startswith("RECOGNITION")
