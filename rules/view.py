"""The world from where the player stands. Whatever is hidden cannot be had through a `View`'s lists."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from tellwright.content.schema import (
    Character,
    Exit,
    Function,
    Location,
    Option,
    Passage,
    Rule,
    Scene,
    Skill,
    Thing,
    Trait,
)
from tellwright.content.story import Story
from tellwright.content.vocabulary import Conditions
from tellwright.rules.conditions import all_hold, state_of
from tellwright.rules.world import World

_CONTINUE = Option(text="Continue", aliases=("go on", "next"))


def rule_key(*names: str) -> str:
    """What a rule is known by in a save: its words, which outlast a change of order."""
    return " / ".join(names)


class View:
    def __init__(self, story: Story, world: World) -> None:
        self.story = story
        self.world = world
        self.chapter = story.chapters[world.act]
        self.scene: Scene = self.chapter.scenes[world.scene]
        self.location: Location | None = self.chapter.locations.get(self.scene.location or "")

    def holds(self, conditions: Conditions) -> bool:
        return all_hold(self.story, self.world, conditions)

    def spent(self, rule: Rule, key: str) -> bool:
        return rule.once and key in self.world.used

    def allows(self, rule: Rule, key: str) -> bool:
        return not self.spent(rule, key) and self.holds(rule.requires)

    def key(self, *names: str) -> str:
        """The key of one of this scene's rules."""
        return rule_key(self.world.act, self.world.scene, *names)

    def name(self, entity: Thing | Character) -> str:
        return self.story.called(entity)

    def state(self, thing: Thing) -> str | None:
        return state_of(self.story, self.world, thing.title)

    def is_shut(self, thing: Thing) -> bool:
        return thing.opens and self.state(thing) != "open"

    @cached_property
    def characters(self) -> list[Character]:
        titles = dict.fromkeys((*self.scene.characters_present, *self.world.companions))
        return [self.chapter.characters[title] for title in titles]

    @cached_property
    def carried(self) -> list[Thing]:
        return [self.chapter.things[title] for title in self.world.inventory]

    @cached_property
    def lying(self) -> list[Thing]:
        """The things in the scene itself, not in containers."""
        authored = (*self.scene.things_present, *(way.door for way in self.exits if way.door))
        return self._present(authored, (p.thing for p in self.world.placed if p.scene == self.world.scene))

    def contents(self, thing: Thing) -> list[Thing]:
        if self.is_shut(thing):
            return []
        placed = (p.thing for p in self.world.placed if p.container == thing.title)
        return self._present(thing.contains or (), placed)

    def _present(self, authored: Iterable[str], placed: Iterable[str]) -> list[Thing]:
        things = (self.chapter.things[title] for title in dict.fromkeys(authored))
        there = [t for t in things if t.title not in self.world.lifted and self.holds(t.requires)]
        return there + [self.chapter.things[title] for title in placed]

    def within(self, things: Iterable[Thing]) -> Iterator[Thing]:
        """The things, and all that can be seen inside them."""
        queue, seen = list(things), set()
        for thing in queue:
            if thing.title not in seen:
                seen.add(thing.title)
                queue += self.contents(thing)
                yield thing

    @cached_property
    def things(self) -> list[Thing]:
        """Everything in sight or in hand."""
        return list(self.within((*self.lying, *self.carried)))

    @cached_property
    def exits(self) -> list[Exit]:
        return [way for way in self.scene.exits if way.locked_reason or self.holds(way.requires)]

    def door(self, way: Exit) -> Thing | None:
        """An exit's door, unless it has been taken away."""
        return self.chapter.things[way.door] if way.door and way.door not in self.world.lifted else None

    @cached_property
    def options(self) -> list[Option]:
        """The options that are listed, locked ones too."""
        unspent = [option for option in self.scene.options if not self.spent(option, self.key(option.text))]
        listed = [option for option in unspent if option.locked_reason or self.holds(option.requires)]
        if self.scene.transitions.default and not any(self.holds(option.requires) for option in listed):
            listed.append(_CONTINUE)
        return [] if self.world.ended else listed

    def skills(self, function: Function) -> list[Skill]:
        known = (self.story.skills[title] for title in self.world.skills)
        return [skill for skill in known if function in skill.functions]

    def traits(self, traits: Iterable[Trait]) -> list[str]:
        return [trait.text for trait in traits if self.holds(trait.requires)]

    def prose(self, text: str, passages: Iterable[Passage]) -> str:
        true = [passage for passage in passages if self.holds(passage.requires)]
        text = next((passage.text for passage in true if passage.replaces), text)
        return "\n\n".join((text, *(passage.text for passage in true if not passage.replaces)))

    @cached_property
    def narrative(self) -> str:
        return self.prose(self.scene.narrative, self.scene.passages)

    def has_visited(self, scene: str) -> bool:
        return scene in self.world.scenes.get(self.world.act, {})
