"""A block of output, and who wrote each part of it."""

from typing import Literal

from pydantic import computed_field

from tellwright.rules.world import Value

Source = Literal["author", "template", "model"]
Kind = Literal[
    "title", "act", "scene", "narrative", "narration", "check", "outcome", "change", "view", "exits",
    "observation", "thought", "speech", "ending", "info", "refusal", "question",
]  # fmt: skip


class Span(Value):
    source: Source
    text: str


class Block(Value):
    kind: Kind
    spans: tuple[Span, ...]
    skill: str | None = None  # Whose voice it is in.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def source(self) -> Source:
        sources = {span.source for span in self.spans}
        return "model" if "model" in sources else "template" if "template" in sources else "author"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def own(self) -> str:
        """The model's part."""
        return "".join(span.text for span in self.spans if span.source == "model")


def authored(kind: Kind, text: str) -> Block:
    return Block(kind=kind, spans=(Span(source="author", text=text),))


def templated(kind: Kind, text: str) -> Block:
    return Block(kind=kind, spans=(Span(source="template", text=text),))
