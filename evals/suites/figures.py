"""Figures, with their 95% confidence intervals."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from statistics import mean, quantiles
from typing import TypeVar

_Z = 1.96
_RESAMPLES = 400

Item = TypeVar("Item")


@dataclass(frozen=True)
class Figure:
    value: float
    n: int  # How many cases or lines it rests on.
    interval: tuple[float, float] | None = None


Figures = Mapping[str, Figure | None]  # What has no cases to rest on is None.
Groups = dict[str, Figures]  # The first group is the headline.


def rate(outcomes: Iterable[float]) -> Figure | None:
    """The share that is true, with Wilson's interval."""
    found = [*outcomes]
    if not (n := len(found)):
        return None
    share = sum(found) / n
    centre, spread = share + _Z**2 / (2 * n), _Z * sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2))
    low, high = ((centre + side * spread) / (1 + _Z**2 / n) for side in (-1, 1))
    return Figure(share, n, (max(low, 0), min(high, 1)))


def summary(statistic: Callable[[list[float]], float], values: Iterable[float]) -> Figure | None:
    found = [*values]
    return Figure(statistic(found), len(found)) if found else None


def resampled(statistic: Callable[..., float], *samples: Sequence[Item]) -> Figure | None:
    """A statistic of one or more samples, with a bootstrap interval."""
    if not all(samples):
        return None
    chance = Random(0)
    draws = [statistic(*(chance.choices(it, k=len(it)) for it in samples)) for _ in range(_RESAMPLES)]
    low, *_, high = quantiles(draws, n=40, method="inclusive")
    return Figure(statistic(*samples), sum(map(len, samples)), (low, high))


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float:
    """Cohen's. Two raters who both always say one thing show no agreement beyond chance."""
    first, second = (mean(side) for side in zip(*pairs, strict=True))
    by_chance = first * second + (1 - first) * (1 - second)
    return (mean(one == other for one, other in pairs) - by_chance) / (1 - by_chance) if by_chance < 1 else 0


def grouped(items: Iterable[Item], name: Callable[[Item], str]) -> dict[str, list[Item]]:
    """Items with no name are left out."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(name(item), []).append(item)
    return {key: group for key, group in groups.items() if key}
