"""The one vocabulary of conditions and effects. Each is told apart by its first key."""

from typing import Annotated, Any, Literal, Union, get_args

from pydantic import Discriminator, Field, GetCoreSchemaHandler, StrictBool, Tag
from pydantic_core import CoreSchema

from tellwright.content.table import Amount, Humor, Names, Table, Title

_UNKNOWN = "unknown_kind"


def key_of(table: type[Table]) -> str:
    """The key that a condition or effect is known by: the first that it requires."""
    return next(field.alias or name for name, field in table.model_fields.items() if field.is_required())


class ByKey:
    """Annotates a union of tables so that each value is read as the table whose key it has."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        tables = {key_of(table): table for table in get_args(source)}

        def choose(value: Any) -> str | None:
            if isinstance(value, Table):
                return key_of(type(value))
            return next((key for key in tables if key in value), None) if isinstance(value, dict) else None

        tagged = tuple(Annotated[table, Tag(key)] for key, table in tables.items())
        chooser = Discriminator(
            choose,
            custom_error_type=_UNKNOWN,
            custom_error_message="needs one of these keys: {keys}",
            custom_error_context={"keys": ", ".join(tables)},
        )
        return handler.generate_schema(Annotated[Union[tagged], chooser])  # noqa: UP007


class Range(Table):
    """A test of a number. With neither bound it means "at least 1"."""

    at_least: Amount | None = None
    at_most: Amount | None = None


class FlagIsSet(Table):
    flag: Title


class Carries(Table):
    has: Annotated[Title, Names("thing")]


class ThingIs(Table):
    thing: Annotated[Title, Names("thing")]
    state: Title = Field(alias="is")


class Accompanied(Table):
    companion: Annotated[Title, Names("companion")]


class CounterIn(Range):
    counter: Title


class AttributeIn(Range):
    attribute: Annotated[Title, Names("attribute")]


class SkillIn(Range):
    skill: Annotated[Title, Names("skill")]


class HumorIn(Range):
    humor: Humor


class VisitsIn(Range):
    visited: Annotated[Title, Names("place")]


class AskedIn(Range):
    asked: Annotated[Title, Names("topic")]


class Not(Table):
    condition: "Condition" = Field(alias="not")


class AnyOf(Table):
    any: "tuple[Condition, ...]"


class AllOf(Table):
    all: "tuple[Condition, ...]"


Condition = Annotated[
    FlagIsSet | Carries | ThingIs | Accompanied | CounterIn | AttributeIn | SkillIn | HumorIn | VisitsIn
    | AskedIn | Not | AnyOf | AllOf,
    ByKey(),
]  # fmt: skip


class Change(Table):
    """A change to a number: `to` sets it, otherwise `by` is added."""

    by: Amount = 1
    to: Amount | None = None


class SetFlag(Table):
    flag: Title


class ClearFlag(Table):
    clear: Title


class Give(Table):
    give: Annotated[Title, Names("thing")]


class GiveTagged(Table):
    give_tagged: Annotated[Title, Names("tag")]


class Remove(Table):
    remove: Annotated[Title, Names("thing")]


class Put(Table):
    put: Annotated[Title, Names("thing")]
    into: Annotated[Title, Names("thing")] | None = None


class SetState(Table):
    thing: Annotated[Title, Names("thing")]
    becomes: Title


class Join(Table):
    companion: Annotated[Title, Names("companion")]
    leaves: StrictBool = False


class ChangeCounter(Change):
    counter: Title


class ChangeAttribute(Change):
    attribute: Annotated[Title, Names("attribute")]


class ChangeSkill(Change):
    skill: Annotated[Title, Names("skill")]


class ChangeHumor(Change):
    humor: Humor


class Go(Table):
    go: Annotated[Title, Names("scene")]


class NextAct(Table):
    next_act: Literal[True]


class End(Table):
    ending: Annotated[Title, Names("ending")]


Effect = Annotated[
    SetFlag | ClearFlag | Give | GiveTagged | Remove | Put | SetState | Join | ChangeCounter
    | ChangeAttribute | ChangeSkill | ChangeHumor | Go | NextAct | End,
    ByKey(),
]  # fmt: skip

Conditions = tuple[Condition, ...]
Effects = tuple[Effect, ...]
