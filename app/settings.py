"""Settings. A flag comes before the environment, and the environment before the settings file."""

import os
from collections.abc import Callable
from pathlib import Path

import tomli
from platformdirs import user_config_path

from tellwright.content.errors import TellwrightError

NAMES = ("model", "qdrant", "narration", "verbosity", "theme")


def setting(name: str) -> Callable[[], str | None]:
    """The default of the flag that has this name."""
    return lambda: os.environ.get(f"TELLWRIGHT_{name.upper()}") or _stored().get(name)


def _stored() -> dict[str, str]:
    named = os.environ.get("TELLWRIGHT_SETTINGS")
    path = Path(named or user_config_path("tellwright") / "settings.toml")
    if not named and not path.exists():
        return {}
    try:
        found = tomli.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise TellwrightError(f"Cannot read the settings in {path}: {error}") from None
    for name, value in found.items():
        if name not in NAMES:
            raise TellwrightError(f'{path}: "{name}" is not a setting. There are {", ".join(NAMES)}.')
        if not isinstance(value, str):
            raise TellwrightError(f"{path}: {name} must be text in quotes.")
    return found
