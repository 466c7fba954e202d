"""All that a player can do to change the world, with what each move reads. The rules say what it does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from tellwright.content import vocabulary as v
from tellwright.content.packaged import data
from tellwright.content.schema import (
    Branching,
    Character,
    Exit,
    Option,
    Penalty,
    Region,
    Rule,
    Scene,
    Thing,
    ThingAction,
)
from tellwright.content.story import Chapter, Story
from tellwright.content.table import Table
from tellwright.rules import explore, options, talk, verbs
from tellwright.rules.intents import Branch, Plan, Reply, Talk
from tellwright.rules.memory import Memory, Proposal
from tellwright.rules.view import View, rule_key
from tellwright.rules.words import plain

# Something to be reached. A rule is known by its id(), a scene by its act and title.
Goal = tuple[Literal["scene", "ending", "has", "taken", "passes", "fails"], object]


@dataclass(frozen=True)
class Gate:
    """What a rule, an exit or a region waits on."""

    requires: v.Conditions
    once: str | None = None


@dataclass(frozen=True)
class Way:
    """One way that a move can turn out."""

    plan: Plan
    branch: Branch
    goals: frozenset[Goal] = frozenset()


@dataclass(eq=False)
class Move:
    source: Table  # Where the author would look.
    label: str
    ways: Callable[[View], Sequence[Way]]
    spellings: Callable[[View], Sequence[str]]
    effects: v.Effects = ()  # All that it might have.
    sees: tuple[str, ...] = ()  # The things that must be in sight,
    meets: str | None = None  # and the companion who must be there.
    first: Sequence[Gate] = ()  # Read until one is open.
    every: Sequence[Gate] = ()
    reads: Sequence[tuple[Literal["state", "place", "attribute", "skill"], str]] = ()
    topic: str | None = None
    questioned: bool = False  # Whether it can meet a goal of its own.
    chancy: bool = False
    undoes: bool = False  # Such a move is seldom a way forward.
    spends: list[str] = field(default_factory=list)


def gate(rule: Rule, key: str) -> Gate:
    return Gate(rule.requires, key if rule.once else None)


def option_gates(chapter: Chapter, scene: Scene) -> list[Gate]:
    return [gate(it, rule_key(chapter.act.title, scene.title, it.text)) for it in scene.options]


def _ways(plan: Plan | Reply | None, rule: Table | None = None) -> list[Way]:
    """Dice go both ways. An attribute's check goes one."""
    if not isinstance(plan, Plan) or plan.kind == "blocked":
        return []
    odds = plan.test.odds if plan.test else 1
    taken: Goal = "taken", id(rule)
    passing = [Way(plan, plan.success, frozenset({taken, ("passes", id(rule))}))]
    failing = [Way(plan, plan.failure, frozenset({taken, ("fails", id(rule))}))]
    return passing * (odds > 0) + failing * (odds < 1)


def _effects(*rules: Branching) -> v.Effects:
    return tuple(it for rule in rules for it in (*rule.success_effects, *rule.fail_effects, *rule.effects))


def _spent(gates: Sequence[Gate]) -> list[str]:
    return [it.once for it in gates if it.once]


def _said(*spellings: str) -> Callable[[View], Sequence[str]]:
    return lambda _: [plain(it) for it in spellings]


def _checked(story: Story, move: Move, *rules: Option | ThingAction) -> Move:
    stats = [rule.skill_check.stat for rule in rules if rule.skill_check]
    move.reads = [("attribute", stat) for stat in stats if stat in story.attributes]
    move.chancy = len(stats) > len(move.reads)
    move.questioned |= bool(stats)
    return move


def opening(scene: Scene) -> Move:
    ways = [Way(Plan(kind="begin"), Branch())]
    return Move(scene, "the opening", lambda _: ways, _said(), (v.Go(go=scene.title),))


def in_scene(story: Story, chapter: Chapter, scene: Scene) -> Iterator[Move]:
    gates, default = option_gates(chapter, scene), scene.transitions.default
    for option, own in zip(scene.options, gates, strict=True):
        target = scene.target(option)
        effects = (*_effects(option), *([v.Go(go=target)] if target else ()))
        move = Move(
            option, f'"{option.text}"', partial(_choose, option), partial(_number, option), effects,
            first=[own], spends=_spent([own]), questioned=True,
        )  # fmt: skip
        yield _checked(story, move, option)
    if default:
        onward = (v.Go(go=default),)
        yield Move(scene, '"Continue"', _continue, lambda view: [str(len(view.options))], onward, first=gates)
    for way in scene.exits:
        yield Move(
            way, f'"go {way.name}"', partial(_leave, way), _said(f"go {way.name}", way.name, *way.aliases),
            (v.Go(go=way.to),), first=[Gate(way.requires)],
            reads=[("state", way.door), ("place", way.door)] if way.door else (),
        )  # fmt: skip
    for region in chapter.act.regions if scene.region else ():
        entries = tuple(
            v.Go(go=it.title) for it in chapter.act.scenes if it.entry and it.region == region.title
        )
        yield Move(
            region, f"travelling to {region.title}", partial(_travel, region),
            _said(f"travel {region.title}"), entries, first=[Gate(region.requires)], chancy=True,
        )  # fmt: skip


