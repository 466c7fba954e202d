"""Players that know only what is on the screen, and at most the game's words."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from tellwright.content import schema
from tellwright.content.walk import tables
from tellwright.graphs.playthrough import Playthrough
from tellwright.graphs.results import Turn

Bot = Callable[[Turn, Random], str]


def wanderer(turn: Turn, chance: Random) -> str:
    """Any command that the screen offers, with a taste for acting over thinking."""
    if turn.choices:
        return chance.choice(turn.choices)
    if turn.actions:
        return f"act {chance.randint(1, len(turn.actions))}"
    offered = [str(number) for number, option in enumerate(turn.options, 1) if not option.locked]
    offered += [f"go {way}" for way in turn.exits]
    offered += [f"think {it.word} with {chance.choice(it.skills)}" for it in turn.keywords if it.skills]
    if not offered or chance.random() < 0.2:
        return chance.choice(("look", "look", "look", "travel"))
    return chance.choice(offered)


class Rummager:
    """Does what it has done least in a scene. It types bare verbs too, and answers their questions."""

    def __init__(self, game: schema.Game) -> None:
        everything = list(tables(game))
        with_verbs = schema.ThingAction | schema.Contest
        own = (it.verbs[0] for it in everything if isinstance(it, with_verbs))
        self._verbs = sorted({"take", "open", "unlock", *own})
        self._topics = {
            it.title: sorted({topic.title for topic in it.topics})
            for it in everything
            if isinstance(it, schema.Character)
        }
        self._cast = {(act.title, it.title): it.characters_present for act in game.acts for it in act.scenes}
        self._done: Counter[tuple[str, str]] = Counter()

    def __call__(self, turn: Turn, chance: Random) -> str:
        if turn.choices or turn.actions:
            return wanderer(turn, chance)
        ways = {it.text: str(number) for number, it in enumerate(turn.options, 1) if not it.locked}
        ways |= {way: f"go {way}" for way in turn.exits}
        cast = self._cast[turn.act, turn.scene]
        typed = [*self._verbs, *(f"ask {who} about {it}" for who in cast for it in self._topics[who])]
        typed += [*(f"think {it.word}" for it in turn.keywords), "look", "travel"]
        offered = {command: command for command in typed} | ways

        def staleness(name: str) -> float:
            """What may leave the scene waits at first, and then wears out more slowly."""
            done = self._done[turn.scene, name]
            return chance.random() + (
                0.3 + done / 8 if name in ways else done / 4 if "think " in name else done
            )

        name = min(offered, key=staleness)
        self._done[turn.scene, name] += 1
        return offered[name]


def wander(run: Playthrough, seed: int, limit: int, bot: Bot = wanderer) -> Iterator[tuple[str, Turn]]:
    """Play until the story ends, or for `limit` commands."""
    turn, chance = run.begin(), Random(seed)
    for _ in range(limit):
        if turn.ended:
            return
        command = bot(turn, chance)
        turn = run.send(command)
        yield command, turn
