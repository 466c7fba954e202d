"""Whether a condition holds."""

from collections.abc import Iterable
from typing import assert_never

from tellwright.content import vocabulary as v
from tellwright.content.story import Story
from tellwright.rules.world import World

_IMPLIED = {"locked": ("closed",), "closed": ("unlocked",), "open": ("unlocked",)}


def state_of(story: Story, world: World, thing: str) -> str | None:
    return world.states.get(thing) or story.first_states.get(thing)


def all_hold(story: Story, world: World, conditions: Iterable[v.Condition]) -> bool:
    return all(holds(story, world, condition) for condition in conditions)


def visits(story: Story, world: World, title: str) -> int:
    """To a location, or to the scenes of that title in every act."""
    if title in story.locations:
        return world.places.get(title, 0)
    return sum(scenes.get(title, 0) for scenes in world.scenes.values())


def holds(story: Story, world: World, condition: v.Condition) -> bool:
    match condition:
        case v.FlagIsSet():
            return condition.flag in world.flags
        case v.Carries():
            return condition.has in world.inventory
        case v.ThingIs():
            state = state_of(story, world, condition.thing) or ""
            opens = story.chapters[world.act].things[condition.thing].opens
            return condition.state == state or (opens and condition.state in _IMPLIED.get(state, ()))
        case v.Accompanied():
            return condition.companion in world.companions
        case v.CounterIn():
            return _within(condition, world.counters.get(condition.counter, 0))
        case v.AttributeIn():
            return _within(condition, world.attributes[condition.attribute])
        case v.SkillIn():
            return _within(condition, world.skills.get(condition.skill, 0))
        case v.HumorIn():
            return _within(condition, world.humors[condition.humor])
        case v.VisitsIn():
            return _within(condition, visits(story, world, condition.visited))
        case v.AskedIn():
            return _within(condition, world.asked.get(condition.asked, 0))
        case v.Not():
            return not holds(story, world, condition.condition)
        case v.AnyOf():
            return any(holds(story, world, inner) for inner in condition.any)
        case v.AllOf():
            return all_hold(story, world, condition.all)
    assert_never(condition)


def _within(bounds: v.Range, value: int) -> bool:
    if bounds.at_most is None:
        return value >= (1 if bounds.at_least is None else bounds.at_least)
    return value <= bounds.at_most and (bounds.at_least is None or value >= bounds.at_least)
