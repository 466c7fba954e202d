"""The lines of a turn, read from its steps, each with its drafts and the facts that it must keep to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from pydantic import TypeAdapter

from tellwright.agents import slots
from tellwright.agents.recipes import Recipe
from tellwright.agents.slots import Slot, Verdict
from tellwright.content.schema import Character, Thing
from tellwright.evals.suites.figures import Figure, Figures, rate, summary
from tellwright.rules.blocks import Block
from tellwright.rules.recognition import Recognition
from tellwright.rules.view import View
from tellwright.rules.words import capital, listing, words
from tellwright.rules.world import Value
from tellwright.stores.records import Call, Step

_PHRASE = 4  # Words.
_SCRIPT = TypeAdapter(tuple[Block | Slot, ...])


class Draft(Value):
    text: str
    own: str  # The model's part.
    faults: tuple[str, ...] = ()  # The gate's.


class Line(Value):
    job: str
    scene: str  # All that the player can see.
    action: str  # What they do, or whose voice speaks.
    result: str  # What the engine says came of it.
    text: str  # As shown. Some slots have no template, and are left empty.
    drafts: tuple[Draft, ...] = ()

    @property
    def facts(self) -> str:
        return " ".join(filter(None, (self.scene, self.action, self.result)))

    @property
    def passed(self) -> Draft | None:
        return next((draft for draft in self.drafts if not draft.faults), None)


class Told(Value):
    """A case's result, with all that was sent and all that came back."""

    case: str
    arm: str
    lines: tuple[Line, ...]
    calls: tuple[Call, ...] = ()


def lines_of(before: View, after: View, steps: Sequence[Step]) -> Iterator[Line]:
    latest: dict[str, Any] = {key: value for step in steps for key, value in step.update.items()}
    script = _SCRIPT.validate_python(latest.get("script", ()))
    recipes = [Recipe.model_validate(it) for it in latest.get("recipes", ())]
    drafts = [slots.Draft.model_validate(it) for step in steps for it in step.update.get("drafts", ())]
    judged = [*zip(drafts, map(Verdict.model_validate, latest.get("verdicts", ())), strict=True)]
    outcome = [
        it.text for it in script if isinstance(it, Block) and it.kind in ("check", "outcome", "speech")
    ]
    known = [Recognition.model_validate(it).evidence for it in latest.get("recognition", ())]
    for at, slot in enumerate(script):
        if not isinstance(slot, Slot):
            continue
        settled = slots.Line.model_validate(latest["lines"][str(at)])
        arrived = any(isinstance(it, Block) and it.kind == "scene" for it in script[:at])
        if slot.writer != "narrate":
            action, result = f"{slot.skill or 'It'}, an inner voice, speaks to you.", ""
            action = "An inner voice proposes an action." if slot.aim else action
        elif arrived:
            action, result = recipes[-1].action_sentence, " ".join(known)
        else:
            action, result = _action(recipes[0]), " ".join((*known, *outcome))
        stayed = before.scene is after.scene
        yield Line(
            job=slot.writer if slot.job == "voice" else "proposal" if slot.aim else slot.job,
            scene=_scene(after if stayed or arrived else before),
            action=action,
            result=result,
            text=settled.proposal.text if settled.proposal else " ".join(it.text for it in settled.blocks),
            drafts=tuple(
                Draft(text=draft.text, own=draft.own.strip(), faults=verdict.faults)
                for draft, verdict in judged
                if draft.slot == at and draft.text
            ),
        )


def writing(lines: Sequence[Line]) -> Figures:
    """How much of the shown text is the model's, and how varied it is."""
    own = [line.passed.own for line in lines if line.passed]
    return {
        "model_written": rate(bool(line.passed) for line in lines),
        "first_try": rate(line.passed is not None and line.passed is line.drafts[0] for line in lines),
        "own_words": summary(median, (len(words(text)) for text in own)),
        "top_own_phrase": _top_phrase(own),
        "top_phrase": _top_phrase([line.text for line in lines if line.text]),
    }


def _top_phrase(texts: Sequence[str]) -> Figure | None:
    """The share of the texts that have the commonest run of four words."""
    counts = Counter(
        run
        for said in map(words, texts)
        for run in {said[at : at + _PHRASE] for at in range(len(said) - _PHRASE + 1)}
    )
    most = max(counts.values(), default=0)
    return rate(at < most for at in range(len(texts)))


def _action(recipe: Recipe) -> str:
    level = f"Your {recipe.quality} is {recipe.level}." if recipe.quality else ""
    return " ".join(filter(None, (level, recipe.action_sentence)))


def _scene(view: View) -> str:
    def described(it: Thing | Character) -> str:
        state = view.state(it) if isinstance(it, Thing) else None
        about = ", ".join(filter(None, (state, *view.traits(it.traits))))
        return f"{capital(view.name(it))}{f' ({about})' if about else ''}: {it.summary}"

    place = view.location
    traits = view.traits((*view.scene.traits, *(place.traits if place else ())))
    parts = (
        f"{view.scene.title}.",
        " ".join(view.narrative.split()),
        place and place.summary,
        traits and f"Also here: {listing(traits)}.",
        *map(described, view.characters),
        *map(described, view.things),
        view.carried and f"You carry {listing([view.name(it) for it in view.carried])}.",
    )
    return " ".join(part for part in parts if isinstance(part, str) and part)
