"""Puts an author's questions to the search, and words the answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

from tellwright.content.bank import skill_bank
from tellwright.content.faults import KeyPath
from tellwright.content.schema import Game, Option, Thing, ThingAction
from tellwright.content.story import Story
from tellwright.content.table import Table
from tellwright.content.vocabulary import Carries, End
from tellwright.content.walk import tables
from tellwright.evals.proof.moves import Goal
from tellwright.evals.proof.routes import Route, route
from tellwright.evals.proof.search import Leg, Player, Search, careless, scout, thorough, tidy
from tellwright.evals.proof.stages import Stages
from tellwright.evals.proof.traps import traps
from tellwright.evals.proof.turns import OverLimit, Turns

Kind = Literal["scene", "option", "ending", "check", "key", "dead end"]

_AFTER_A_TRAP = 2000  # States to spend on looking for more.


@dataclass(frozen=True)
class Finding:
    kind: Kind
    table: Table
    keys: KeyPath
    message: str
    route: Route | None = None  # To the fault, or as near as a player can get.


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding]
    walkthroughs: dict[str | None, Route]  # By ending. None is the end of the last act.
    unsettled: list[str]  # What the search could not show either way.
    at_limit: bool
    states: int

    @property
    def proved(self) -> bool:
        """Whether every question was settled, and an ending can be reached from every state."""
        return not self.unsettled and all(it.kind != "dead end" for it in self.findings)


def prove(game: Game, limit: int) -> Verdict:
    """`limit` is the number of states that each of the search's four passes may visit."""
    return _Inquiry(Story(game, skill_bank()), limit).verdict()


