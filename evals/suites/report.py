"""An eval's figures as JSON, as text with bars, and as a page; and the limits that they must meet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment

from tellwright.evals.suites.cases import DATA
from tellwright.evals.suites.figures import Figure, Groups

_BAR = 20  # Characters.


@dataclass(frozen=True)
class Report:
    suite: str
    model: str | None
    groups: Groups
    notes: Sequence[str] = ()

    @property
    def title(self) -> str:
        return f"{self.suite}, with {self.model}" if self.model else self.suite

    def as_json(self) -> dict[str, Any]:
        """The headline's values are repeated at the top."""
        groups = {
            group: {name: it and _rounded(it) for name, it in figures.items()}
            for group, figures in self.groups.items()
        }
        headline = {name: it and it["value"] for name, it in next(iter(groups.values())).items()}
        return {"suite": self.suite, "model": self.model, **headline, "groups": groups, "notes": self.notes}

    def as_text(self) -> str:
        width = max(len(name) for figures in self.groups.values() for name in figures)
        lines = [self.title]
        for group, figures in self.groups.items():
            lines += ["", group, *(f"  {name:{width}}  {_row(it)}" for name, it in figures.items())]
        return "\n".join((*lines, *(f"\n{note}" for note in self.notes)))

    def as_page(self) -> str:
        template = Environment(autoescape=True).from_string((DATA / "report.html").read_text("utf-8"))
        return template.render(report=self)

    def misses(self, least: Iterable[tuple[str, float]], most: Iterable[tuple[str, float]]) -> Iterator[str]:
        """A limit names a figure of the headline, or GROUP.FIGURE. One that was not measured is missed."""
        for limits, sign, side in ((least, 1, "below"), (most, -1, "above")):
            for name, limit in limits:
                group, _, key = name.rpartition(".")
                figure = self.groups.get(group or next(iter(self.groups)), {}).get(key)
                if figure is None:
                    yield f"{name} was not measured."
                elif sign * figure.value < sign * limit:
                    yield f"{name} is {figure.value:.4g}, {side} {limit:g}."


def _rounded(figure: Figure) -> dict[str, Any]:
    interval = figure.interval and [round(end, 4) for end in figure.interval]
    return {"value": round(figure.value, 4), "n": figure.n, "interval": interval}


def _row(figure: Figure | None) -> str:
    if figure is None:
        return "not measured"
    count = f"n={figure.n}" if figure.n else ""
    if figure.interval is None:
        return f"{figure.value:<{_BAR + 23}.3g}{count}".rstrip()
    bar = "#" * round(figure.value * _BAR)
    return f"{figure.value:<6.3f} {bar:.<{_BAR}} {'{:.2f} to {:.2f}'.format(*figure.interval):15}{count}"
