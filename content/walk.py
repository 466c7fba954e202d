"""Visits the tables inside a table, and the names that they refer to."""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

from tellwright.content.faults import KeyPath
from tellwright.content.table import Kind, Names, Table


def tables(table: Table) -> Iterator[Table]:
    """The table and every table inside it."""
    yield table
    for value in vars(table).values():
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Table):
                yield from tables(item)


def references(table: Table) -> Iterator[tuple[KeyPath, Kind, str]]:
    """The key, kind and value of each name in this table's own fields."""
    for key, kind in _named_fields(type(table)):
        value = getattr(table, key)
        if isinstance(value, str):
            yield (key,), kind, value
        elif value:
            yield from (((key, index), kind, name) for index, name in enumerate(value))


@cache
def _named_fields(table: type[Table]) -> list[tuple[str, Kind]]:
    def marks(annotation: Any) -> Iterator[Kind]:
        if isinstance(annotation, Names):
            yield annotation.kind
        for inner in get_args(annotation):
            yield from marks(inner)

    return [
        (key, kind)
        for key, field in table.model_fields.items()
        for annotation in (field.annotation, *field.metadata)
        for kind in marks(annotation)
    ]
