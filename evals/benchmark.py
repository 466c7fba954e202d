"""Times play beside the baseline. The two take each moment in turn, so that noise falls on both alike."""

import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from random import Random
from statistics import mean, median
from time import perf_counter, sleep

import numpy as np

from tellwright.agents import critic
from tellwright.agents.caller import Caller
from tellwright.content.bank import skill_bank
from tellwright.content.loader import load_game
from tellwright.content.story import Story
from tellwright.evals.baseline import Baseline, Reply
from tellwright.evals.bots import wanderer
from tellwright.graphs.playthrough import Playthrough
from tellwright.graphs.results import Turn
from tellwright.inference.files import gguf_file
from tellwright.inference.local import LocalModel, load_model
from tellwright.rules.view import View
from tellwright.stores.records import Played

Figures = dict[str, float]

_RUN = 40  # Commands, before another run begins.
_ROUND = ("go inn", "ask Garlick about lot {}", "ask Garlick about the clock", "look", "go square")


@dataclass(frozen=True)
class _Timed:
    command: str
    seconds: float
    sampled: int
    played: Played
    view: View

    @property
    def slots(self) -> Counter[str]:
        verdicts = self.played.updates.get("gate", {}).get("verdicts", ())
        return Counter(verdict["result"] for verdict in verdicts if verdict["result"] != "retry")


