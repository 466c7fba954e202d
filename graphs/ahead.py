"""Works ahead: while the player reads, plays their likely commands and keeps only the model's replies.

Prompts and seeds are pure functions of the state, so the real turn asks for the very same replies.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Thread

from tellwright.agents import critic
from tellwright.agents.context import Context
from tellwright.agents.state import TurnState
from tellwright.graphs.results import Turn
from tellwright.graphs.turn import compiled
from tellwright.inference.errors import Cancelled
from tellwright.stores.records import Call, Request

_MOST = 12  # Commands. It bounds what an idle screen costs a battery.


def likely(turn: Turn) -> list[str]:
    """The commands that the screen offers, the likeliest first."""
    commands = [f"act {number}" for number in range(1, len(turn.actions) + 1)]
    commands += [str(number) for number, option in enumerate(turn.options, 1) if not option.locked]
    commands += [f"think {keyword.word}" for keyword in turn.keywords]
    commands += [f"go {way}" for way in turn.exits]
    return commands[:_MOST]


class Ahead:
    """It shares the context's retriever, so it must be stopped before a real turn begins."""

    def __init__(self, starts: Sequence[TurnState], context: Context, replies: dict[Request, Call]) -> None:
        self._replies, self._caller = replies, context.caller
        self._thread = Thread(target=self._work, args=(starts, context), name="ahead", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._caller.cancel.set()
        self._thread.join()

    def _work(self, starts: Sequence[TurnState], context: Context) -> None:
        with suppress(Cancelled):
            for start in starts:
                if self._caller.model is None or self._caller.style == "worded":
                    return  # Another library's model can't be interrupted, and may cost money.
                turn = replace(context, steps=[])
                try:
                    compiled().invoke(vars(start), context=turn)
                finally:
                    for call in (call for step in turn.steps for call in step.calls if not call.error):
                        self._replies[call.request] = call.but(prepared=call.prepared or "ahead")
            if any(start.memory.keywords for start in starts):
                critic.threshold(self._caller)  # The first time, it is slow, and an action will need it.
