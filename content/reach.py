"""Warnings about what a player can never see. Conditions are taken to hold, so each warning is certain."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tellwright.content import vocabulary
from tellwright.content.reader import Reader
from tellwright.content.schema import Option, Scene, ThingAction
from tellwright.content.spelling import nearest
from tellwright.content.story import Chapter, Story
from tellwright.content.table import Table
from tellwright.content.walk import tables

# Stops on the map that are not scenes. No title is blank.
_END, _TRAVEL, _ANYWHERE = "", " ", "  "


def warn_of_the_unreachable(story: Story, reader: Reader) -> None:
    everything = list(tables(story.game))
    _fixed_checks(story, everything, reader)
    _unset_flags(everything, reader)
    reached = {table.ending for table in everything if isinstance(table, vocabulary.End)}
    for ending in story.game.endings:
        if ending.title not in reached:
            reader.note(ending, (), f'nothing leads here; add {{ ending = "{ending.title}" }}', "warning")
    for chapter in story.chapters.values():
        _scenes(chapter, reader)


def _fixed_checks(story: Story, everything: list[Table], reader: Reader) -> None:
    changes = [table for table in everything if isinstance(table, vocabulary.ChangeAttribute)]
    rises = {change.attribute for change in changes if change.to is not None or change.by > 0}
    falls = {change.attribute for change in changes if change.to is not None or change.by < 0}
    for rule in everything:
        if not isinstance(rule, Option | ThingAction) or not rule.skill_check:
            continue
        stat, difficulty = rule.skill_check.stat, rule.skill_check.difficulty
        if stat not in story.attributes:
            continue
        value = story.attributes[stat].value
        if value >= difficulty and stat not in falls:
            why = f"{stat} is never below {value}, and the difficulty is {difficulty}; raise the difficulty"
            reader.note(rule, ("on_fail",), f"on_fail can never be reached: {why}", "warning")
        elif value < difficulty and stat not in rises:
            why = f"{stat} is never above {value}, and the difficulty is {difficulty}; lower the difficulty"
            reader.note(rule, ("on_success",), f"on_success can never be reached: {why}", "warning")


def _unset_flags(everything: list[Table], reader: Reader) -> None:
    flags = {table.flag for table in everything if isinstance(table, vocabulary.SetFlag)}
    counters = {table.counter for table in everything if isinstance(table, vocabulary.ChangeCounter)}
    for table in everything:
        if isinstance(table, vocabulary.FlagIsSet):
            kind, name, known = "flag", table.flag, flags
        elif isinstance(table, vocabulary.CounterIn):
            kind, name, known = "counter", table.counter, counters
        else:
            continue
        if name not in known:
            meant = nearest(name, known)
            fix = f'did you mean "{meant}"?' if meant else f'add the effect {{ {kind} = "{name}" }}'
            reader.note(table, (kind,), f'nothing sets the {kind} "{name}"; {fix}', "warning")


def _scenes(chapter: Chapter, reader: Reader) -> None:
    act = chapter.act
    # Things and companions can be carried about, so their moves may be made from any scene.
    roaming = _moves((*chapter.things.values(), *chapter.characters.values(), *act.penalties))
    leads = {scene.title: _leads(scene) | {_ANYWHERE} for scene in act.scenes}
    leads |= {_ANYWHERE: roaming, _TRAVEL: {scene.title for scene in act.scenes if scene.entry}}
    back = defaultdict(set)
    for title, targets in leads.items():
        for target in targets:
            back[target if target in leads else _END].add(title)  # An unwritten scene ends the story too.
    reached, finishing = _spread(act.scenes[0].title, leads), _spread(_END, back)
    for scene in act.scenes:
        if scene.title not in reached:
            reader.note(scene, ("title",), f'nothing leads to "{scene.title}"; add a transition', "warning")
        elif scene.title not in finishing:
            fix = "lead on to a scene with nothing to do, or add an ending effect"
            reader.note(scene, ("title",), f'no ending can be reached from "{scene.title}"; {fix}', "warning")


def _moves(roots: Iterable[Table]) -> set[str]:
    return {
        table.go if isinstance(table, vocabulary.Go) else _END
        for root in roots
        for table in tables(root)
        if isinstance(table, vocabulary.Go | vocabulary.NextAct | vocabulary.End)
    }


def _leads(scene: Scene) -> set[str]:
    targets = _moves([scene]) | {way.to for way in scene.exits}
    targets |= {option.transition for option in scene.options if option.transition}
    if scene.region:
        targets.add(_TRAVEL)
    can_run_out = all(option.once or option.requires for option in scene.options)
    if default := scene.transitions.default:
        if can_run_out or any(not option.transition and not option.stay for option in scene.options):
            targets.add(default)
    elif can_run_out and not (scene.exits or scene.outcomes or scene.region):
        targets.add(_END)
    return targets


def _spread(start: str, links: Mapping[str, set[str]]) -> set[str]:
    found, queue = {start}, [start]
    while queue:
        new = links.get(queue.pop(), set()) - found
        found |= new
        queue += new
    return found
