"""Finds the steps after which no ending can be reached."""

from collections import defaultdict, deque

from tellwright.evals.proof.facts import Mask, mask_of, union
from tellwright.evals.proof.search import Cases, Leg, Search
from tellwright.evals.proof.stages import Step
from tellwright.evals.proof.turns import State

_ENDED = State(None)

# By target: the source, the step, and the targets of each of the step's cases.
_Links = dict[State, list[tuple[State, Step, list[list[State]]]]]


def traps(search: Search) -> tuple[list[Leg], Mask]:
    """A path through each such step, and the facts to keep as well before these can be taken for all."""
    links: _Links = defaultdict(list)
    for state, step, cases in search.run():
        outlooks = [targets for _, targets in cases]
        for target in dict.fromkeys(it for targets in outlooks for it in targets if it != state):
            links[target].append((state, step, outlooks))
    safe = _safe(links)
    hopeful = _hopeful(links, safe)

    wanted = 0
    if doubtful := next((it for it in search.parents if it in hopeful and it not in safe), None):
        wanted = search.attempt(doubtful)[1]
        while onward := hopeful[doubtful]:
            wanted |= _deciding(search.cases(doubtful, onward[0]), onward[1])
            doubtful = onward[1]
    fatal: dict[int, State] = {}
    for state, edge in search.parents.items():
        if edge and state not in hopeful and (edge.source in hopeful or not search.parents[edge.source]):
            fatal.setdefault(id(edge.step.move.source), state)
    attempts = [search.attempt(state) for state in fatal.values()]
    return [leg for leg, cheats in attempts if not cheats], wanted | union(it for _, it in attempts)


def _safe(links: _Links) -> dict[State, None]:
    """The states from which an ending can be reached, whatever the ignored facts are."""
    safe, queue = {_ENDED: None}, [_ENDED]
    for target in queue:
        for state, _, outlooks in links[target]:
            if state not in safe and all(any(it in safe for it in targets) for targets in outlooks):
                safe[state] = None
                queue.append(state)
    return safe


def _hopeful(links: _Links, safe: dict[State, None]) -> dict[State, tuple[Step, State] | None]:
    """Those from which it may be, each with the way on that leaves least to the ignored facts."""
    hopeful: dict[State, tuple[Step, State] | None] = {}
    queue: deque[tuple[State, tuple[Step, State] | None]] = deque(safe.items())
    doubts: deque[tuple[State, tuple[Step, State]]] = deque()
    while queue or doubts:
        target, onward = queue.popleft() if queue else doubts.popleft()
        if target not in hopeful:
            hopeful[target] = onward
            for state, step, outlooks in links[target]:
                if state not in hopeful:
                    certain = all(target in targets for targets in outlooks)
                    (queue if certain else doubts).append((state, (step, target)))
    return hopeful


def _deciding(cases: Cases, target: State) -> Mask:
    """Few of the ignored facts, but enough to make sure that a step can lead to the target."""
    needed = min((dict(case.guess) for case, targets in cases if target in targets), key=len)
    astray = [case.guess for case, targets in cases if target not in targets]
    for fact in [*needed]:
        rest = {other: value for other, value in needed.items() if other != fact}
        if all(any(guess.get(other, value) != value for other, value in rest.items()) for guess in astray):
            needed = rest
    return mask_of(needed)
