"""Bots play a game through the whole engine, and what they come across is counted."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tellwright.content.errors import TellwrightError
from tellwright.content.schema import Game
from tellwright.evals.bots import Rummager, wander, wanderer
from tellwright.graphs.playthrough import Playthrough
from tellwright.rules.view import rule_key
from tellwright.rules.world import Value, World
from tellwright.stores.records import Played

_LISTED = 10

Part = tuple[str, ...]  # Its kind, then the names that lead to it.


class Share(Value):
    seen: int
    total: int
    missed: tuple[str, ...]


class Run(Value):
    seed: int
    bot: str
    turns: int
    scene: str
    ending: str | None  # None if the bot was still playing when it was stopped.


class Coverage(Value):
    title: str
    runs: tuple[Run, ...]
    coverage: dict[str, Share]

    def text(self) -> str:
        endings = Counter(run.ending for run in self.runs if run.ending)
        turns = sum(run.turns for run in self.runs)
        lines = [f"{self.title}: {endings.total()} of {len(self.runs)} runs ended. Turns: {turns:,}."]
        lines += [f'  {count} reached "{title}"' for title, count in endings.most_common()]
        lines += [f'  seed {it.seed} was stopped in "{it.scene}"' for it in self.runs if not it.ending][
            :_LISTED
        ]
        for kind, share in self.coverage.items():
            lines.append(f"{kind.capitalize()}: {share.seen} of {share.total}")
            lines += [f"  missed {name}" for name in share.missed[:_LISTED]]
            if len(share.missed) > _LISTED:
                lines.append(f"  and {len(share.missed) - _LISTED:,} more, which --json lists")
        return "\n".join(lines)


def playtest(
    game: Game, seeds: Iterable[int], turns: int, folder: Path | None, notify: Callable[[str], None]
) -> Coverage:
    """A rummager plays the even seeds and a wanderer the odd ones, so a seed alone repeats its run."""
    paths = {seed: folder and folder / f"seed-{seed}.jsonl" for seed in seeds}
    if taken := next((path for path in paths.values() if path and path.exists()), None):
        raise TellwrightError(f"{taken} exists already; name another folder.")
    seen: set[Part] = set()
    runs = []
    for seed, path in paths.items():
        with Playthrough(game, model=None, seed=seed, run=path, notify=notify) as run:
            last = run.begin()
            for _, last in wander(run, seed, turns, wanderer if seed % 2 else Rummager(game)):  # noqa: B007
                pass
            before = None
            for played in run.history():
                seen.update(_met(before, played))
                before = played.world
        assert before
        seen.update(("scenes", act, title) for act, scenes in before.scenes.items() for title in scenes)
        ending = (last.ending or "The End") if last.ended else None
        bot = "wanderer" if seed % 2 else "rummager"
        runs.append(Run(seed=seed, bot=bot, turns=last.turn, scene=last.scene, ending=ending))
    kinds: dict[str, dict[Part, str]] = {}
    for part, name in _parts(game):
        kinds.setdefault(part[0], {})[part] = name
    shares = {
        kind: Share(
            seen=len(parts.keys() & seen),
            total=len(parts),
            missed=tuple(name for part, name in parts.items() if part not in seen),
        )
        for kind, parts in kinds.items()
    }
    return Coverage(title=game.title, runs=tuple(runs), coverage=shares)


def _parts(game: Game) -> Iterator[tuple[Part, str]]:
    """All that there is to come across, each with what to call it."""
    for act in game.acts:
        for scene in act.scenes:
            yield ("scenes", act.title, scene.title), scene.title
            for option in scene.options:
                place, name = (act.title, scene.title, option.text), f"{scene.title}: {option.text}"
                yield ("options", *place), name
                for result in ("success", "failure") if option.skill_check else ():
                    yield ("check results", *place, result), f"{name} ({result})"
            for outcome in scene.outcomes:
                key = rule_key(act.title, scene.title, outcome.goal, outcome.text)
                yield ("outcomes", key), f"{scene.title}: {outcome.goal}"
        for who in act.characters:
            yield from ((("topics", who.title, it.title), f"{who.title}: {it.title}") for it in who.topics)
    yield from ((("endings", it.title), it.title) for it in game.endings)


def _met(before: World | None, played: Played) -> Iterator[Part]:
    *_, intent = (step.update["intent"] for step in played.steps if "intent" in step.update)
    passed = played.check is None or played.check.success
    if played.world.ending:
        yield "endings", played.world.ending
    if before and intent.get("kind") == "option":
        place = before.act, before.scene, intent.get("words", "")
        yield "options", *place
        yield "check results", *place, "success" if passed else "failure"
    if passed and "outcome" in intent.get("proposal", ()):
        yield "outcomes", intent["proposal"]["outcome"]
    if "topic" in intent and not intent.get("deflected"):
        yield "topics", intent["character"], intent["topic"]
