"""Framed narration: turns a recipe into a sentence for the model to finish, and a template to stand in."""

from collections.abc import Mapping, Sequence
from typing import Any

from tellwright.agents import frames
from tellwright.agents.bounds import bounds
from tellwright.agents.recipes import Ingredients, Recipe
from tellwright.agents.slots import TRIES, Slot
from tellwright.content.packaged import data
from tellwright.content.schema import Character
from tellwright.rules.blocks import templated
from tellwright.rules.recognition import TIRESOME, Recognition
from tellwright.rules.view import View
from tellwright.rules.words import sentences


class Framer:
    def __init__(self, given: Ingredients, recognised: Sequence[Recognition]) -> None:
        self._given = given
        self._place = next(
            (r for r in recognised if (r.type, r.id) == ("location", given.after.scene.place)), None
        )
        repeats = (found for found in recognised if found.type != "location")
        self._exchange = max(repeats, key=lambda found: found.repeat_count, default=None)

    def action(self, recipe: Recipe) -> Slot:
        """What the player does, up to the moment before its result."""
        given = self._given
        values = {"act": recipe.act, "quality": recipe.quality, "item": recipe.item}
        if not given.check:
            slot = self._slot("action", "action", recipe, given.before, values, action=recipe.act)
        else:
            group: str = "item" if recipe.item else recipe.level
            if given.memory.setback and group == "middling":
                group = "setback"
            manner = data("agents", "frames")["manners"][recipe.level].format(quality=recipe.quality)
            slot = self._slot(
                "attempt", group, recipe, given.before, values, action=recipe.act, manner=manner
            )
        return slot.but(history=f"Before: {recipe.context}" if recipe.context and given.check else "")

    def aside(self, recipe: Recipe) -> Slot | None:
        """A line to follow the author's own account of an action."""
        given = self._given
        if self._exchange:
            return self.manner(recipe)
        if isinstance(given.subject, Character) or given.settings.verbosity == "brief":
            return None
        return self._slot("entry", "aside", recipe, given.after, {}).but(fallback=())

    def manner(self, recipe: Recipe) -> Slot:
        """How a character bears themselves as they answer."""
        given, who = self._given, self._given.subject
        assert isinstance(who, Character)
        name = given.before.name(who)
        recipe = recipe.but(tone="", background=tuple(sentences(who.summary)[:1]))
        labelled = {"who": f"{name} ({who.pronoun})" if who.pronoun else name, "manner": who.prompt or ""}
        slot = self._slot(
            "manner", "manner", recipe, given.before, {"name": name}, self._exchange, **labelled
        )
        return slot.but(bounds=slot.bounds.but(unquotable=()))

    def entry(self, recipe: Recipe) -> Slot:
        recognised = self._place if self._given.result.arrived else None
        return self._slot("entry", "entry", recipe, self._given.after, {}, recognised)

    def _slot(
        self,
        job: str,
        group: str,
        recipe: Recipe,
        view: View,
        values: Mapping[str, str],
        recognised: Recognition | None = None,
        **labelled: str,
    ) -> Slot:
        given, recent = self._given, self._given.memory.frames
        beat = next(iter(recipe.sensory_beats), "")
        fresh = [sentence for sentence in recipe.background if sentence not in recent]
        detail = beat or next(iter(fresh or recipe.background or _scenery(view)), "")
        values = {**values, "detail": beat}
        tone = next(iter(sentences(recipe.tone)), "")
        notes = frames.notes(tone=tone, **labelled, detail=detail, rule=recipe.restrictions)
        patterns: dict[str, Any] = data("agents", "frames")[group]
        cue = recognised and ("tiresome" if recognised.repeat_count >= TIRESOME else "familiar")
        if recognised and cue:
            patterns = patterns[cue]
            notes += (data("agents", "frames")["recognition"][cue].format(evidence=recognised.evidence),)
            opening = [
                frames.choose(patterns[key], values, recent, given.chance)[0] for key in ("frames", "cued")
            ]
        else:
            opening = frames.choose(patterns["frames"], values, recent, given.chance, TRIES)
        template = frames.choose(patterns["templates"], values, recent, given.chance)
        subject = None if recipe.type == "entry" else given.subject
        limits = bounds(view, given.after, (*values.values(), labelled.get("manner", ""), detail), subject)
        return Slot(
            writer="narrate",
            job=job,
            kind="narration",
            notes=notes,
            frames=tuple(frames.fill(pattern, values) for pattern in opening),
            made_from=tuple(filter(None, (opening[0], *template, detail))),
            bounds=limits.but(cue=cue, unquotable=(tone,)),
            fallback=tuple(templated("narration", frames.fill(pattern, values)) for pattern in template),
        )


def _scenery(view: View) -> list[str]:
    """The narrative's sentences in which nobody speaks."""
    return [sentence for sentence in sentences(view.narrative) if not {*sentence} & {*'"“”‘?'}]
