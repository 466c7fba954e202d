"""The line of every key in a TOML document. Parsers do not keep them."""

import re
from collections import Counter
from collections.abc import Iterator

import tomli

from tellwright.content.faults import KeyPath

_TOKEN = re.compile(
    r'''\s+|\#[^\n]*|(
        """(?:[^"\\]++|\\.|"(?!""))*+"{3,5} | \'\'\'.*?\'{3,5} | "(?:[^"\\]++|\\.)*+" | '[^']*'
        | [\[\]{}=,.] | [^\s\[\]{}=,.\#"']+
    )''',
    re.VERBOSE | re.DOTALL,
)


class Positions:
    """Built from a document that is known to be valid."""

    def __init__(self, document: str) -> None:
        self._lines: dict[KeyPath, int] = {}
        self._tokens = _tokens(document)
        self._token, self._line = next(self._tokens)
        self._arrays: Counter[KeyPath] = Counter()
        table: KeyPath = ()
        while self._token:
            if self._token == "[":
                table = self._header()
            else:
                self._pair(table)

    def line(self, path: KeyPath) -> int:
        """The line of a key or, if the key is absent, of the nearest table around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def _take(self) -> str:
        token = self._token
        self._token, self._line = next(self._tokens)
        return token

    def _key(self, path: KeyPath) -> KeyPath:
        line = self._line
        while True:
            token = self._take()
            path += (tomli.loads(f"key = {token}")["key"] if token[0] in "\"'" else token,)
            self._lines.setdefault(path, line)
            if self._token != ".":
                return path
            self._take()
            if path in self._arrays:
                path += (self._arrays[path] - 1,)

    def _header(self) -> KeyPath:
        line = self._line
        self._take()
        is_array = self._token == "["
        if is_array:
            self._take()
        path = self._key(())
        self._take()
        if is_array:
            self._take()
            self._arrays[path] += 1
            path += (self._arrays[path] - 1,)
        self._lines[path] = line
        return path

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table)
        self._take()
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        line = self._line
        self._lines.setdefault(path, line)
        first = self._take()
        if first not in ("[", "{"):
            # Numbers and dates can be several tokens. A string is one, and may span lines.
            while first[0] not in "\"'" and self._line == line and self._token not in (",", "]", "}", ""):
                self._take()
            return
        index = 0
        while self._token not in ("]", "}"):
            if self._token == ",":
                self._take()
                index += 1
            elif first == "[":
                self._value((*path, index))
            else:
                self._pair(path)
        self._take()


def _tokens(document: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(document):
        if match[1]:
            yield match[1], line
        line += match[0].count("\n")
    yield "", line
