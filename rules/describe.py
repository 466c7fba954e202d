"""The engine's own sentences about where things are and how they stand."""

from tellwright.content.schema import Exit, Thing
from tellwright.rules.view import View
from tellwright.rules.words import be, listing


def loose_items(view: View) -> list[str]:
    return [view.name(thing) for thing in view.lying if thing.portable]


def contents_sentence(view: View, thing: Thing) -> str:
    if thing.contains is None or view.is_shut(thing):
        return ""
    inside = [view.name(item) for item in view.contents(thing)]
    return f"In {view.name(thing)} you see {listing(inside) or 'nothing'}."


def state_sentence(view: View, thing: Thing) -> str:
    """An author's own states are left to the author's passages."""
    state = f"{be(view.name(thing))} {view.state(thing)}." if thing.opens else ""
    return f"{state} {contents_sentence(view, thing)}".strip()


def current_view(view: View) -> str:
    """What can be picked up here."""
    items = loose_items(view)
    filled = [contents_sentence(view, thing) for thing in view.lying if view.contents(thing)]
    return " ".join([f"You can see {listing(items)} here.", *filled] if items else filled)


def exits_sentence(view: View) -> str:
    return f"Exits: {'; '.join(_exit(view, way) for way in view.exits)}." if view.exits else ""


def _exit(view: View, way: Exit) -> str:
    text = f"{way.name}, to {way.to}" if view.has_visited(way.to) and way.to != way.name else way.name
    if door := view.door(way):
        through = "" if way.door == way.name else f"{view.name(door)}, "
        text += f" ({through}{'shut' if view.is_shut(door) else 'open'})"
    return text
