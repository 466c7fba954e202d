"""Text games in which the author decides what is true, the rules decide what happens,
and a small local model decides only how it sounds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tellwright.content.errors import TellwrightError
    from tellwright.content.loader import load_game
    from tellwright.graphs.playthrough import Playthrough
    from tellwright.graphs.results import BlockShown, NodeStarted, Paused, Turn

__all__ = ["BlockShown", "NodeStarted", "Paused", "Playthrough", "TellwrightError", "Turn", "load_game"]

# Loaded on first use: the graph, model and vector libraries take seconds to import.
_HOMES = {
    "TellwrightError": "content.errors",
    "load_game": "content.loader",
    "Playthrough": "graphs.playthrough",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'graphs.results')}"), name)
