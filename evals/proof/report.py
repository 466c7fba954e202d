"""What `check` says: the lint's faults and the search's, in one list."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from tellwright.content.faults import Fault, GameError
from tellwright.content.loader import read_with_lines
from tellwright.content.schema import Game
from tellwright.evals.proof.routes import Route
from tellwright.evals.proof.verdict import Verdict, prove

_LIMIT, _LIMIT_A_SCENE = 30_000, 100
_LISTED = 10  # Of the questions that are left open.


@dataclass(frozen=True)
class Report:
    game: Game | None  # None if it could not be loaded.
    faults: dict[Fault, Route | None]
    verdict: Verdict | None  # A game with errors is not searched.
    strict: bool

    @property
    def passed(self) -> bool:
        unproved = self.strict and self.verdict and not self.verdict.proved
        return not unproved and all(fault.severity == "warning" for fault in self.faults)

    def problems(self) -> Iterator[str]:
        for fault, route in self.faults.items():
            yield str(fault)
            if route:
                yield f"  To get there {_typed(route)}"
        if self.verdict and (unsettled := self.verdict.unsettled):
            cause = "met its limit on states (see --limit)" if self.verdict.at_limit else "is incomplete"
            yield f"The search {cause}, so it proves nothing. It could not tell:"
            yield from (f"  {question}" for question in unsettled[:_LISTED])
            if len(unsettled) > _LISTED:
                yield f"  and {len(unsettled) - _LISTED:,} more"
        elif self.verdict and self.verdict.at_limit:
            yield "The search met its limit on states (see --limit), so its commands may not be the shortest."

    def summary(self) -> Iterator[str]:
        if not (self.passed and self.game):
            return
        game, verdict = self.game, self.verdict
        counts = f"Acts: {len(game.acts)}, scenes: {sum(len(act.scenes) for act in game.acts)}"
        yield f"{game.title}: no errors. {counts}, warnings: {len(self.faults)}."
        if verdict and verdict.proved:
            yield f"Proved: an ending can be reached from every state. States searched: {verdict.states:,}."
        for title, route in verdict.walkthroughs.items() if verdict else ():
            yield f'To reach "{title or "The End"}" {_typed(route)}'

    def as_json(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "passed": self.passed,
            "faults": [asdict(it) | {"route": route and asdict(route)} for it, route in self.faults.items()],
            "search": verdict
            and {
                "proved": verdict.proved,
                "at_limit": verdict.at_limit,
                "states": verdict.states,
                "unsettled": verdict.unsettled,
                "walkthroughs": [
                    {"ending": title, **asdict(it)} for title, it in verdict.walkthroughs.items()
                ],
            },
        }


def check_game(game: str | os.PathLike[str], limit: int | None = None, *, strict: bool = False) -> Report:
    try:
        loaded, reader = read_with_lines(game)
    except GameError as error:
        return Report(None, dict.fromkeys(error.faults), None, strict)
    if limit is None:
        limit = _LIMIT + _LIMIT_A_SCENE * sum(len(act.scenes) for act in loaded.acts)
    faults: dict[Fault, Route | None] = dict.fromkeys(reader.faults)
    verdict = prove(loaded, limit) if limit and all(it.severity == "warning" for it in faults) else None
    for finding in verdict.findings if verdict else ():
        # The lint may have seen it already, and it knows better how to mend it.
        said = reader.said_of(finding.table, finding.keys) if finding.kind != "dead end" else None
        faults[said or reader.fault(finding.table, finding.keys, finding.message, "warning")] = finding.route
    ordered = {replace(it, severity="error") if strict else it: faults[it] for it in sorted(faults)}
    return Report(loaded, ordered, verdict, strict)


def _typed(route: Route) -> str:
    return f"with --seed {route.seed}: {', '.join(route.commands) or 'just start'}"
