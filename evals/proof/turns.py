"""Takes a step by the real rules, from a state of which only some facts are known."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from tellwright.content.schema import Thing
from tellwright.evals.proof.facts import EVERYTHING, Fact, Known, Mask, each
from tellwright.evals.proof.moves import Gate, Goal, Way
from tellwright.evals.proof.stages import Stage, Stages, Step
from tellwright.rules.conditions import holds
from tellwright.rules.resolve import resolve
from tellwright.rules.view import View
from tellwright.rules.world import World, counted

Values = tuple[tuple[Fact, Any], ...]  # In order, and only those that are not as they began.


class State(NamedTuple):
    stage: Stage | None  # None once the story has ended.
    values: Values = ()


class Result(NamedTuple):
    stage: Stage | None
    changes: Known
    goals: frozenset[Goal]


class Case(NamedTuple):
    """What can come of a step if the ignored facts are as guessed. A step that is not open has no results."""

    guess: Known
    results: list[Result]
    bent: int  # How many of the guesses are not as the game began.


class OverLimit(Exception):
    pass


class _Unknown(Exception):
    def __init__(self, fact: Fact, stage: Stage) -> None:
        self.fact, self.stage = fact, stage


class Turns:
    def __init__(self, stages: Stages) -> None:
        self.stages, self.facts = stages, stages.facts
        self.visited = 0
        self.limit = 0
        self._cases: dict[tuple[Step, Mask, Values], list[Case]] = {}

    def count(self) -> None:
        self.visited += 1
        if self.visited > self.limit:
            raise OverLimit

    def starts(self) -> Iterator[State]:
        rolled, start = self.stages.rolled, self.stages.start
        for levels in product(*rolled.values()):
            yield self.state(start, dict(zip(rolled, levels, strict=True)), start.live)

    def state(self, stage: Stage | None, known: Known, kept: Mask) -> State:
        kept, initial = kept & stage.live if stage else 0, self.facts.initial
        return State(
            stage, tuple(sorted(it for it in known.items() if kept >> it[0] & 1 and it[1] != initial[it[0]]))
        )

    def after(self, state: State, result: Result, kept: Mask) -> State:
        return self.state(result.stage, {**dict(state.values), **result.changes}, kept)

    def cases(self, step: Step, state: State, kept: Mask) -> list[Case]:
        kept &= (step.reads | step.writes) & step.stage.live
        values = tuple([it for it in state.values if kept >> it[0] & 1])
        if (key := (step, kept, values)) not in self._cases:
            known = {fact: self.facts.initial[fact] for fact in each(kept)} | dict(values)
            self._cases[key] = [*self._split(step, known)]
        return self._cases[key]

    def results(self, step: Step, state: State) -> list[Result]:
        """With every fact kept."""
        [case] = self.cases(step, state, EVERYTHING)
        return case.results

    def _split(self, step: Step, known: Known) -> Iterator[Case]:
        pending: list[Known] = [{}]
        while pending:
            guess = pending.pop()
            try:
                results = _Reading(self.stages, step, {**known, **guess}).results()
                yield Case(guess, results, sum(it != self.facts.initial[fact] for fact, it in guess.items()))
            except _Unknown as unknown:
                self.count()
                containers = [it.title for it in self.stages.containers(unknown.stage)]
                guesses = self.facts.guesses(unknown.fact, unknown.stage.scene.title, containers)
                pending += [{**guess, unknown.fact: value} for value in reversed(guesses)]


@dataclass
class _Reading:
    """Asks for each fact that the rules are about to read, and for no more than they will."""

    stages: Stages
    step: Step
    known: Known

    @cached_property
    def world(self) -> World:
        stage = self.step.stage
        return self.stages.facts.world(stage.chapter.act.title, stage.scene.title, self.known)

    def results(self) -> list[Result]:
        stages, facts, step = self.stages, self.stages.facts, self.step
        move, stage = step.move, step.stage
        if move.meets and not self._need(facts.bit("companion", move.meets), stage):
            return []
        view = View(stages.story, self.world)
        for title in move.sees:
            self._look_for(stage.chapter.things[title], stage, set())
            if all(it.title != title for it in view.things):
                return []
        raised = self.world.but(asked=counted(self.world.asked, move.topic)) if move.topic else self.world
        opened = any(self._is_open(it, raised) for it in move.first)
        for it in move.every:
            self._is_open(it, raised)
        for kind, name in move.reads if opened or not move.first or move.every else ():
            self._need(facts.bit(kind, name), stage)
        ways = move.ways(view)
        for stop in step.stops if ways else ():
            self._see_if_it_runs_out(stop)
        return [result for way in ways for result in self._resolved(way)]

    def _need(self, mask: Mask, stage: Stage) -> Any:
        """The value of the last."""
        value = None
        for fact in each(mask):
            if fact not in self.known:
                raise _Unknown(fact, stage)
            value = self.known[fact]
        return value

    def _is_open(self, gate: Gate, world: World) -> bool:
        facts, stage = self.stages.facts, self.step.stage
        if gate.once and self._need(facts.bit("used", gate.once), stage):
            return False
        for condition in gate.requires:
            self._need(facts.read_by([condition]), stage)
            if not holds(self.stages.story, world, condition):
                return False
        return True

    def _look_for(self, thing: Thing, stage: Stage, seen: set[str]) -> None:
        facts = self.stages.facts
        seen.add(thing.title)
        place = self._need(facts.bit("place", thing.title), stage)
        if not place.lifted:
            gates = (Gate(thing.requires), *self.stages.doors_shown_by(stage, thing.title))
            self._need(self.stages.gated_by(gates), stage)
        for it in self.stages.containers(stage):
            inside = (None, it.title) in place.left or (
                not place.lifted and thing.title in (it.contains or ())
            )
            if inside and it.title not in seen:
                self._need(facts.bit("state", it.title) if it.opens else 0, stage)
                self._look_for(it, stage, seen)

    def _see_if_it_runs_out(self, stop: Stage) -> None:
        """The rules look after the effects, so only an option that the step leaves alone settles it."""
        touched = [it for it in stop.options if self.stages.gated_by([it]) & self.step.writes]
        if not any(self._is_open(it, self.world) for it in stop.options if it not in touched):
            self._need(self.stages.gated_by(touched), stop)
            for thing in self.stages.props(stop):
                self._look_for(thing, stop, set())

    def _resolved(self, way: Way) -> Iterator[Result]:
        """Once for each series of things that may be drawn by tag."""
        stages, before = self.stages, self.world
        pending: list[list[str]] = [[]]
        for picks in pending:
            drawn: list[str] = []

            def pick(pool: list[str], picks: list[str] = picks, drawn: list[str] = drawn) -> str:
                if len(drawn) >= len(picks):
                    pending.extend([*drawn, it] for it in self._worth_drawing(pool)[1:])
                drawn.append(picks[len(drawn)] if len(drawn) < len(picks) else self._worth_drawing(pool)[0])
                return drawn[-1]

            world, _ = resolve(stages.story, before, way.plan, way.branch, None, 0, pick)
            changes = {it: stages.facts.value(world, it) for it in each(self.step.writes) if it in self.known}
            stage = None if world.ended else stages.all[world.act, world.scene]
            yield Result(stage, changes, way.goals | {*self._met(world)})

    def _worth_drawing(self, pool: list[str]) -> list[str]:
        """The things that matter, and one of the others."""
        facts, live = self.stages.facts, self.step.stage.live
        matter = [it for it in pool if it in self.stages.keys or facts.bit("place", it) & live]
        return matter + [it for it in pool if it not in matter][:1]

    def _met(self, world: World) -> Iterable[Goal]:
        before = self.world
        for act, scenes in world.scenes.items():
            earlier = before.scenes.get(act, {})
            yield from (("scene", (act, it)) for it in scenes if scenes[it] != earlier.get(it))
        yield from (("has", it) for it in world.inventory if it not in before.inventory)
        if world.ended:
            yield "ending", world.ending
