"""The rules of the format that span more than one key: names, uniqueness, and what goes with what."""

from collections.abc import Collection, Iterable
from typing import get_args

from tellwright.content import schema, vocabulary
from tellwright.content.bank import skill_bank
from tellwright.content.faults import KeyPath
from tellwright.content.reach import warn_of_the_unreachable
from tellwright.content.reader import BLANK, Reader
from tellwright.content.spelling import nearest
from tellwright.content.story import Chapter, Story, slug
from tellwright.content.table import Kind, Table
from tellwright.content.walk import references, tables

_SUGGESTIONS = 200  # Finding a near miss is slow, so only so many faults get one.
_DEFINED_IN = {
    "scene": "[[acts.scenes]] of this act", "location": "[[acts.locations]] of this act",
    "character": "[[acts.characters]] of this act", "region": "[[acts.regions]] of this act",
    "companion": "[[acts.characters]]", "thing": "[[acts.things]]", "ending": "[[endings]]",
    "attribute": "[[player_persona.attributes]]", "stat": "[[player_persona.attributes]]",
    "skill": "[[skills]]", "place": "[[acts.scenes]] or [[acts.locations]]",
    "tag": "a thing's tags", "topic": "[[acts.characters.topics]]",
}  # fmt: skip


def lint(game: schema.Game, reader: Reader) -> None:
    story = Story(game, skill_bank())
    checker = _Checker(story, reader)
    checker.unique("act", game.acts)
    checker.unique("ending", game.endings)
    checker.unique("skill", game.skills)
    for table in (story.persona, *game.skills):
        checker.check(table, story.chapters[game.acts[0].title])
    for act in game.acts:
        first = story.chapters[act.title]
        checker.check(act, Chapter(act, first.characters, first.things))
    if not any(fault.severity == "error" for fault in reader.faults):
        warn_of_the_unreachable(story, reader)


def _inside(chapter: Chapter, titles: Iterable[str]) -> set[str]:
    """All that the things hold, at any depth."""
    inside: set[str] = set()
    queue = [*titles]
    while queue:
        if thing := chapter.things.get(queue.pop()):
            queue += {*(thing.contains or ())} - inside
            inside.update(thing.contains or ())
    return inside


