"""Reads the data files that ship inside the package."""

from functools import cache
from importlib.resources import files
from typing import Any

import tomli


@cache
def data(package: str, name: str) -> dict[str, Any]:
    """The contents of `package/data/name.toml`."""
    return tomli.loads((files(f"tellwright.{package}") / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def word_set(package: str, name: str, key: str) -> frozenset[str]:
    """A list of words that a data file keeps as one string."""
    return frozenset(data(package, name)[key].split())
