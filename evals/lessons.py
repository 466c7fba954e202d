"""Lessons: lines for a model to learn from, turned into the engine's own prompts and held to its gate."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from tellwright.agents import critic, frames, narrator, observer, thinker
from tellwright.agents.scrutiny import faults
from tellwright.agents.slots import Bounds, Slot
from tellwright.content.bank import skill_bank
from tellwright.content.errors import TellwrightError
from tellwright.content.packaged import data
from tellwright.content.schema import Skill
from tellwright.inference.chat import Message
from tellwright.rules.words import stems

BUNDLED = Path(__file__).parent / "data" / "lessons"
STAGES = ("broad", "prose", "sense", *(f"judged-{n}" for n in range(1, 16)))  # Its folders, in order.

_LEARNT = "|"  # In a line, the model's own words follow it.
_VERDICT_WEIGHT = 3.0  # A yes or no is one token, beside a dozen in a line.

Skills = Mapping[str, Skill]


@dataclass(frozen=True)
class Example:
    messages: tuple[Message, ...]
    reply: tuple[tuple[str, bool], ...]  # Pieces, each with whether the model chooses it.
    faults: tuple[str, ...] = ()
    stops: bool = False  # Whether the model also chooses to stop there.
    weight: float = 1.0
    rivals: tuple[tuple[int, str], ...] = ()  # The number of a piece, and a worse text in its place.


class _Lesson(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def examples(self, skills: Skills) -> Iterator[Example]:
        return iter(())


class _Narration(_Lesson):
    job: Literal["action", "attempt", "entry", "manner"]
    line: str
    before: str = ""
    tone: str = ""
    action: str = ""
    who: str = ""
    manner: str = ""
    detail: str = ""
    of: Literal["thing", "person", "place"] = "place"  # What the detail belongs to.
    cue: Literal["familiar", "tiresome"] | None = None
    recognition: str = ""
    worse: tuple[str, ...] = ()

    def examples(self, skills: Skills) -> Iterator[Example]:
        frame, _, own = self.line.rpartition(_LEARNT)
        notes = frames.brief_notes(self.model_dump(), "person" if self.who else self.of, self.recognition)
        history = self.before and f"Before: {self.before}"
        slot = Slot(writer="narrate", job=self.job, kind="narration", notes=notes, history=history)
        limits = _bounds(self.action, self.who, self.detail, self.recognition).but(
            cue=self.cue, people=bool(self.who or self.action), max_words=22 if self.cue else 17
        )
        found = faults(frame + own, own, limits.but(unquotable=(self.tone, self.manner)))
        asked = narrator.request("bare", slot, 0, 0).messages
        rivals = tuple(
            (1, f" {it}" if frame and it[:1].isalpha() else it) for _, it in _rivals(1, self.worse)
        )
        yield Example(asked, ((frame, False), (own, True)), found, rivals=rivals)


class _Voice(_Lesson):
    job: Literal["voice"]
    title: str
    summary: str
    samples: Annotated[tuple[str, ...], Field(min_length=1)]


class _Action(_Lesson):
    goal: str
    text: str
    worse: tuple[str, ...] = ()


class _Remark(_Lesson):
    job: Literal["observe", "think"]
    voice: str
    sample: int = 0  # Which of the voice's samples the prompt gives first.
    thing: str
    detail: str = ""
    line: str
    worse: tuple[str, ...] = ()
    actions: tuple[_Action, ...] = ()

    def examples(self, skills: Skills) -> Iterator[Example]:
        voice, aim = skills[self.voice], self.actions[0].goal if self.actions else ""
        notes = frames.notes(thing=self.thing, detail=self.detail, aim=aim)
        slot = Slot(
            writer=self.job, job="voice", kind="thought", sample=self.sample, about=self.thing, notes=notes
        )
        limits = _bounds(self.thing, self.detail, aim)
        spoken = limits.but(
            facts=_bounds(self.thing, self.detail, aim, voice.title, voice.summary, *voice.samples).facts,
            unquotable=(voice.summary, *voice.samples), required=(self.thing,), voice=True,
            min_words=4, max_words=26,
        )  # fmt: skip
        found = faults(self.line, self.line, spoken)
        if self.job == "observe":
            asked = observer.request("bare", voice, slot, 0, 0).messages
            yield Example(asked, ((self.line, True),), found, stops=True, rivals=_rivals(0, self.worse))
            return
        reply = [('{"thought": "', False), (f'{self.line}",', True), (' "actions": [', False)]
        rivals = _rivals(1, self.worse, '{}",')
        for number, action in enumerate(self.actions):
            deed, _, how = action.text.rpartition(_LEARNT)
            found += faults(deed + how, how, thinker.manner_bounds(limits))
            if not (deed.startswith("You try to ") and deed.endswith(f" {self.thing}")):
                found += (f'"{deed}" is not "You try to", a verb and the thing',)
            reply += [
                (f'{" " if number else ""}{json.dumps(thinker.purpose(action.goal))[:-1]}', False),
                (deed.removeprefix("You try to").removesuffix(f" {self.thing}"), True),
                (f" {self.thing}", False), (f'{how}",', True),
            ]  # fmt: skip
            rivals += _rivals(len(reply) - 1, action.worse, ' {}",')
        yield Example(thinker.prompt("bare", voice, slot, 0), tuple(reply), found, rivals=rivals)


class _Verdicts(_Lesson):
    job: Literal["critic"]
    scene: str
    actions: tuple[tuple[str, Literal["", "possible", "coherent", "in_context"]], ...]  # With what it fails.

    def examples(self, skills: Skills) -> Iterator[Example]:
        for action, failed in self.actions:
            using = (
                it.title for it in skills.values() for verb in it.all_verbs if f"try to {verb} " in action
            )
            skill = next(using, "")
            for name in [failed] if failed else data("agents", "critic")["questions"]:
                asked = critic.question("bare", name, self.scene, action, skill)
                yield _verdict(asked, not failed, 2.0 if failed else 2 / 3)


class _Penalty(_Lesson):
    job: Literal["penalty"]
    action: str
    then: str
    answer: bool

    def examples(self, skills: Skills) -> Iterator[Example]:
        yield _verdict(critic.consequence("bare", self.action, self.then), self.answer, 1)


class _Suggestion(_Lesson):
    job: Literal["suggest"]
    thing: str
    among: tuple[str, ...]
    answer: str

    def examples(self, skills: Skills) -> Iterator[Example]:
        yield Example(observer.suggestion("bare", self.thing, self.among).messages, ((self.answer, True),))


_Any = _Narration | _Voice | _Remark | _Verdicts | _Penalty | _Suggestion
_LESSON: TypeAdapter[_Any] = TypeAdapter(Annotated[_Any, Field(discriminator="job")])


def read_lessons(paths: Iterable[Path]) -> Iterator[tuple[str, Example]]:
    """Each example, with the file and line that it is from."""
    skills = {skill.title: skill for skill in skill_bank()}
    for path in paths:
        try:
            lines = path.read_text("utf-8-sig").split("\n")
        except (OSError, ValueError) as error:
            raise TellwrightError(f"Cannot read {path}: {error}") from None
        for where, line in ((f"{path}:{at}", line) for at, line in enumerate(lines, 1) if line.strip()):
            try:
                lesson = _LESSON.validate_json(line)
                if isinstance(lesson, _Voice):
                    skills[lesson.title] = Skill(
                        **lesson.model_dump(exclude={"job"}),
                        functions=("thinking",),
                        body_parts=("Cerebrum",),
                    )
                yield from ((where, example) for example in lesson.examples(skills))
            except ValidationError as error:
                fault = error.errors()[0]
                field = ".".join(map(str, fault["loc"][1:]))
                raise TellwrightError(f"{where}: {field and f'{field}: '}{fault['msg']}") from None
            except KeyError as error:
                raise TellwrightError(f"{where}: there is no skill or voice {error}") from None


def _bounds(*given: str) -> Bounds:
    known = " ".join(sorted(stems(" ".join(given))))
    return Bounds(facts=known, given=known)


def _rivals(piece: int, texts: Iterable[str], form: str = "{}") -> tuple[tuple[int, str], ...]:
    return tuple((piece, form.format(text.strip())) for text in texts if text.strip())


def _verdict(messages: tuple[Message, ...], yes: bool, share: float) -> Example:
    return Example(messages, ((" Yes" if yes else " No", True),), weight=_VERDICT_WEIGHT * share)
