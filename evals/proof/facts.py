"""A world taken apart into numbered facts, so that a search can keep some of them and ignore the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, assert_never

from tellwright.content import vocabulary as v
from tellwright.content.schema import DOOR_STATES
from tellwright.content.story import Story
from tellwright.content.walk import tables
from tellwright.rules.avatar import ROLLED_LEVELS, new_world
from tellwright.rules.conditions import state_of, visits
from tellwright.rules.world import Placement, World

Kind = Literal[
    "flag", "used", "companion", "place", "state", "counter", "attribute", "skill", "humor", "visited",
    "asked",
]  # fmt: skip
Fact = int
Mask = int  # A set of facts, one bit each.
Known = Mapping[Fact, Any]

EVERYTHING: Mask = -1

_SETS = {"flag": "flags", "used": "used", "companion": "companions"}
_NUMBERS = {
    "counter": "counters", "attribute": "attributes", "skill": "skills", "humor": "humors", "asked": "asked",
}  # fmt: skip


class Whereabouts(NamedTuple):
    """The value of a thing's "place"."""

    held: int = 0
    lifted: bool = True
    left: tuple[tuple[str | None, str | None], ...] = ()  # The scene or else the container.


def each(mask: Mask) -> Iterator[Fact]:
    while mask:
        fact = mask.bit_length() - 1
        mask ^= 1 << fact
        yield fact


def union(masks: Iterable[Mask]) -> Mask:
    total = 0
    for mask in masks:
        total |= mask
    return total


def mask_of(facts: Iterable[Fact]) -> Mask:
    return union(1 << fact for fact in facts)


