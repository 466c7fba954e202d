"""A game arranged for looking things up by title."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from tellwright.content.schema import Act, Character, Game, Item, Location, Persona, Scene, Skill, Thing

_NOBODY = Persona(summary="The player.", attributes=())


def slug(title: str) -> str:
    """Lower case, with one hyphen for each run of anything but letters, their marks and digits."""
    runs = groupby(title.lower(), lambda char: char.isalnum() or unicodedata.category(char)[0] == "M")
    return "-".join("".join(run) for is_word, run in runs if is_word)


def _as_thing(item: Item) -> Thing:
    return Thing.model_construct(title=item.name, summary=item.summary or "", verbs=item.verbs, portable=True)


class Chapter:
    """An act, with the characters and things as they are defined by then."""

    def __init__(self, act: Act, characters: dict[str, Character], things: dict[str, Thing]) -> None:
        self.act = act
        self.scenes: dict[str, Scene] = {scene.title: scene for scene in act.scenes}
        self.locations: dict[str, Location] = {location.title: location for location in act.locations}
        self.characters = characters | {character.title: character for character in act.characters}
        self.things = things | {thing.title: thing for thing in act.things}


class Story:
    def __init__(self, game: Game, bank: Iterable[Skill] = ()) -> None:
        self.game = game
        self.persona = game.player_persona or _NOBODY
        self.attributes = {attribute.name: attribute for attribute in self.persona.attributes}
        self.skills = {skill.title: skill for skill in (*bank, *game.skills)}
        self.endings = {ending.title: ending for ending in game.endings}
        self.locations = {location.title for act in game.acts for location in act.locations}
        cast = [character for act in game.acts for character in act.characters]
        self.topics = {topic.title for character in cast for topic in character.topics}
        self.items: dict[str, Item] = {}
        for item in (*self.persona.inventory, *(item for character in cast for item in character.inventory)):
            if item.name not in self.items or (item.summary and not self.items[item.name].summary):
                self.items[item.name] = item
        # An act uses its own definition, else the latest before it, else the first after it.
        characters = {character.title: character for character in reversed(cast)}
        things = {name: _as_thing(item) for name, item in self.items.items()}
        things |= {thing.title: thing for act in reversed(game.acts) for thing in act.things}
        self.chapters: dict[str, Chapter] = {}
        for act in game.acts:
            chapter = self.chapters[act.title] = Chapter(act, characters, things)
            characters, things = chapter.characters, chapter.things
        self.first_states = {
            thing.title: thing.state or thing.states[0]
            for act in reversed(game.acts)
            for thing in act.things
            if thing.state or thing.states
        }

    def act_after(self, title: str) -> Act | None:
        index = list(self.chapters).index(title) + 1
        return self.game.acts[index] if index < len(self.game.acts) else None

    def called(self, entity: Thing | Character) -> str:
        """A title as it stands in a sentence: "the gate", "Marta", "the Harbour Master"."""
        title = entity.title
        first, _, _ = title.partition(" ")
        if first.lower() in ("the", "a", "an", "your", "some"):
            return first.lower() + title.removeprefix(first)
        if first in self._after_the or title[0].islower():
            return f"the {title}"
        proper = isinstance(entity, Character) or first.endswith(("'s", "’s"))
        return title if proper else f"the {title}"

    @cached_property
    def _after_the(self) -> set[str]:
        """The capitalised words that the author's prose puts an article before, more often than not."""
        prose = " ".join(scene.narrative for act in self.game.acts for scene in act.scenes)
        balance: dict[str, int] = {}
        for article, word in re.findall(r"\b((?:[Tt]he|[Aa]n?)\s+)?(\w+)", prose):
            weight = 1 if article else -1 if word[0].isupper() else 0
            balance[word.capitalize()] = balance.get(word.capitalize(), 0) + weight
        return {word for word, lead in balance.items() if lead > 0}
