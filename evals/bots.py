"""Players that know only what is on the screen."""

from collections.abc import Iterator
from random import Random

from tellwright.graphs.playthrough import Playthrough
from tellwright.graphs.results import Turn


def wanderer(turn: Turn, chance: Random) -> str:
    """Any command that the screen offers, with a taste for acting over thinking."""
    if turn.choices:
        return chance.choice(turn.choices)
    if turn.actions:
        return f"act {chance.randint(1, len(turn.actions))}"
    offered = [str(number) for number, option in enumerate(turn.options, 1) if not option.locked]
    offered += [f"go {way}" for way in turn.exits]
    offered += [f"think {it.word} with {chance.choice(it.skills)}" for it in turn.keywords]
    if not offered or chance.random() < 0.2:
        return chance.choice(("look", "look", "look", "travel"))
    return chance.choice(offered)


def wander(run: Playthrough, seed: int, limit: int) -> Iterator[tuple[str, Turn]]:
    """Play until the story ends, or for `limit` commands."""
    turn, chance = run.begin(), Random(seed)
    for _ in range(limit):
        if turn.ended:
            return
        command = wanderer(turn, chance)
        turn = run.send(command)
        yield command, turn
