"""Works out what a line about this moment may and may not say."""

from collections.abc import Iterable

from tellwright.agents.slots import Bounds
from tellwright.content.packaged import data
from tellwright.content.schema import Entity, Thing
from tellwright.rules.view import View
from tellwright.rules.words import gist, stems, words


def bounds(view: View, now: View, given: Iterable[str], subject: Entity | None = None) -> Bounds:
    """For a line set in `view`, which must also be true `now`, and which was asked to use `given`."""
    near = [*filter(None, [view.location]), *view.characters, *view.things]
    traits = (trait for entity in (view.scene, *near) for trait in view.traits(entity.traits))
    asked = stems(" ".join(given))
    facts = stems(" ".join((view.narrative, *traits, *(f"{it.title} {it.summary}" for it in near)))) | asked
    kept = [thing.title for thing in view.carried if thing.title in now.world.inventory]
    return Bounds(
        facts=_joined(facts),
        owned=_joined(stems(" ".join(kept))),
        given=_joined(asked),
        banned=_joined(_against_state(view, now, subject) | (_gone(view, now) - asked)),
        people=bool(view.characters),
    )


def _against_state(view: View, now: View, subject: Entity | None) -> set[str]:
    lists = data("agents", "gate")["state"]
    banned = stems(lists["near_shut"]) if any(map(now.is_shut, view.things)) else set()
    if isinstance(subject, Thing):
        if subject.opens:
            banned |= stems(lists[now.state(subject) or "closed"])
        banned |= stems(" ".join(state for state in subject.states if state != now.state(subject)))
    return banned


def _gone(view: View, now: View) -> set[str]:
    """The names of things that were taken away and are not here, whatever the narrative still says."""
    here = [thing.title for thing in (*view.things, *now.things)]
    lost = (" ".join(words(title)[-1:]) for title in now.world.lifted if title not in here)
    return gist(" ".join(lost)) - stems(" ".join(here))


def _joined(found: set[str]) -> str:
    return " ".join(sorted(found))