class _Checker:
    def __init__(self, story: Story, reader: Reader) -> None:
        self.story = story
        self.reader = reader
        self.note = reader.note
        acts = story.game.acts
        self.everywhere: dict[Kind, Collection[str]] = {
            "place": story.locations | {scene.title for act in acts for scene in act.scenes},
            "attribute": story.attributes,
            "skill": story.skills,
            "stat": {*story.attributes, *story.skills},
            "ending": story.endings,
            "tag": {tag for act in acts for thing in act.things for tag in thing.tags},
            "topic": story.topics,
        }

    def check(self, root: Table, chapter: Chapter) -> None:
        names: dict[Kind, Collection[str]] = {
            **self.everywhere,
            "scene": chapter.scenes,
            "location": chapter.locations,
            "character": {character.title for character in chapter.act.characters},
            "region": {region.title for region in chapter.act.regions},
            "companion": chapter.characters,
            "thing": chapter.things,
        }
        for table in filter(self.reader.knows, tables(root)):
            for keys, kind, name in references(table):
                if name != BLANK and name not in names[kind]:
                    self.unknown(table, keys, kind, name, names[kind])
            self.table(table, chapter)

    def unknown(self, table: Table, keys: KeyPath, kind: Kind, name: str, known: Collection[str]) -> None:
        before, colon, _ = name.partition(":")
        meant = nearest(name, known) if len(self.reader.faults) < _SUGGESTIONS else None
        elsewhere = kind == "scene" and [act for act, it in self.story.chapters.items() if name in it.scenes]
        if colon and before.strip() in known:
            fix = f'write the title alone, "{before.strip()}", and put the rest in its summary'
        elif elsewhere:
            fix = f'it is in the act "{elsewhere[0]}", and only {{ next_act = true }} leaves an act'
        else:
            fix = f"add it to {_DEFINED_IN[kind]}"
            fix = f'did you mean "{meant}"? If not, {fix}' if meant else fix
        self.note(
            table, keys, f'there is no {kind} "{name}"; {fix}', "unwritten" if kind == "scene" else "error"
        )

    def unique(self, kind: str, group: Iterable[Table], key: str = "title") -> None:
        seen: dict[str, Table] = {}
        for table in group:
            title = getattr(table, key)
            first = seen.setdefault(slug(title), table)
            if first is not table and title != BLANK:
                other = f'"{getattr(first, key)}" on line {self.reader.line(first, key)}'
                self.note(table, (key,), f'the {kind} "{title}" has the same slug as {other}; rename one')

    def table(self, table: Table, chapter: Chapter) -> None:
        match table:
            case schema.Act():
                self.act(table)
            case schema.Scene():
                self.scene(table, chapter)
            case schema.Thing():
                self.thing(table, chapter)
            case schema.Branching():
                self.branching(table)
            case schema.Character() | schema.Persona():
                self.unique("attribute", table.attributes, "name")
            case schema.Skill():
                if {"observation", "thinking"} & {*table.functions} and len(table.samples) < 2:
                    self.note(table, ("samples",), "a voice needs at least two samples of how it talks")
                if "action" in table.functions and not table.verbs:
                    self.note(table, ("verbs",), 'an action skill needs verbs, such as ["lean on"]')
            case schema.Exit(door=str(door)) if door in chapter.things and not chapter.things[door].opens:
                self.note(table, ("door",), f'"{door}" does not open; give it state = "closed"')
            case vocabulary.ThingIs():
                self.state(table, "is", table.state, chapter.things.get(table.thing), "unlocked")
            case vocabulary.SetState():
                self.state(table, "becomes", table.becomes, chapter.things.get(table.thing))
            case vocabulary.Range(at_least=int(low), at_most=int(high)) if low > high:
                self.note(table, (), "at_least is more than at_most, so this never holds; swap them")
            case vocabulary.Change(to=int()) if "by" in table.model_fields_set:
                self.note(table, (), 'give "by" or "to", not both')

    def act(self, act: schema.Act) -> None:
        self.unique("scene", act.scenes)
        self.unique("location", act.locations)
        self.unique("character", act.characters)
        self.unique("thing", act.things)
        self.unique("region", act.regions)
        entered = {scene.region for scene in act.scenes if scene.entry}
        for region in act.regions:
            if region.title not in entered:
                self.note(region, (), f'the region "{region.title}" needs a scene with entry = true')

    def scene(self, scene: schema.Scene, chapter: Chapter) -> None:
        self.unique("exit", scene.exits, "name")
        present = {*scene.things_present, *(way.door for way in scene.exits)}
        present |= _inside(chapter, scene.things_present)
        rules: list[schema.Outcome | schema.Penalty] = [*scene.outcomes, *scene.penalties]
        for rule in rules:
            for index, word in enumerate(rule.keywords):
                if word in chapter.things and word not in present:
                    self.note(rule, ("keywords", index), f'"{word}" is not here; add it to things_present')
        for effect in scene.effects:
            if isinstance(effect, vocabulary.Go):
                self.note(effect, (), 'a scene\'s own effects cannot "go"; use transitions.default')
        persona = self.story.persona
        known = [self.story.skills[skill.name] for skill in persona.skills if skill.name in self.story.skills]
        lacking = {*get_args(schema.Function)} - {use for skill in known for use in skill.functions}
        if scene.outcomes and lacking and persona.rolled_skills < len(lacking):
            need = f"the player needs a skill for {' and for '.join(sorted(lacking))} to explore here"
            fix = "add one that `tellwright skills` lists to player_persona.skills, or rolled_skills = 6"
            self.note(scene, ("outcomes",), f"{need}; {fix}")

    def thing(self, thing: schema.Thing, chapter: Chapter) -> None:
        if thing.state and thing.state not in (thing.states or schema.DOOR_STATES):
            self.note(thing, ("state",), f'list "{thing.state}" in "states", or use open, closed or locked')
        if thing.key and not thing.opens:
            self.note(thing, ("key",), 'only what opens can have a key; add state = "locked"')
        if thing.title in _inside(chapter, [thing.title]):
            self.note(thing, ("contains",), f'"{thing.title}" is inside itself; take it out')

    def branching(self, rule: schema.Branching) -> None:
        if isinstance(rule, schema.Contest) or getattr(rule, "skill_check", None):
            for key in ("on_success", "on_fail"):
                if getattr(rule, key) is None:
                    self.note(rule, ("skill_check",), f'a check needs "{key}"; add {key} = "..."')
        elif isinstance(rule, schema.ThingAction) and not rule.outcome:
            self.note(rule, (), 'an action with no check needs "outcome"; add outcome = "..."')
        else:
            for key in ("on_success", "on_fail", "success_effects", "fail_effects"):
                if getattr(rule, key):
                    self.note(rule, (key,), f'"{key}" is never used; add a skill_check', "warning")
        if isinstance(rule, schema.Option) and rule.stay and rule.transition:
            self.note(rule, ("stay",), 'an option cannot have both "stay" and a transition; remove one')

    def state(self, table: Table, key: str, state: str, thing: schema.Thing | None, *also: str) -> None:
        if thing is None or state == BLANK:
            return
        states = (*schema.DOOR_STATES, *also) if thing.opens else thing.states
        if state not in states:
            fix = f"its states are {', '.join(states)}" if states else 'give it "state" or "states"'
            self.note(table, (key,), f'"{thing.title}" is never "{state}"; {fix}')