def _choose(option: Option, view: View) -> list[Way]:
    return _ways(options.choose(view, option), option) if view.allows(option, view.key(option.text)) else []


def _number(option: Option, view: View) -> list[str]:
    return [str(number) for number, it in enumerate(view.options, 1) if it is option]


def _continue(view: View) -> list[Way]:
    added = [it for it in view.options[-1:] if all(it is not own for own in view.scene.options)]
    return _ways(options.choose(view, added[0])) if added else []


def _leave(way: Exit, view: View) -> list[Way]:
    return _ways(verbs.go(view, way)) if view.holds(way.requires) else []


def _travel(region: Region, view: View) -> list[Way]:
    arrivals = explore.arrivals(view, region) if region in explore.regions(view) else []
    return [Way(Plan(kind="go"), Branch(effects=(v.Go(go=title),))) for title in arrivals]


def with_character(story: Story, character: Character, present: bool) -> Iterator[Move]:
    name, meets = character.title, None if present else character.title
    for title in dict.fromkeys(topic.title for topic in character.topics):
        topics = [topic for topic in character.topics if topic.title == title]
        gates = [gate(it, talk.topic_key(character, it)) for it in topics]
        subjects = (title, *(word for topic in topics for word in topic.keywords))
        yield Move(
            topics[0], f"asking {name} about {title}", partial(_ask, character, title),
            _said(*(f"ask {name} about {it}" for it in subjects)),
            tuple(effect for topic in topics for effect in topic.effects),
            meets=meets, first=gates, topic=title, spends=_spent(gates),
        )  # fmt: skip
    known = {plain(verb) for attribute in story.attributes.values() for verb in attribute.verbs}
    for verb in sorted(known) if character.attributes else ():
        rules = [rule for rule in character.contests if verb in map(plain, rule.verbs)]
        gates = [gate(rule, verbs.contest_key(character, rule)) for rule in rules]
        for stat in story.attributes if rules else ():
            command = f"{verb} {name} with {stat}"
            yield Move(
                rules[0], f'"{command}"', partial(_contest, character, verb, stat), _said(command),
                _effects(*rules), meets=meets, first=gates, reads=[("attribute", stat)], spends=_spent(gates),
            )  # fmt: skip


def _ask(character: Character, title: str, view: View) -> list[Way]:
    said = Talk(character=character.title, words=title)
    topics = [topic for topic in talk.open_topics(view, character) if topic.title == title]
    return _ways(talk.reply(view, Memory(), said, topics[0], title)) if topics else []


def _contest(character: Character, verb: str, stat: str, view: View) -> list[Way]:
    return _ways(verbs.contest(view, character, verb, stat))


def _answering(thing: Thing, *typed: str) -> list[ThingAction]:
    return [action for action in thing.actions if {*typed} & {*map(plain, action.verbs)}]


def _action_gates(thing: Thing, actions: Sequence[ThingAction]) -> list[Gate]:
    return [gate(action, verbs.action_key(thing, action)) for action in actions]


def authored_on(story: Story, thing: Thing) -> Iterator[Move]:
    for verb in dict.fromkeys(plain(verb) for action in thing.actions for verb in action.verbs):
        actions = _answering(thing, verb)
        gates = _action_gates(thing, actions)
        move = Move(
            actions[0], f'"{verb} {thing.title}"', partial(_act, thing, verb),
            _said(*(f"{verb} {name}" for name in (thing.title, *thing.aliases))),
            _effects(*actions), (thing.title,), first=gates, spends=_spent(gates),
        )  # fmt: skip
        yield _checked(story, move, *actions)


def _act(thing: Thing, verb: str, view: View) -> list[Way]:
    allowed = (it for it in _answering(thing, verb) if view.allows(it, verbs.action_key(thing, it)))
    return _ways(verbs.own_action(view, thing, verb), next(allowed, None))


