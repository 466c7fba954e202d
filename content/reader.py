"""Reads parsed TOML into tables. It notes each fault and goes on, so that one run finds them all."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from tellwright.content.faults import Fault, KeyPath, Severity
from tellwright.content.positions import Positions
from tellwright.content.spelling import nearest
from tellwright.content.table import Table

BLANK = "\0"  # Stands in for text that was missing or unusable. The lint passes over it.
MAX_DEPTH = 32

# What authors often write for a key, where the spelling alone would not tell.
_MISTAKEN = {
    "description": ("summary", "narrative", "text"), "name": ("title",), "title": ("name",),
    "text": ("narrative", "outcome"), "goto": ("transition",), "next": ("transition",),
    "choices": ("options",), "characters": ("characters_present",), "things": ("things_present",),
    "condition": ("requires",), "conditions": ("requires",), "if": ("requires",),
    "on_failure": ("on_fail",), "attribute": ("stat",), "skill": ("stat",), "items": ("inventory",),
}  # fmt: skip

_EXPECTED = {
    "string_type": "must be text in quotes",
    "int_type": "must be a whole number, without quotes",
    "bool_type": "must be true or false, without quotes",
    "tuple_type": "must be a list: use [ ] around the values, or [[double brackets]] on a table's header",
    "model_type": "must be a table: use { key = value }, or [single brackets] on a table's header",
    "dict_type": "must be a table: use { key = value }",
    "too_short": "must not be empty",
    "string_too_short": "must not be empty",
    "string_pattern_mismatch": "must not be empty",
}


class TooDeep(Exception):
    pass


class Reader:
    def __init__(self, file: str, document: str, data: dict[str, Any]) -> None:
        self.faults: set[Fault] = set()
        self._file = file
        self._document = document
        # Both are keyed by id(), and hold the objects too, so that no id is used twice.
        self._paths: dict[int, tuple[KeyPath, object]] = {}
        self._tables: dict[int, tuple[Any, object]] = {}
        self._noted: dict[tuple[int, KeyPath], Fault] = {}
        self._map(data, ())

    def _map(self, value: Any, path: KeyPath) -> None:
        if len(path) > MAX_DEPTH:
            raise TooDeep
        if isinstance(value, dict):
            self._paths[id(value)] = path, value
            for key, item in value.items():
                self._map(item, (*path, key))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                self._map(item, (*path, index))

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self._document)

    def knows(self, table: object) -> bool:
        return id(table) in self._paths

    def line(self, table: object, *keys: str | int) -> int:
        return self._positions.line((*self._paths[id(table)][0], *keys))

    def note(self, table: object, keys: KeyPath, message: str, severity: Severity = "error") -> None:
        fault = self._noted[id(table), keys] = self.fault(table, keys, message, severity)
        self.faults.add(fault)

    def said_of(self, table: object, keys: KeyPath) -> Fault | None:
        return self._noted.get((id(table), keys))

    def fault(self, table: object, keys: KeyPath, message: str, severity: Severity) -> Fault:
        return Fault(self._file, self.line(table, *keys), severity, message)

    def read(self, kind: type[Table], data: dict[str, Any], validate: Callable[[Any], Any]) -> Any:
        """Called for each table, innermost first. One with faults is mended enough to stand."""
        if not self.knows(data):  # A bare string's table. Its faults are reported by the table around it.
            return validate(data)
        if id(data) not in self._tables:
            mended = dict(data)
            while id(data) not in self._tables:
                try:
                    self._tables[id(data)] = validate(mended), data
                except ValidationError as error:
                    self._mend(kind, data, mended, error.errors(include_url=False))
            table = self._tables[id(data)][0]
            self._paths[id(table)] = self._paths[id(data)][0], table
        return self._tables[id(data)][0]

    def _mend(
        self, kind: type[Table], data: dict[str, Any], mended: dict[str, Any], errors: list[ErrorDetails]
    ) -> None:
        fields = {field.alias or name: field for name, field in kind.model_fields.items()}
        if unknown := [key for key in mended if key not in fields]:
            for key in unknown:
                self._rename(key, data, mended, fields)
            return
        dropped: dict[str, set[int]] = {}
        for error in errors:
            key, inner = str(error["loc"][0]), error["loc"][1:]
            if inner and isinstance(inner[0], int):
                dropped.setdefault(key, set()).add(inner[0])
            elif fields[key].is_required():
                mended[key] = self._blank(fields[key], data)
            else:
                mended.pop(key, None)
            if not (error["type"] == "too_short" and data.get(key)):  # Empty only through dropped values.
                self.note(data, error["loc"], _describe(error, fields[key]))
        for key, indexes in dropped.items():
            mended[key] = [item for index, item in enumerate(mended[key]) if index not in indexes]

    def _rename(self, key: str, data: object, mended: dict[str, Any], fields: dict[str, FieldInfo]) -> None:
        value = mended.pop(key)
        unused = [name for name in fields if name not in mended]
        meant = next((name for name in _MISTAKEN.get(key, ()) if name in unused), None) or nearest(
            key, unused
        )
        if meant:
            mended[meant] = value
        fix = f'did you mean "{meant}"?' if meant else f"the keys here are {', '.join(fields)}"
        self.note(data, (key,), f'unknown key "{key}"; {fix}')

    def _blank(self, field: FieldInfo, parent: object) -> Any:
        """A value for a required key that passes validation."""

        def blank(kind: Any) -> Any:
            if get_origin(kind) is tuple:
                return [blank(get_args(kind)[0])] if field.metadata else []
            if isinstance(kind, type) and issubclass(kind, Table):
                required = {name: f for name, f in kind.model_fields.items() if f.is_required()}
                table = kind(**{name: self._blank(f, parent) for name, f in required.items()})
                self._paths[id(table)] = self._paths[id(parent)][0], table
                return table
            if arguments := get_args(kind):  # A literal's first value, or the first type of several.
                return arguments[0] if isinstance(arguments[0], str | bool) else blank(arguments[0])
            return 1 if kind is int else BLANK

        return blank(field.annotation)


def _describe(error: ErrorDetails, field: FieldInfo) -> str:
    key, value, context = error["loc"][0], error["input"], error.get("ctx", {})
    subject = f'each value in "{key}"' if len(error["loc"]) > 1 else f'"{key}"'
    match error["type"]:
        case "missing" if len(error["loc"]) == 1:
            name = value.get("title") or value.get("name")
            owner = f'"{name}"' if isinstance(name, str) and name != BLANK else "this table"
            return f'{owner} has no "{key}"; add {key} = {_example(field)}'
        case "unknown_kind":
            typed = list(value) if isinstance(value, dict) else []
            meant = next(filter(None, (nearest(word, context["keys"].split(", ")) for word in typed)), None)
            if meant:
                return f'unknown key in "{key}"; did you mean "{meant}"?'
            return f"{subject} must be a table with one of these keys: {context['keys']}"
        case "literal_error":
            meant = nearest(
                str(value), context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            )
            fix = f'did you mean "{meant}"?' if meant else f"it must be {context['expected']}"
            return f'"{value}" is not allowed in "{key}"; {fix}'
        case "greater_than_equal":
            return f"{subject} is {value}; it must be at least {context['ge']}"
        case "less_than_equal":
            return f"{subject} is {value}; it must be at most {context['le']}"
        case "string_too_long":
            return f"{subject} is over the limit of {context['max_length']:,} characters"
    return f"{subject} {_EXPECTED.get(error['type'], 'is wrong: ' + error['msg'])}"


def _example(field: FieldInfo) -> str:
    if get_origin(field.annotation) is tuple:
        return "[...]" if field.metadata else "[] if there are none"
    return "5 (a number from 1 to 10)" if field.annotation is int else '"..."'
