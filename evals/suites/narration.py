"""Does narration say what it must, leave out what it must not, and keep its style?"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Annotated, Literal

from pydantic import Field

from tellwright.agents.state import TurnState
from tellwright.content.errors import TellwrightError
from tellwright.evals.suites import arms
from tellwright.evals.suites.cases import Case, GameCase
from tellwright.evals.suites.figures import Figures, Groups, grouped, rate, summary
from tellwright.evals.suites.judge import Judge
from tellwright.evals.suites.lines import Line, Told, writing
from tellwright.evals.suites.running import Session
from tellwright.evals.suites.staging import play
from tellwright.graphs.starting import first_world
from tellwright.rules.intents import Reply
from tellwright.rules.memory import Memory
from tellwright.rules.words import sentences, stem, words

Type = Literal[
    "entry", "return", "examine", "action_result", "failure", "check_passed", "check_failed", "talk"
]
Phrase = Annotated[str, Field(pattern=r"^[^|]*[^\W_][^|]*(\|[^|]*[^\W_][^|]*)*$")]  # Or "one|another".


class Style(Case):
    max_sentences: int = Field(default=3, ge=1)
    person: Literal["second", "third"] = "second"


class NarrationCase(GameCase):
    scene: str | None = None
    before: tuple[str, ...] = ()  # Commands that set it up.
    command: str | None = None  # With none, the case is the opening.
    type: Type
    says: Phrase  # Words of the engine's own in that turn, which prove the set-up.
    genre: str = ""
    must_contain: tuple[Phrase, ...] = ()
    must_not_contain: tuple[Phrase, ...] = ()
    style: Style = Style()

    @property
    def stratum(self) -> str:
        return self.type


@dataclass(frozen=True)
class _Result:
    case: NarrationCase
    line: Line
    seconds: float


def evaluate(
    cases: Sequence[NarrationCase], session: Session, chosen: Sequence[str], judge: Judge | None
) -> Groups:
    staged = {case.id: _stage(case, session.seed) for case in cases}
    tellers = {arm: arms.teller(arm, session) for arm in chosen}
    tasks = {f"{arm} {key}": partial(tell, it) for arm, tell in tellers.items() for key, it in staged.items()}
    done = session.run(tasks, Told)
    groups: Groups = {}
    results: dict[str, list[_Result]] = {}
    for arm in tellers:
        told = [(case, done[f"{arm} {case.id}"]) for case in cases]
        results[arm] = found = [_Result(c, it.lines[0], sum(x.seconds for x in it.calls)) for c, it in told]
        groups[arm] = {
            **_scores(found, lambda line: line.text, judge),
            **writing([it.line for it in found]),
            "seconds": summary(median, (it.seconds for it in found)),
        }
        if arm != "templates":
            groups[f"{arm}:ungated"] = _scores(
                found, lambda line: "".join(d.text for d in line.drafts[:1]), judge
            )
    first = results[chosen[0]]
    for name, found in (
        grouped(first, lambda it: it.case.type) | grouped(first, lambda it: it.case.genre)
    ).items():
        groups[f"{chosen[0]}:{name}"] = {
            "model_written": rate(bool(it.line.passed) for it in found),
            "hallucination": _scores(found, lambda line: line.text, None)["hallucination"],
        }
    return groups


def contains(text: str, phrase: str, form: Callable[[str], str] = str) -> bool:
    """On whole words, each put in this form."""
    said, *choices = (f" {' '.join(map(form, words(it)))} " for it in (text, *phrase.split("|")))
    return any(choice in said for choice in choices)


def in_style(text: str, style: Style) -> bool:
    told = re.sub(r'["“][^"”]*["”]', "", text)
    return (
        len(sentences(text)) <= style.max_sentences
        and bool(re.fullmatch(r"[^#*{}\[\]<>]*[.!?…][\"'”’]?", text))
        and not contains(told, "i|im|ive|me|my|myself|we|our|the player")
        and (style.person == "third" or contains(told, "you|your|youre|youve|yourself"))
    )


def _scores(results: Sequence[_Result], text_of: Callable[[Line], str], judge: Judge | None) -> Figures:
    texts = [(it.case, it.line, text) for it in results if (text := text_of(it.line))]
    return {
        "compliance": rate(all(contains(text, it, stem) for it in c.must_contain) for c, _, text in texts),
        "hallucination": rate(any(contains(text, it) for it in c.must_not_contain) for c, _, text in texts),
        "style": rate(in_style(text, case.style) for case, _, text in texts),
        "contradiction": judge and rate(judge(line.facts, text) for _, line, text in texts),
    }


def _stage(case: NarrationCase, seed: int) -> arms.Staged:
    """Plays the case with templates, and refuses it unless it turns out as it says."""

    def fault(why: str) -> TellwrightError:
        played = "; ".join((*case.before, case.command or "the opening"))
        return TellwrightError(f'The case in {case.game}, "{case.scene}" ({played}) is not set up: {why}')

    seed += int(case.id, 16)
    state = TurnState(None, first_world(case.story, seed, case.scene), Memory())
    for command in (None, *case.before, *filter(None, [case.command])):
        start = TurnState(command, state.world, state.memory)
        take = play(case.story, start, seed)
        if isinstance((state := take.state).intent, Reply):
            raise fault(f'"{command}" got "{state.intent.block.text}"')
    said = " ".join(block.text for block in state.settled)
    if not contains(said, case.says):
        raise fault(f'"{case.says}" is not in "{said}"')
    if not (take.lines and state.recipes) or next(iter(state.slots.values())).writer != "narrate":
        raise fault("the narrator has no line in that turn.")
    if (found := _type(state)) != case.type:
        raise fault(f"its type is {found}.")
    return arms.Staged(case.id, case.story, seed, start, take)


def _type(state: TurnState) -> str:
    if state.check:
        return "check_passed" if state.check.success else "check_failed"
    if state.plan.kind == "talk":
        return "talk"
    return "return" if next(iter(state.slots.values())).bounds.cue else state.recipes[0].type
