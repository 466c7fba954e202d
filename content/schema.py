"""The tables of a game file. docs/format.md describes each key; rules that span tables are in the lint."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from tellwright.content.table import BodyPart, Humor, Level, Names, Table, Text, Title
from tellwright.content.vocabulary import Conditions, Effects

Words = tuple[Title, ...]
SomeWords = Annotated[Words, Field(min_length=1)]
SceneName = Annotated[Title, Names("scene")]
ThingName = Annotated[Title, Names("thing")]
Function = Literal["observation", "thinking", "action"]

DOOR_STATES = ("open", "closed", "locked")


def _short_for(table: type[Table], key: str) -> BeforeValidator:
    """Accept a bare string for a table with just this key."""

    def expand(value: Any) -> Any:
        return {key: value} if isinstance(value, str) else value

    return BeforeValidator(expand, json_schema_input_type=str | table)


class Entity(Table):
    """Something with a title, a summary of what it is and a prompt for how to tell it."""

    title: Title
    summary: Text
    prompt: Text | None = None


class Trait(Table):
    text: Text
    requires: Conditions = ()


class Passage(Trait):
    replaces: StrictBool = False


class Described(Entity):
    """Something that has details for a narrator."""

    traits: tuple[Annotated[Trait, _short_for(Trait, "text")], ...] = ()


class SkillCheck(Table):
    stat: Annotated[Title, Names("stat")]
    difficulty: Level


class Rule(Table):
    """Something that can happen while its conditions hold."""

    requires: Conditions = ()
    effects: Effects = ()
    once: StrictBool = False


class Branching(Rule):
    """A rule whose text and effects can depend on a check."""

    locked_reason: Text | None = None
    outcome: Text | None = None
    on_success: Text | None = None
    on_fail: Text | None = None
    success_effects: Effects = ()
    fail_effects: Effects = ()


class Option(Branching):
    text: Text
    aliases: Words = ()
    skill_check: SkillCheck | None = None
    transition: SceneName | None = None
    stay: StrictBool = False


class ThingAction(Branching):
    verbs: SomeWords
    skill_check: SkillCheck | None = None


class Contest(Branching):
    verbs: SomeWords


class Outcome(Rule):
    keywords: Annotated[tuple[ThingName, ...], Field(min_length=1)]
    goal: Title
    text: Text
    difficulty: Level = 3


class Penalty(Rule):
    text: Text
    keywords: tuple[ThingName, ...] = ()


class Topic(Rule):
    title: Title
    text: Text
    keywords: Words = ()


class Item(Table):
    name: Title
    summary: Text | None = None
    verbs: Words = ()


Inventory = tuple[Annotated[Item, _short_for(Item, "name")], ...]


class Thing(Described):
    aliases: Words = ()
    passages: tuple[Passage, ...] = ()
    requires: Conditions = ()
    portable: StrictBool = False
    tags: Words = ()
    state: Title | None = None
    states: Words = ()
    key: ThingName | None = None
    contains: tuple[ThingName, ...] | None = None
    verbs: Words = ()
    actions: tuple[ThingAction, ...] = ()

    @property
    def opens(self) -> bool:
        return not self.states and self.state in DOOR_STATES


class Attribute(Table):
    name: Title
    keywords: Words
    value: Level


class PlayerAttribute(Attribute):
    verbs: Words = ()


class Character(Described):
    inventory: Inventory
    attributes: tuple[Attribute, ...]
    role: Text | None = None
    aliases: Words = ()
    pronoun: Literal["he", "she", "they", "it"] | None = None
    contests: tuple[Contest, ...] = ()
    topics: tuple[Topic, ...] = ()
    deflections: tuple[Text, ...] = ()


class Location(Described):
    pass


class Region(Entity):
    requires: Conditions = ()


class Exit(Table):
    name: Title
    to: SceneName
    aliases: Words = ()
    door: ThingName | None = None
    text: Text | None = None
    requires: Conditions = ()
    locked_reason: Text | None = None


class Transitions(Table):
    default: SceneName | None = None


class Scene(Described):
    narrative: Text
    passages: tuple[Passage, ...] = ()
    location: Annotated[Title, Names("location")] | None = None
    characters_present: tuple[Annotated[Title, Names("character")], ...] = ()
    things_present: tuple[ThingName, ...] = ()
    options: tuple[Option, ...] = ()
    transitions: Transitions = Transitions()
    exits: tuple[Exit, ...] = ()
    effects: Effects = ()
    outcomes: tuple[Outcome, ...] = ()
    penalties: tuple[Penalty, ...] = ()
    region: Annotated[Title, Names("region")] | None = None
    entry: StrictBool = False
    thought_limit: Annotated[StrictInt, Field(ge=1, le=100)] | None = None
    narrate: StrictBool = True

    @property
    def place(self) -> str:
        """What the scene is recognised by."""
        return self.location or self.title

    def target(self, option: Option) -> str | None:
        return None if option.stay else option.transition or self.transitions.default


class Act(Entity):
    scenes: Annotated[tuple[Scene, ...], Field(min_length=1)]
    locations: tuple[Location, ...] = ()
    characters: tuple[Character, ...] = ()
    things: tuple[Thing, ...] = ()
    regions: tuple[Region, ...] = ()
    penalties: tuple[Penalty, ...] = ()


class Skill(Entity):
    functions: Annotated[tuple[Function, ...], Field(min_length=1)]
    body_parts: Annotated[tuple[BodyPart, ...], Field(min_length=1)]
    samples: tuple[Text, ...] = ()
    verbs: Words = ()
    passing: Words = ()
    searching: Words = ()

    @property
    def all_verbs(self) -> Words:
        return (*self.verbs, *self.passing, *self.searching)


class KnownSkill(Table):
    name: Annotated[Title, Names("skill")]
    level: Level


class Persona(Table):
    summary: Text
    attributes: tuple[PlayerAttribute, ...]
    prompt: Text | None = None
    inventory: Inventory = ()
    skills: tuple[KnownSkill, ...] = ()
    rolled_skills: Annotated[StrictInt, Field(ge=0, le=30)] = 0
    body: dict[BodyPart, Level] = Field(default_factory=dict)
    humors: dict[Humor, Annotated[StrictInt, Field(ge=0, le=10)]] = Field(default_factory=dict)
    companions: tuple[Annotated[Title, Names("companion")], ...] = ()


class Ending(Table):
    title: Title
    text: Text


Repeats = Annotated[StrictInt, Field(ge=2, le=1000)]


class Thresholds(Table):
    """How often something must have happened to be recognised, and how alike two topics must be."""

    location: Repeats = 2
    topic: Repeats = 2
    conversation: Repeats = 2
    similarity: Annotated[float, Field(ge=0, le=1, strict=True)] = 0.5


class Game(Entity):
    """A whole game, as its author wrote it."""

    acts: Annotated[tuple[Act, ...], Field(min_length=1)]
    player_persona: Persona | None = None
    skills: tuple[Skill, ...] = ()
    endings: tuple[Ending, ...] = ()
    synonyms: dict[Title, Title] = Field(default_factory=dict)
    recognition: Thresholds = Thresholds()
