"""The base of every table in a game file, and the kinds of value that they hold."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    StrictInt,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

Kind = Literal[
    "scene", "location", "place", "region", "character", "companion", "thing",
    "attribute", "skill", "stat", "ending", "tag", "topic",
]  # fmt: skip


@dataclass(frozen=True)
class Names:
    """Marks a field whose values must name something of this kind. The lint follows these marks."""

    kind: Kind


Title = Annotated[str, StringConstraints(pattern=r"\S", max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
Level = Annotated[StrictInt, Field(ge=1, le=10)]
Amount = Annotated[StrictInt, Field(ge=-1_000_000, le=1_000_000)]

Humor = Literal[
    "Black Bile", "Yellow Bile", "Appetitus", "Melancholia", "Ether",
    "Phlegm", "Blood", "Voluptas", "Laetitia", "Euphoria",
]  # fmt: skip
BodyPart = Literal[
    "Lower Limbs", "Upper Limbs", "Thorax", "Viscera", "Heart", "Fingers", "Feet", "Backbone", "Ears",
    "Eyes", "Tongue", "Nose", "Cerebrum", "Cerebellum", "Anamnesis", "Hippocampus", "Pineal Gland",
]  # fmt: skip


class Table(BaseModel):
    """A table of a game file. Unknown keys are faults."""

    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        """Let a `Reader`, given as the validation context, note this table's faults and go on."""
        if info.context is None or not isinstance(data, dict):
            return handler(data)
        table: Self = info.context.read(cls, data, handler)
        return table