class _Inquiry:
    def __init__(self, story: Story, limit: int) -> None:
        self.story, self.limit = story, limit
        self.stages = Stages(story)
        self.turns = Turns(self.stages)
        self.met: dict[Goal, Leg] = {}
        self.never: set[Goal] = set()
        self.unsettled: list[str] = []
        self.at_limit = False
        self._route = cache(self._play)

    def verdict(self) -> Verdict:
        endings: list[Goal] = [("ending", title) for title in (*self.story.endings, None)]
        questions = dict(self._questions())
        with self._pass():
            scout(self.turns, self.met)
        with self._pass():
            for player in (tidy, thorough):
                self._settle((goal for goal in (*endings, *questions) if goal not in self.met), player)
        self.unsettled += [f"whether {it}" for goal, it in questions.items() if not self._is_settled(goal)]
        faults = [*self._faults()]
        with self._pass():  # These have paths already, but the scout's may ramble.
            self._settle((goal for goal in endings if goal in self.met), tidy)
            self._settle((near for _, near in faults if near in self.met), thorough)
        findings = [
            Finding(it.kind, it.table, it.keys, it.message, self._route(near)) for it, near in faults
        ] + [*self._dead_ends()]
        walkthroughs = {}
        for title in (*self.story.endings, None):
            if found := self._route(("ending", title)):
                walkthroughs[title] = found
            elif ("ending", title) in self.met:
                self.unsettled.append(f'which seed and commands lead to "{title or "The End"}"')
        return Verdict(findings, walkthroughs, self.unsettled, self.at_limit, self.turns.visited)

    @contextmanager
    def _pass(self) -> Iterator[None]:
        self.turns.limit = self.turns.visited + self.limit
        try:
            yield
        except OverLimit:
            self.at_limit = True

    def _is_settled(self, goal: Goal) -> bool:
        return goal in self.met or goal in self.never

    def _settle(self, goals: Iterable[Goal], player: Player) -> None:
        """Find the player's shortest path to each goal, if there is one. One search often settles many."""
        pending, searches = dict.fromkeys(goals), cache(partial(Search, self.turns, player=player))
        while pending:
            goal, kept = next(iter(pending)), 0
            while goal in pending:
                search = searches(kept)
                for _ in search.run(goal):
                    pass
                for other in [*pending]:
                    if other in search.met:
                        leg, cheats = search.attempt_goal(other)
                        kept |= cheats if other == goal else 0
                        if not cheats:
                            self.met[other] = leg
                            del pending[other]
                    elif search.exhausted:
                        self.never |= {other} if player is thorough else set()
                        del pending[other]

    def _play(self, goal: Goal | None) -> Route | None:
        return route(self.turns, self.met[goal]) if goal in self.met else None

    def _dead_ends(self) -> Iterator[Finding]:
        found: dict[int, Leg] = {}
        turns, kept, wanted, at_limit = self.turns, 0, None, self.at_limit
        with self._pass():
            while wanted != 0:
                legs, wanted = traps(search := Search(turns, kept, careless))
                if legs and not found:  # There is no proof to be had, so the author need not wait for one.
                    turns.limit = min(turns.limit, turns.visited + _AFTER_A_TRAP + 3 * len(search.parents))
                found |= {id(leg.step and leg.step.move.source): leg for leg in legs}
                kept |= wanted
        if found:
            self.at_limit = at_limit
        if wanted != 0:
            unknown = (
                "there are more ways to be stuck" if found else "an ending can be reached from every state"
            )
            self.unsettled.insert(0, f"whether {unknown}")
        for leg in found.values():
            assert leg.step and leg.state.stage
            move, where = leg.step.move, leg.state.stage.scene.title
            message = f'the player can be stuck: after {move.label}, no ending can be reached from "{where}"'
            source = leg.step.stage.scene if isinstance(move.source, Thing) else move.source
            yield Finding("dead end", source, (), message, route(self.turns, leg))

    def _checks(self) -> Iterator[Option | ThingAction]:
        for act in self.story.game.acts:
            rules: list[Option | ThingAction] = [it for scene in act.scenes for it in scene.options]
            rules += [it for thing in act.things for it in thing.actions]
            yield from (it for it in rules if it.skill_check)

    def _keys(self) -> list[str]:
        return sorted(self.stages.keys - {it.name for it in self.story.persona.inventory})

    def _questions(self) -> Iterator[tuple[Goal, str]]:
        for title in self.story.endings:
            yield ("ending", title), f'the ending "{title}" can be reached'
        for key, stage in self.stages.all.items():
            yield ("scene", key), f'"{stage.scene.title}" can be reached'
            for option in stage.scene.options:
                yield ("taken", id(option)), f'"{option.text}" can be chosen'
        for rule in self._checks():
            name = rule.text if isinstance(rule, Option) else rule.verbs[0]
            yield ("passes", id(rule)), f'the check on "{name}" can pass'
            yield ("fails", id(rule)), f'the check on "{name}" can fail'
        for title in self._keys():
            yield ("has", title), f'"{title}" can be had'

    def _faults(self) -> Iterator[tuple[Finding, Goal | None]]:
        """Each with the goal that is nearest to it. What follows from a scene's fault is left unsaid."""
        never, met, stages = self.never, self.met, self.stages.all
        leading_to = defaultdict(list)
        for key, stage in stages.items():
            for later in stage.onward:
                leading_to[later].append(key)
        for key, stage in stages.items():
            scene = stage.scene
            if ("scene", key) in never:
                ways_in = (("scene", it) for it in leading_to[stage])
                message = f'"{scene.title}" can never be reached: every way in stays shut'
                yield (
                    Finding("scene", scene, ("title",), message),
                    self._first_met(ways_in),
                )
                continue
            for option in scene.options:
                if ("taken", id(option)) in never:
                    message = f'"{option.text}" can never be chosen: its conditions never hold here'
                    yield Finding("option", option, ("text",), message), ("scene", key)
        for title, ending in self.story.endings.items():
            if ("ending", title) in never:
                end = End(ending=title)
                ways_in = (
                    ("scene", key)
                    for key, it in stages.items()
                    if any(end in step.move.effects for step in it.steps)
                )
                message = f'the ending "{title}" can never be reached'
                yield Finding("ending", ending, (), message), self._first_met(ways_in)
        for rule in self._checks():
            assert rule.skill_check
            passes: Goal = "passes", id(rule)
            fails: Goal = "fails", id(rule)
            for lacking, other, key_name, verb, side in (
                (passes, fails, "on_success", "pass", "below"),
                (fails, passes, "on_fail", "fail", "at least"),
            ):
                if lacking in never and other in met:
                    check = rule.skill_check
                    message = (
                        f"this check can never {verb}: {check.stat} is always {side} {check.difficulty} here"
                    )
                    yield Finding("check", rule, (key_name,), message), other
        yield from self._lost_keys({title for title in self._keys() if ("has", title) in never})

    def _first_met(self, goals: Iterable[Any]) -> Goal | None:
        return next((goal for goal in goals if goal in self.met), None)

    def _lost_keys(self, lost: set[str]) -> Iterator[tuple[Finding, Goal | None]]:
        """Each where it is first wanted, in a scene that can be reached if there is one."""
        reached = [(it, ("scene", key)) for key, it in self.stages.all.items() if ("scene", key) in self.met]
        roots: list[tuple[Table, Any]] = [
            (it, near) for stage, near in reached for it in (stage.scene, *stage.fixtures)
        ]
        for root, near in (*roots, (self.story.game, None)) if lost else ():
            for table in tables(root):
                key = "key" if isinstance(table, Thing) else "has"
                if isinstance(table, Thing | Carries) and (title := getattr(table, key)) in lost:
                    lost.remove(title)
                    message = f'"{title}" is wanted here, but the player can never have it'
                    yield Finding("key", table, (key,), message), near
