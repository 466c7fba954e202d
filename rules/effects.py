"""What each effect does to the world, and what the player is told of it."""

from collections.abc import Callable, Mapping
from typing import assert_never

from tellwright.content import vocabulary as v
from tellwright.content.story import Story
from tellwright.rules.chance import stream
from tellwright.rules.words import capital
from tellwright.rules.world import Placement, World, added

Move = v.Go | v.NextAct | v.End
Pick = Callable[[list[str]], str]  # Draws a tagged thing in the seed's place.


def change(
    story: Story, world: World, effect: v.Effect, seed: int, pick: Pick | None = None
) -> tuple[World, str | None]:
    """The world after an effect, with any news for the player. Moves are left to the caller."""
    things = story.chapters[world.act].things
    match effect:
        case v.SetFlag():
            return world.but(flags=added(world.flags, effect.flag)), None
        case v.ClearFlag():
            return world.but(flags=_without(world.flags, effect.clear)), None
        case v.Give(give=title):
            if title in world.inventory and all(place.thing != title for place in world.placed):
                return world, None
            world = _lift(world, title)
            return world.but(
                inventory=(*world.inventory, title)
            ), f"You now have {story.called(things[title])}."
        case v.GiveTagged(give_tagged=tag):
            tagged = sorted(
                t.title for t in things.values() if tag in t.tags and t.title not in world.inventory
            )
            if not tagged:
                return world, "You find nothing that you don't have already."
            drawn = (pick or stream(seed, "items", world.draws).choice)(tagged)
            return change(story, world.but(draws=world.draws + 1), v.Give(give=drawn), seed)
        case v.Remove(remove=title):
            return _part_with(story, world, title)
        case v.Put(put=title, into=container):
            world, news = _part_with(story, world, title)
            place = Placement(thing=title, container=container, scene=None if container else world.scene)
            return world.but(placed=(*world.placed, place)), news
        case v.SetState():
            return world.but(states={**world.states, effect.thing: effect.becomes}), None
        case v.Join(companion=title, leaves=leaves):
            party = _without(world.companions, title) if leaves else added(world.companions, title)
            name = capital(story.called(story.chapters[world.act].characters[title]))
            news = f"{name} {'leaves' if leaves else 'joins'} you." if party != world.companions else None
            return world.but(companions=party), news
        case v.ChangeCounter():
            return world.but(
                counters=_shift(world.counters, effect.counter, effect, -(10**9), 10**9)[0]
            ), None
        case v.ChangeAttribute():
            attributes, news = _shift(world.attributes, effect.attribute, effect, 1, 10)
            return world.but(attributes=attributes), news
        case v.ChangeSkill(skill=title):
            skills, news = _shift(world.skills, title, effect, 0, 10)
            if news and title not in world.skills:
                news = f"You learn {title}, at level {skills[title]}."
            return world.but(skills={name: level for name, level in skills.items() if level}), news
        case v.ChangeHumor():
            humors, news = _shift(world.humors, effect.humor, effect, 0, 10)
            return world.but(humors=humors), news
        case v.Go() | v.NextAct() | v.End():
            return world, None
    assert_never(effect)


def _shift(
    values: Mapping[str, int], name: str, how: v.Change, low: int, high: int
) -> tuple[dict[str, int], str | None]:
    old = values.get(name, 0)
    new = min(max(old + how.by if how.to is None else how.to, low), high)
    news = f"{name} {'rises' if new > old else 'falls'} to {new}." if new != old else None
    return {**values, name: new}, news


def _without(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    """With one fewer of the item."""
    at = items.index(item) if item in items else len(items)
    return items[:at] + items[at + 1 :]


def _lift(world: World, title: str) -> World:
    """Take a thing from where it lies."""
    at = next((index for index, place in enumerate(world.placed) if place.thing == title), len(world.placed))
    return world.but(lifted=added(world.lifted, title), placed=world.placed[:at] + world.placed[at + 1 :])


def _part_with(story: Story, world: World, title: str) -> tuple[World, str | None]:
    if title not in world.inventory:
        return _lift(world, title), None
    name = story.called(story.chapters[world.act].things[title])
    return world.but(inventory=_without(world.inventory, title)), f"You part with {name}."
