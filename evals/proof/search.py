"""Breadth-first search that keeps only some facts, and lets the others be whatever suits.

It finds all that can happen and more besides. So what it can't reach is out of reach, and a path that also
works with every fact kept is a shortest one. A path that does not names the facts to keep next time.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from tellwright.evals.proof.facts import EVERYTHING, Mask, mask_of, union
from tellwright.evals.proof.moves import Goal
from tellwright.evals.proof.stages import Step
from tellwright.evals.proof.turns import Case, State, Turns

_SCOUTED_STARTS = 100

Cases = list[tuple[Case, list[State]]]  # Each with where it leads.
Player = Callable[[Step], bool]  # Which steps are tried.


def tidy(step: Step) -> bool:
    """Never drops, closes or locks. This finds most goals quickly, but rules none out."""
    return not step.move.undoes


def thorough(step: Step) -> bool:
    """Does all that could help to meet a goal."""
    return not step.futile


def careless(_: Step) -> bool:
    return True


class Leg(NamedTuple):
    """The last step of a path, and the whole state after it."""

    before: "Leg | None"
    step: Step | None
    state: State
    goal: Goal | None = None  # What the step has to meet.


class Edge(NamedTuple):
    rank: tuple[int, int, int]  # The path's steps, then how much it takes on trust, then how much on luck.
    source: State
    step: Step
    target: State


class Search:
    def __init__(self, turns: Turns, kept: Mask, player: Player) -> None:
        self.turns = turns
        self.kept = kept | turns.stages.always
        while pool := union(it for it in turns.stages.pools if it & kept and it & ~self.kept):
            self.kept |= pool  # What is drawn depends on which of the others the player has.
            kept |= pool
        self.parents: dict[State, Edge | None] = {}
        self.met: dict[Goal, Edge] = {}
        self._player = player
        self._level: list[State] = []
        self._tried: dict[State, tuple[Leg, Mask]] = {}
        for state in turns.starts():
            turns.count()
            self.parents[state] = None
            self._level.append(state)

    @property
    def exhausted(self) -> bool:
        return not self._level

    def run(self, until: Goal | None = None) -> Iterator[tuple[State, Step, Cases]]:
        """Yields each step of each state. It can be run again, for another goal."""
        while self._level and until not in self.met:
            level, self._level = self._level, []
            for state in level:
                for step in state.stage.steps if state.stage else ():
                    matters = step.leaves or step.stops or step.asked or step.writes & self.kept
                    if matters and self._player(step):
                        yield state, step, self._take(state, step)

    def cases(self, state: State, step: Step) -> Cases:
        turns, kept = self.turns, self.kept
        return [
            (case, [turns.after(state, result, kept) for result in case.results])
            for case in turns.cases(step, state, kept)
        ]

    def _take(self, state: State, step: Step) -> Cases:
        parent, cases = self.parents[state], self.cases(state, step)
        depth, trust, luck = parent.rank if parent else (0, 0, 0)
        for case, targets in cases:
            rank = depth + 1, trust + case.bent, luck + (len(targets) > 1 or step.move.chancy)
            for result, target in zip(case.results, targets, strict=True):
                if target not in self.parents:
                    self.turns.count()
                    self._level.append(target)
                    self.parents[target] = Edge(rank, state, step, target)
                elif (known := self.parents[target]) and rank < known.rank:
                    self.parents[target] = Edge(rank, state, step, target)
                for goal in result.goals:
                    if goal not in self.met or rank < self.met[goal].rank:
                        self.met[goal] = Edge(rank, state, step, target)
        return cases

    def attempt(self, state: State) -> tuple[Leg, Mask]:
        """The path to a state with every fact kept, and the facts that it had to cheat on."""
        edges = []
        while state not in self._tried:
            if edge := self.parents[state]:
                edges.append(edge)
                state = edge.source
            else:
                self._tried[state] = Leg(None, None, state), 0
        tried = self._tried[state]
        for edge in reversed(edges):
            tried = self._tried[edge.target] = self._extend(*tried, edge, None)
        return tried

    def attempt_goal(self, goal: Goal) -> tuple[Leg, Mask]:
        edge = self.met[goal]
        return self._extend(*self.attempt(edge.source), edge, goal)

    def _extend(self, leg: Leg, cheats: Mask, edge: Edge, goal: Goal | None) -> tuple[Leg, Mask]:
        turns, step, real = self.turns, edge.step, dict(leg.state.values)
        wrong = [
            {fact: it for fact, it in case.guess.items() if it != real.get(fact, turns.facts.initial[fact])}
            for case, targets in self.cases(edge.source, step)
            if edge.target in targets
        ]
        for bent in ({}, *sorted(wrong, key=len)):
            state = turns.state(step.stage, real | bent, EVERYTHING)
            for result in turns.results(step, state):
                after = turns.after(state, result, EVERYTHING)
                arrives = turns.state(after.stage, dict(after.values), self.kept) == edge.target
                if arrives and (goal is None or goal in result.goals):
                    return Leg(leg, step, after, goal), cheats | mask_of(bent)
        return Leg(leg, step, edge.target, goal), cheats | (step.reads | step.writes) & ~self.kept


def scout(turns: Turns, met: dict[Goal, Leg]) -> None:
    """Meet the easy goals: keep every fact, but go on only from a state that shows a scene something new."""
    seen: set[object] = set()
    queue = deque(Leg(None, None, state) for state in islice(turns.starts(), _SCOUTED_STARTS))
    while queue:
        leg = queue.popleft()
        turns.count()
        for step in leg.state.stage.steps if leg.state.stage else ():
            for result in turns.results(step, leg.state) if tidy(step) else ():
                state = turns.after(leg.state, result, EVERYTHING)
                met.update({goal: Leg(leg, step, state, goal) for goal in result.goals if goal not in met})
                if new := {(state.stage, it) for it in (len(state.values), *state.values)} - seen:
                    seen |= new
                    queue.append(Leg(leg, step, state))
