"""All chance comes from named streams of the run's seed, so one use never disturbs another."""

from random import Random


def stream(seed: int, *name: object) -> Random:
    return Random(":".join(map(str, (seed, *name))))