@dataclass
class Bench:
    """Each public method is a measure."""

    reference: str
    turns: int
    reading: float
    long: int
    notify: Callable[[str], None]

    def turn(self) -> Figures:
        """Turns in which the narrator is asked for something, with nothing prepared."""
        narrated = (
            it for it in self._play("tower", wanderer) if any(s.node == "narrate" for s in it.played.steps)
        )
        return self._beside(narrated, self._narrate, mean)

    def thought(self) -> Figures:
        def think(it: _Timed) -> Reply:
            keyword, _, skill = it.command.removeprefix("think ").rpartition(" with ")
            goals = [proposal.goal for proposal in it.played.memory.actions if proposal.keyword == keyword]
            return self._baseline.think(it.view, keyword, skill, goals, it.played.id)

        thoughts = (it for it in self._play("forest", wanderer) if it.command.startswith("think"))
        return self._beside(thoughts, think, mean)

    def wait(self) -> Figures:
        """Options picked at random after a read, to the end of the turn."""
        played = self._play("tower", _any_option, lambda command: self.reading * command.isdecimal())
        return self._beside((it for it in played if it.command.isdecimal()), self._narrate, _p95)

    def exploring(self) -> Figures:
        """The p95 wait after a read. A voice is the suggested one, and an act includes the arrival."""

        def explorer(turn: Turn, chance: Random) -> str:
            return wanderer(turn, chance).partition(" with ")[0]

        critic.threshold(Caller(self._model, self.notify))
        waits = defaultdict(list)
        for it in islice(self._play("forest", explorer, lambda _: self.reading), self.turns * 2):
            verb = it.command.partition(" ")[0]
            if verb in ("think", "act") or any(step.node == "observe" for step in it.played.steps):
                waits[verb if verb in ("think", "act") else "observe"].append(it.seconds)
        return {
            f"{kind}_{name}": summary(seconds)
            for kind, seconds in sorted(waits.items())
            for name, summary in (("turns", len), ("median_seconds", median), ("p95_seconds", _p95))
        }

    def grammar(self) -> Figures:
        """Real requests with their grammars and with none, each after its prompt has been read."""
        engine, seconds, tokens = self._model.engine, [0.0, 0.0], [0, 0]
        calls = (call for it in self._play("tower", wanderer) for call in it.played.calls if call.text)
        for asked in (call.request for call in islice(calls, self.turns)):
            for arm, gbnf in enumerate((asked.grammar, "")):
                engine.write(asked.messages, gbnf, asked.seed, asked.temperature, 1, bool)
                start, before = perf_counter(), engine.sampled
                engine.write(asked.messages, gbnf, asked.seed, asked.temperature, asked.max_tokens, bool)
                seconds[arm] += perf_counter() - start
                tokens[arm] += engine.sampled - before
        bound, free = (1000 * spent / written for spent, written in zip(seconds, tokens, strict=True))
        return {"ms_a_token": bound, "ms_a_token_with_none": free, "share_over": bound / free - 1}

    def templates(self) -> Figures:
        """A young run and an old one take the same commands in turn."""
        game = load_game("tower")
        with Playthrough(game, model=None, seed=1) as young, Playthrough(game, model=None, seed=1) as old:
            rounds = [_rounds(young), islice(_rounds(old), self.long // len(_ROUND), None)]
            early, late = zip(*islice(zip(*rounds, strict=True), 20), strict=True)
        return {"ms_a_turn_early": 1000 * median(early), "ms_a_turn_late": 1000 * median(late)}

    def memory(self) -> Figures:
        """This process's peak, after exploring and a tenth of a long run, and at its end."""
        import resource

        def peak() -> float:
            unit = 1 if sys.platform == "darwin" else 1024
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6

        list(islice(self._play("forest", wanderer), self.turns))
        with Playthrough(load_game("tower"), model=self._model, seed=1) as run:
            peaks = [peak() for _ in islice(_rounds(run), self.long // len(_ROUND))]
        return {"peak_mb_early": peaks[len(peaks) // 10], "peak_mb_late": peaks[-1]}

    def start(self) -> Figures:
        """From a new process to the first text that it prints."""

        def first_text(*arguments: str) -> float:
            program = [sys.executable, "-c", "from tellwright.cli import main; main()", *arguments]
            start, nothing = perf_counter(), subprocess.DEVNULL
            with subprocess.Popen(program, stdin=nothing, stdout=subprocess.PIPE, stderr=nothing) as process:
                assert process.stdout
                process.stdout.read(1)
                seconds = perf_counter() - start
                process.stdout.read()
            return seconds

        commands = {"help": ["--help"], "opening": ["play", "--model", self._model.name or ""]}
        return {f"{name}_seconds": median(first_text(*it) for _ in range(3)) for name, it in commands.items()}

    @cached_property
    def _model(self) -> LocalModel:
        return load_model(self.reference, self.notify)

    @cached_property
    def _baseline(self) -> Baseline:
        from tellwright.inference.engine import threads

        return Baseline(gguf_file(self.reference, self.notify), threads())

    def _narrate(self, it: _Timed) -> Reply:
        recipe: dict[str, str] = next(iter(it.played.updates.get("recipe", {}).get("recipes", ())), {})
        results = map(recipe.get, ("result_sentence", "failure_reason", "object_description"))
        action, result = recipe.get("action_sentence", "You look around."), next(filter(None, results), "")
        return self._baseline.narrate(it.view, action, result, it.played.id)

    def _play(
        self, name: str, bot: Callable[[Turn, Random], str], reading: Callable[[str], float] = lambda _: 0
    ) -> Iterator[_Timed]:
        game, engine = load_game(name), self._model.engine
        story = Story(game, skill_bank())
        for seed in count():
            with Playthrough(game, model=self._model, seed=seed, notify=self.notify) as run:
                turn, chance = run.begin(), Random(seed)
                for _ in range(_RUN):
                    command, last = bot(turn, chance), run.record
                    if seconds := reading(command):
                        run.work_ahead()
                        sleep(seconds)
                    start, before = perf_counter(), engine.sampled
                    turn = run.send(command)
                    seconds, played = perf_counter() - start, run.record
                    if played and played is not last:
                        yield _Timed(
                            command, seconds, engine.sampled - before, played, View(story, played.world)
                        )
                    if turn.ended:
                        break

    def _beside(
        self,
        ours: Iterator[_Timed],
        theirs: Callable[[_Timed], Reply],
        summary: Callable[[Sequence[float]], float],
    ) -> Figures:
        theirs(next(ours))  # Both have now loaded, and read their instructions once.
        turns, replies, seconds = [], [], []
        for it in islice(ours, self.turns):
            start = perf_counter()
            replies.append(theirs(it))
            seconds.append(perf_counter() - start)
            turns.append(it)
        slots, calls = (
            sum((it.slots for it in turns), Counter()),
            [call for it in turns for call in it.played.calls],
        )
        vocabulary, waits = self._model.engine.vocabulary, [it.seconds for it in turns]
        return {
            "times_faster": summary(seconds) / summary(waits),
            "seconds": summary(waits),
            "median_seconds": median(waits),
            "tokens_in": sum(len(vocabulary.conversation(call.request.messages)) for call in calls)
            / len(turns),
            "tokens_out": sum(len(vocabulary.tokens((call.text or "").encode())) for call in calls)
            / len(turns),
            "tokens_sampled_while_waiting": mean(it.sampled for it in turns),
            "slots": slots.total() / len(turns),
            "share_model_written": slots["passed"] / max(slots.total(), 1),
            "baseline_seconds": summary(seconds),
            "baseline_median_seconds": median(seconds),
            "baseline_tokens_in": mean(reply.tokens_in for reply in replies),
            "baseline_tokens_out": mean(reply.tokens_out for reply in replies),
        }


def _any_option(turn: Turn, chance: Random) -> str:
    offered = [str(number) for number, option in enumerate(turn.options, 1) if not option.locked]
    return chance.choice(offered) if offered and not turn.choices else wanderer(turn, chance)


def _rounds(run: Playthrough) -> Iterator[float]:
    """The seconds a turn of each round of walking and talking in `tower`, on ever new subjects."""
    run.send("Walk down into the town")
    for number in count():
        start = perf_counter()
        for command in _ROUND:
            turn = run.send(command.format(number))
            assert turn.status == "ok", turn.text
        yield (perf_counter() - start) / len(_ROUND)


def _p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))
