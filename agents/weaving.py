"""Woven narration: the model retells a whole recipe in its own sentences."""

from textwrap import shorten

from tellwright.agents import frames
from tellwright.agents.bounds import bounds
from tellwright.agents.recipes import Ingredients, Recipe
from tellwright.agents.slots import Slot
from tellwright.rules.blocks import Block
from tellwright.rules.words import sentences, words

LENGTH = {"min_words": 6, "max_words": 70}

_SCENE_CHARACTERS = 700


def weave(given: Ingredients, recipe: Recipe, replaced: tuple[Block, ...]) -> Slot:
    """A slot that says what the `replaced` blocks say, and falls back to them."""
    entry = recipe.type == "entry"
    view, subject = (given.after, None) if entry else (given.before, given.subject)
    facts = (
        recipe.scene_description
        if entry
        else " ".join((recipe.action_sentence, *(b.text for b in replaced[1:])))
    )
    details = "; ".join(recipe.sensory_beats or recipe.background[:1])
    tone = next(iter(sentences(recipe.tone)), "")
    notes = (
        *frames.notes(tone=tone),
        f"Facts: {shorten(facts, _SCENE_CHARACTERS, placeholder='')}",
        *frames.notes(details=details, rule=recipe.restrictions),
    )
    verb = words(given.plan.attempt)[:1]
    required = () if entry else (*verb, *(words(subject.title)[-1:] if subject else ()))
    limits = bounds(view, given.after, (facts, details, recipe.context, "but"), subject)
    return Slot(
        writer="narrate",
        job="woven",
        kind="narration",
        notes=notes,
        history=f"Before: {recipe.context}" if recipe.context else "",
        frames=("", "" if entry else recipe.action_sentence),
        made_from=recipe.sensory_beats[:1],
        bounds=limits.but(required=required, unquotable=(tone,), **LENGTH),
        fallback=replaced,
    )
