"""Works ahead: while the player reads, plays their likely commands and keeps only the model's replies.

Prompts and seeds are pure functions of the state, so the real turn asks for the very same replies.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from threading import Thread

from tellwright.agents import critic, referee
from tellwright.agents.context import Context
from tellwright.agents.state import TurnState
from tellwright.content.vocabulary import Go
from tellwright.graphs.results import screen
from tellwright.graphs.turn import play_turn
from tellwright.inference.errors import Cancelled
from tellwright.rules.intents import Plan
from tellwright.stores.records import Call, Request

_MOST = 12  # Commands on one screen, and places a move further on. It bounds what idling costs a battery.
_KEPT = 400  # Replies.


class Ahead:
    """It shares the context's retriever, so it must be stopped before a real turn begins."""

    def __init__(self, now: TurnState, context: Context, replies: dict[Request, Call]) -> None:
        self._replies, self._context = replies, context
        self._thread = Thread(target=self._work, args=(now,), name="ahead", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._context.caller.cancel.set()
        self._thread.join()

    def _work(self, now: TurnState) -> None:
        caller = self._context.caller
        with suppress(Cancelled):
            if caller.model is None or caller.style == "worded":
                return  # Another library's model can't be interrupted, and may cost money.
            reached = [self._play(start) for start in self._likely(now)]
            if now.memory.keywords:
                critic.threshold(caller)  # The first time, it is slow, and an action will need it.
            further = {self._explored(start): start for state in reached for start in self._likely(state)}
            for start in [start for place, start in further.items() if place][:_MOST]:
                self._play(start)

    def _likely(self, now: TurnState) -> Iterator[TurnState]:
        """The commands that the screen offers: the likeliest kind first, and of a kind the quickest."""
        turn = screen(self._context.view(now), now.memory, ())
        kinds = (
            [f"act {number}" for number in range(1, len(turn.actions) + 1)],
            [str(number) for number, option in enumerate(turn.options, 1) if not option.locked],
            [f"think {keyword.word}" for keyword in turn.keywords],
            [f"go {way}" for way in turn.exits],
        )
        left = _MOST
        for commands in kinds:
            starts = [TurnState(command, now.world, now.memory) for command in commands[:left]]
            left -= len(starts)
            yield from sorted(starts, key=lambda start: bool(self._explored(start)))

    def _explored(self, start: TurnState) -> str:
        """The place to explore that a command leads to, if any. Its voices can take longer than a read."""
        if self._context.caller.cancel.is_set():
            raise Cancelled
        plan, scenes = (
            referee.interpret(start, self._context)["intent"],
            self._context.view(start).chapter.scenes,
        )
        moves = (it.go for it in plan.success.effects if isinstance(it, Go)) if isinstance(plan, Plan) else ()
        return next((title for title in moves if title in scenes and scenes[title].outcomes), "")

    def _play(self, start: TurnState) -> TurnState:
        turn = replace(self._context, steps=[])
        try:
            return play_turn(start, turn)
        finally:
            for call in (call for step in turn.steps for call in step.calls if not call.error):
                self._replies.pop(call.request, None)
                self._replies[call.request] = call.but(prepared=call.prepared or "ahead")
            for stalest in list(self._replies)[:-_KEPT]:
                del self._replies[stalest]