def built_in_on(thing: Thing, movable: bool, containers: Sequence[Thing]) -> Iterator[Move]:
    """A built-in verb can be had unless the author has answered each of the verbs that lead to it."""
    title = thing.title

    def move(verb: str, effect: v.Effect, other: Thing | None = None, **others: str) -> Move:
        def ways(view: View) -> list[Way]:
            free = any(verbs.own_action(view, thing, it) is None for it in (verb, *others))
            return _ways(verbs.ON_THINGS[verb](view, thing, other)) if free else []

        rest = f"{title} in {other.title}" if other else title
        typed = [f"{it} {rest}" for it in (verb, *data("rules", "parser")["verbs"][verb])]
        needed = [title, other.title if other else None, thing.key if verb in ("lock", "unlock") else None]
        return Move(
            thing, f'"{typed[0]}"', ways, _said(*typed, *others.values()), (effect,),
            sees=(*filter(None, needed),), every=_action_gates(thing, _answering(thing, verb, *others)),
            reads=[("state", it.title) for it in (thing, other) if it and it.opens],
            undoes=verb in ("drop", "put", "close", "lock"),
        )  # fmt: skip

    if movable:
        yield move("take", v.Give(give=title))
        yield move("drop", v.Put(put=title), put=f"put {title}")
        for container in (it for it in containers if it is not thing):
            yield move("put", v.Put(put=title, into=container.title), container)
    if thing.opens:
        yield move("open", v.SetState(thing=title, becomes="open"))
        yield move("close", v.SetState(thing=title, becomes="closed"))
    if thing.key:
        use = f"use {thing.key} on {title}"
        yield move("unlock", v.SetState(thing=title, becomes="closed"), use=use)
        yield move("lock", v.SetState(thing=title, becomes="locked"), use=use)


def on_keyword(chapter: Chapter, scene: Scene, keyword: Thing, losable: Sequence[str]) -> Iterator[Move]:
    """Success at each aim, and failure with each penalty. `losable` are action skills that may go."""
    act, word, humors = chapter.act, keyword.title, data("rules", "humors")

    def move(source: Table, goal: str, ways: Callable[[View], list[Way]], effects: v.Effects) -> Move:
        def if_able(view: View) -> list[Way]:
            able = view.skills("action") and any(it is keyword for it in explore.keywords(view))
            return ways(view) if able else []

        label = f"failing on the {word}" if isinstance(source, Penalty) else f"managing to {goal}"
        return Move(
            source, label, if_able, _said(f"try to {goal} on {word}"), effects, (word,),
            reads=[("skill", skill) for skill in losable], chancy=True,
        )  # fmt: skip

    def succeed(key: str | None, humor: str | None, view: View) -> list[Way]:
        on_offer = explore.outcomes(view, word)
        if key not in on_offer if key else len(on_offer) >= explore.MAX_ACTIONS:
            return []
        skill = view.skills("action")[0].title
        aim = Proposal(keyword=word, skill=skill, deed="", text="", goal="", outcome=key, humor=humor)
        return _ways(explore.take_action(view, aim))[:1]

    def fail(penalty: Penalty, view: View) -> list[Way]:
        return [
            Way(Plan(kind="explore"), branch)
            for branch in explore.penalties(view, word)
            if (branch.blocks[0].text, branch.effects) == (penalty.text, penalty.effects)
        ]

    linked = [
        (rule_key(act.title, scene.title, it.goal, it.text), it)
        for it in scene.outcomes
        if word in it.keywords
    ]
    for key, outcome in linked:
        made = move(outcome, outcome.goal, partial(succeed, key, None), outcome.effects)
        made.first = [gate(outcome, key)]
        made.spends = _spent(made.first)
        yield made
    crowd = [gate(it, key) for key, it in linked] if len(linked) >= explore.MAX_ACTIONS else []
    for humor, aim in humors.items():
        made = move(keyword, aim["goal"], partial(succeed, None, humor), (v.ChangeHumor(humor=humor),))
        made.every = crowd
        yield made
    own = [(it, gate(it, rule_key(act.title, scene.title, it.text))) for it in scene.penalties]
    own = [pair for pair in own if word in (pair[0].keywords or [word])]
    shared = [(it, gate(it, it.text)) for it in act.penalties if word in (it.keywords or [word])]
    for group, ahead in ((own, []), (shared, [it for _, it in own])):
        for penalty, its_gate in group:
            made = move(penalty, "meddle", partial(fail, penalty), penalty.effects)
            made.first, made.every, made.spends = ahead, [its_gate], _spent([its_gate])
            yield made
