"""The format as JSON Schema, which editors use to complete and check a game as it is typed."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from tellwright.content.schema import Game


class _ForToml(GenerateJsonSchema):
    """TOML has no null, and what Python calls a table is nothing to an author."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        plain = isinstance(schema.get("default"), int | float)
        return super().default_schema(schema) if plain else self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    return {"$schema": _ForToml.schema_dialect, **Game.model_json_schema(schema_generator=_ForToml)}