class Facts:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.names: list[tuple[Kind, str]] = []
        self.initial: list[Any] = []
        self._start = new_world(story, 0)
        self._numbers: dict[tuple[Kind, str], Fact] = {}
        self._bounds: dict[tuple[Kind, str], set[int]] = defaultdict(lambda: {1})
        self._steps: dict[str, set[int]] = defaultdict(set)
        self._states: dict[str, set[str]] = defaultdict(set)
        self._tagged: dict[str, set[str]] = defaultdict(set)
        for table in tables(story.game):
            if isinstance(table, v.Range):
                bounds = (table.at_least, table.at_most)
                self._bounds[_tested(table)] |= {bound for bound in bounds if bound is not None}
            elif isinstance(table, v.ChangeCounter) and table.to is None:
                self._steps[table.counter].add(table.by)
        for thing in (thing for act in story.game.acts for thing in act.things):
            self._states[thing.title] |= {*(DOOR_STATES if thing.opens else thing.states)}
            for tag in thing.tags:
                self._tagged[tag].add(thing.title)

    def number(self, kind: Kind, name: str) -> Fact:
        if (kind, name) not in self._numbers:
            self._numbers[kind, name] = len(self.names)
            self.names.append((kind, name))
            self.initial.append(self.value(self._start, len(self.names) - 1))
        return self._numbers[kind, name]

    def bit(self, kind: Kind, name: str) -> Mask:
        return 1 << self.number(kind, name)

    def read_by(self, conditions: Iterable[v.Condition]) -> Mask:
        inner = (table for condition in conditions for table in tables(condition))
        return union(self.bit(*_tested(it)) for it in inner if not isinstance(it, v.Not | v.AnyOf | v.AllOf))

    def written_by(self, effects: Iterable[v.Effect]) -> Mask:
        return union(self.bit(kind, name) for effect in effects for kind, name in self.changed(effect))

    def changed(self, effect: v.Effect) -> list[tuple[Kind, str]]:
        match effect:
            case v.SetFlag(flag=name) | v.ClearFlag(clear=name):
                return [("flag", name)]
            case v.Give(give=name) | v.Remove(remove=name) | v.Put(put=name):
                return [("place", name)]
            case v.GiveTagged():
                return [("place", name) for name in sorted(self._tagged[effect.give_tagged])]
            case v.SetState():
                return [("state", effect.thing)]
            case v.Join():
                return [("companion", effect.companion)]
            case v.ChangeCounter():
                return [("counter", effect.counter)]
            case v.ChangeAttribute():
                return [("attribute", effect.attribute)]
            case v.ChangeSkill():
                return [("skill", effect.skill)]
            case v.ChangeHumor():
                return [("humor", effect.humor)]
            case v.Go() | v.NextAct() | v.End():
                return []
        assert_never(effect)

    def value(self, world: World, fact: Fact) -> Any:
        """A count that moves one way only stops just past the last bound that a condition puts on it."""
        kind, name = self.names[fact]
        if kind in _SETS:
            return name in getattr(world, _SETS[kind])
        if kind == "state":
            return state_of(self.story, world, name)
        if kind == "place":
            left = tuple((it.scene, it.container) for it in world.placed if it.thing == name)
            return Whereabouts(world.inventory.count(name), name in world.lifted, left)
        if kind == "visited":
            count = visits(self.story, world, name)
        else:
            count = getattr(world, _NUMBERS[kind]).get(name, 0)
        if kind in ("counter", "visited", "asked"):
            steps, bounds = self._steps[name] if kind == "counter" else {1}, self._bounds[kind, name]
            count = min(count, max(bounds) + 1) if all(step >= 0 for step in steps) else count
            count = max(count, min(bounds) - 1) if all(step <= 0 for step in steps) else count
        return count

    def world(self, act: str, scene: str, known: Known) -> World:
        """The first world, but for the place and these facts."""
        start = self._start
        new: dict[str, Any] = {"act": act, "scene": scene, "scenes": {act: {}}}

        def change(field: str, name: str, value: Any) -> None:
            new[field] = {**new.get(field, getattr(start, field)), name: value}

        def hold(field: str, name: str, count: int) -> None:
            new[field] = (
                *(it for it in new.get(field, getattr(start, field)) if it != name),
                *[name] * count,
            )

        for fact, value in known.items():
            kind, name = self.names[fact]
            if value == self.initial[fact]:
                continue
            if kind in _SETS:
                hold(_SETS[kind], name, value)
            elif kind == "place":
                hold("inventory", name, value.held)
                hold("lifted", name, value.lifted)
                left = (Placement(thing=name, scene=at, container=within) for at, within in value.left)
                new["placed"] = (*new.get("placed", ()), *left)
            elif kind == "visited" and name not in self.story.locations:
                new["scenes"][act][name] = value
            else:
                change({"state": "states", "visited": "places"}.get(kind) or _NUMBERS[kind], name, value)
        new["skills"] = {name: level for name, level in new.get("skills", start.skills).items() if level}
        return start.but(**new)

    def guesses(self, fact: Fact, scene: str, containers: Iterable[str]) -> list[Any]:
        """A value of each sort that a rule in this scene could tell apart."""
        kind, name = self.names[fact]
        if kind in _SETS:
            return [False, True]
        if kind == "state":
            return sorted(self._states[name])
        if kind == "place":
            spots = [(scene, None), *((None, it) for it in containers if it != name)]
            fixed = [Whereabouts(lifted=False), Whereabouts(held=1), Whereabouts()]
            return [*fixed, *(Whereabouts(left=(spot,)) for spot in spots)]
        if kind in ("attribute", "skill", "humor"):
            return [*range(kind == "attribute", 11)]
        near = {0, *(bound + step for bound in self._bounds[kind, name] for step in (-2, -1, 0, 1))}
        return sorted(count for count in near if count >= 0 or kind == "counter")

    def rolled(self, fact: Fact) -> list[int]:
        """The levels that a skill may start at, if the seed decides."""
        (kind, name), persona = self.names[fact], self.story.persona
        if kind == "skill" and persona.rolled_skills and all(it.name != name for it in persona.skills):
            return [0, *range(ROLLED_LEVELS[0], ROLLED_LEVELS[1] + 1)]
        return []


def _tested(condition: object) -> tuple[Kind, str]:
    match condition:
        case v.FlagIsSet():
            return "flag", condition.flag
        case v.Carries():
            return "place", condition.has
        case v.ThingIs():
            return "state", condition.thing
        case v.Accompanied():
            return "companion", condition.companion
        case v.CounterIn():
            return "counter", condition.counter
        case v.AttributeIn():
            return "attribute", condition.attribute
        case v.SkillIn():
            return "skill", condition.skill
        case v.HumorIn():
            return "humor", condition.humor
        case v.VisitsIn():
            return "visited", condition.visited
        case v.AskedIn():
            return "asked", condition.asked
    raise NotImplementedError(f"The search does not know what {condition!r} reads.")
