"""The ways of narrating that are compared."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter

from tellwright.agents.bounds import bounds
from tellwright.agents.narrator import TEMPERATURES
from tellwright.agents.scrutiny import faults
from tellwright.agents.state import TurnState
from tellwright.agents.weaving import LENGTH
from tellwright.content.errors import TellwrightError
from tellwright.content.story import Story
from tellwright.evals.baseline import Baseline
from tellwright.evals.suites.lines import Draft, Told
from tellwright.evals.suites.running import Session
from tellwright.evals.suites.staging import Take, play
from tellwright.inference.files import gguf_file
from tellwright.inference.server import is_url
from tellwright.rules.view import View
from tellwright.stores.records import Call, Request, Settings

DEFAULT = Settings().narration

_SETTINGS = {
    "framed": Settings(narration="framed"),
    "woven": Settings(narration="woven"),
    "restricted": Settings(narration="woven", restrictions=True),
}


@dataclass(frozen=True)
class Staged:
    """A case that is ready to be told."""

    id: str
    story: Story
    seed: int
    start: TurnState
    plain: Take  # The turn with templates.


def teller(arm: str, session: Session) -> Callable[[Staged], Told]:
    def engine(case: Staged) -> Told:
        take = play(case.story, case.start, case.seed, session.caller(), _SETTINGS[arm])
        return Told(case=case.id, arm=arm, lines=take.lines[:1], calls=take.calls)

    if arm == "templates":
        return lambda case: Told(case=case.id, arm=arm, lines=case.plain.lines[:1])
    if arm != "baseline":
        return engine
    if not isinstance(session.source, str) or session.source == "none" or is_url(session.source):
        raise TellwrightError("The baseline arm loads the model itself: it needs a file or a hub reference.")
    path = gguf_file(session.source, session.notify)
    from tellwright.inference.engine import threads

    return partial(_baseline, Baseline(path, threads()))


def _baseline(model: Baseline, case: Staged) -> Told:
    """It retells the whole moment, so the gate holds it to a woven line's length and allows it the result."""
    line, state = case.plain.lines[0], case.plain.state
    before, after = View(case.story, case.start.world), View(case.story, state.world)
    arriving = line.job == "entry"
    subject = None if arriving else before.chapter.things.get(state.plan.thing or "")
    limits = bounds(
        after if arriving else before, after, (line.scene, line.action, line.result, "but"), subject
    )
    limits = limits.but(cue=next(iter(state.slots.values())).bounds.cue, **LENGTH)
    drafts, calls = [], []
    for tries, heat in enumerate(TEMPERATURES):
        start, seed = perf_counter(), (case.seed + tries) % 2**31
        reply = model.narrate(after, line.action, line.result, seed, heat)
        text = _finished(" ".join(reply.text.split()))
        drafts.append(Draft(text=text, own=text, faults=faults(text, text, limits)))
        request = Request(messages=reply.messages, grammar="", seed=seed, temperature=heat)
        calls.append(Call(request=request, text=reply.text, seconds=round(perf_counter() - start, 3)))
        if not drafts[-1].faults:
            line = line.but(text=text)
            break
    return Told(case=case.id, arm="baseline", lines=(line.but(drafts=tuple(drafts)),), calls=tuple(calls))


def _finished(text: str) -> str:
    """Without a last sentence that the limit on tokens cut short."""
    whole = re.match(r""".*[.!?]["'”’]?""", text)
    return whole[0] if whole else text
