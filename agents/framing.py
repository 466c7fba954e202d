"""Framed narration: turns a recipe into a sentence for the model to finish, and a template to stand in."""

from collections.abc import Mapping, Sequence
from typing import Any

from tellwright.agents import frames
from tellwright.agents.bounds import bounds
from tellwright.agents.recipes import Ingredients, Recipe
from tellwright.agents.slots import TRIES, Brief, Slot
from tellwright.content.packaged import data
from tellwright.content.schema import Character, Thing
from tellwright.rules.blocks import templated
from tellwright.rules.recognition import TIRESOME, Recognition
from tellwright.rules.view import View
from tellwright.rules.words import sentences

Patterns = Mapping[str, Any]


class Framer:
    def __init__(self, given: Ingredients, recognised: Sequence[Recognition]) -> None:
        self._given = given
        self._patterns = data("agents", "frames")
        here = ("location", given.after.scene.place)
        self._place = next((found for found in recognised if (found.type, found.id) == here), None)
        repeats = (found for found in recognised if found.type != "location")
        self._exchange = max(repeats, key=lambda found: found.repeat_count, default=None)

    def action(self, recipe: Recipe) -> Slot:
        """What the player does, up to the moment before its result."""
        given, view = self._given, self._given.before
        values = {"act": recipe.act, "quality": recipe.quality, "item": recipe.item}
        deed = recipe.act.removeprefix("try to ")
        values["done" if deed == recipe.act else "tried"] = deed
        if not given.check:
            looking = self._patterns["examine"] if recipe.type == "examine" else {}
            return self._slot(
                "action", self._patterns["action"] | looking, recipe, view, values, action=recipe.act
            )
        attempt = self._patterns["attempt"]
        shaken = given.memory.setback and recipe.level == "middling"
        leads = attempt["leads"]["item" if recipe.item else "setback" if shaken else recipe.level]
        [lead] = frames.choose(leads, values, given.memory.frames, given.chance)
        handled = isinstance(given.subject, Thing) and bool(recipe.sensory_beats)
        noticing = handled and given.chance.random() < 0.5
        tails = attempt["noticing" if noticing else "body"]
        patterns = {
            "frames": [lead + tail for tail in tails],
            "short": [lead],
            "templates": [f"{lead}."],
        }
        if noticing:
            slot = self._slot("action", patterns, recipe, view, values, action=recipe.act)
        else:
            manner = self._patterns["manners"][recipe.level].format(quality=recipe.quality)
            slot = self._slot(
                "attempt", patterns, recipe, view, values, action=recipe.act, manner=manner, detail=""
            )
        history = f"Before: {recipe.context}" if recipe.context else ""
        return slot.but(history=history, made_from=(lead, *slot.made_from[3:]))

    def manner(self, recipe: Recipe) -> Slot | None:
        """How a character bears themselves as they answer, or as they meet something they have met before."""
        given, who = self._given, self._given.subject
        if not isinstance(who, Character) or not (self._exchange or given.plan.kind == "talk"):
            return None
        name = given.before.name(who)
        recipe = recipe.but(tone="", background=tuple(sentences(who.summary)[:1]))
        labelled = {"who": _introduced(given.before, who), "manner": who.prompt or ""}
        patterns = self._patterns["manner" if given.plan.kind == "talk" else "reaction"]
        return self._slot(
            "manner", patterns, recipe, given.before, {"name": name}, self._exchange, **labelled
        )

    def entry(self, recipe: Recipe) -> Slot:
        recognised = self._place if self._given.result.arrived else None
        return self._slot("entry", self._patterns["entry"], recipe, self._given.after, {}, recognised)

    def _slot(
        self,
        job: str,
        patterns: Patterns,
        recipe: Recipe,
        view: View,
        values: Mapping[str, str],
        recognised: Recognition | None = None,
        **labelled: str,
    ) -> Slot:
        given, recent = self._given, self._given.memory.frames
        beat = next(iter(recipe.sensory_beats), "")
        details = (
            [beat]
            if beat
            else frames.rested([*recipe.background[:3], *_scenery(view)[:3]], recent, given.chance)
        )
        detail = labelled.setdefault("detail", next(iter(details), ""))
        values = {**values, "detail": beat}
        tone = next(iter(sentences(recipe.tone)), "")
        notes = frames.notes(tone=tone, **labelled, rule=recipe.restrictions)
        cue = recognised and ("tiresome" if recognised.repeat_count >= TIRESOME else "familiar")
        if recognised and cue:
            patterns = patterns[cue]
            notes += (self._patterns["recognition"][cue].format(evidence=recognised.evidence),)
            opening = [
                frames.choose(patterns[key], values, recent, given.chance)[0] for key in ("frames", "cued")
            ]
        else:
            opening = frames.choose(patterns["frames"], values, recent, given.chance, TRIES)
        template = frames.choose(patterns["templates"], values, recent, given.chance)
        evidence = recognised.evidence if recognised else ""
        subject = None if recipe.type == "entry" else given.subject
        limits = bounds(view, given.after, (*values.values(), detail, evidence), subject)
        owned = subject is not None and (bool(beat) or job == "manner")
        owner = "place" if not owned else "person" if isinstance(subject, Character) else "thing"
        who = _introduced(view, subject) if owned and isinstance(subject, Character) else ""
        short = frames.choose(patterns.get("short", patterns["frames"]), values, recent, given.chance, TRIES)
        short = [short[0], opening[1]] if cue else short
        examples = () if cue else (reply for _, reply in data("agents", "narrator")[job]["examples"])
        return Slot(
            writer="narrate",
            job=job,
            kind="narration",
            notes=notes,
            frames=tuple(frames.fill(pattern, values) for pattern in opening),
            brief=Brief(
                notes=frames.brief_notes(
                    {**labelled, "tone": tone, "who": who, "rule": recipe.restrictions}, owner, evidence
                ),
                frames=tuple(frames.fill(pattern, values) for pattern in short),
            ),
            made_from=tuple(filter(None, (opening[0], short[0], *template, detail))),
            bounds=limits.but(
                cue=cue,
                unquotable=(tone, labelled.get("manner", ""), *examples),
                max_words=limits.max_words + (5 if cue else 0),
            ),
            fallback=tuple(templated("narration", frames.fill(pattern, values)) for pattern in template),
        )


def _introduced(view: View, who: Character) -> str:
    return f"{view.name(who)} ({who.pronoun})" if who.pronoun else view.name(who)


def _scenery(view: View) -> list[str]:
    """The narrative's sentences in which nobody speaks."""
    return [
        sentence
        for sentence in sentences(view.narrative)
        if not {*sentence} & {*'"“”‘?'} and " '" not in f" {sentence}"
    ]
