"""Recipes: all that a narrator may say about a moment, already in words, and nothing that it may not."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from tellwright.agents.frames import rested
from tellwright.content.chunks import Catalogue, Chunk
from tellwright.content.schema import Character, Described, Entity, Thing
from tellwright.rules import describe
from tellwright.rules.checks import Check
from tellwright.rules.intents import Plan
from tellwright.rules.memory import Memory
from tellwright.rules.resolve import Result
from tellwright.rules.view import View
from tellwright.rules.words import be, gist, sentences, words
from tellwright.rules.world import Value
from tellwright.stores.records import Settings

LOW, HIGH = 3, 8

_BEATS = {"brief": 3, "full": 5}
_DETAIL_WORDS = 28


class Recipe(Value):
    type: Literal["action_result", "entry", "examine", "failure"]
    action_sentence: str
    result_sentence: str = ""
    failure_reason: str = ""
    arriving_at: str = ""
    scene_description: str = ""
    object_description: str = ""
    current_state: str = ""
    sensory_beats: tuple[str, ...] = ()
    visible_items: tuple[str, ...] = ()
    current_view: str = ""
    context: str = ""
    restrictions: str = ""
    exits: str = ""

    act: str = ""  # What follows "You" in the action sentence.
    quality: str = ""  # What the attribute that is tested stands for,
    level: Literal["low", "middling", "high"] = "middling"  # and how much of it the player has.
    item: str = ""  # Something carried that suits the action.
    tone: str = ""  # The most particular `prompt` that applies.
    background: tuple[str, ...] = ()  # From the retrieved chunks, the nearest first.


@dataclass(frozen=True)
class Ingredients:
    plan: Plan
    check: Check | None
    result: Result
    before: View
    after: View
    memory: Memory
    settings: Settings
    catalogue: Catalogue
    retrieved: Sequence[Chunk]
    chance: Random

    @property
    def subject(self) -> Thing | Character | None:
        chapter = self.before.chapter
        return chapter.characters.get(self.plan.character or "") or chapter.things.get(self.plan.thing or "")


def action_recipe(given: Ingredients) -> Recipe:
    plan, check, before, subject = given.plan, given.check, given.before, given.subject
    stayed = before.scene is given.after.scene
    act = plan.attempt or ("speak up" if plan.kind == "talk" or _is_speech(plan.words) else "make your move")
    act = f"try to {act}" if plan.attempt and (check or plan.kind == "blocked") else act
    outcome = " ".join(block.text for block in given.result.told if block.kind in ("outcome", "speech"))
    state = describe.state_sentence(given.after, subject) if isinstance(subject, Thing) and stayed else ""
    about: list[Described] = [subject] if subject else [before.scene, *filter(None, [before.location])]
    recipe = Recipe(
        type="action_result",
        action_sentence=f"You {act}.",
        sensory_beats=_beats(given, about, before, given.after),
        context=" ".join(given.memory.events[-1:]),
        restrictions=_restrictions(given, [subject] if isinstance(subject, Thing) else []),
        act=act,
        item=_fitting_item(given),
        tone=_tone(
            before,
            subject if plan.kind == "examine" or plan.thing else None,
            before.story.persona.prompt if check else None,
        ),
        background=_background(given),
    )
    if check:
        attribute = before.story.attributes.get(check.stat)
        quality = next(iter(attribute.keywords), attribute.name) if attribute else f"skill at {check.stat}"
        level = "low" if check.value <= LOW else "high" if check.value >= HIGH else "middling"
        recipe = recipe.but(quality=quality, level=level)
    if plan.kind == "examine":
        return recipe.but(type="examine", object_description=outcome, current_state=state)
    if plan.kind == "blocked" or (check and not check.success):
        return recipe.but(type="failure", failure_reason=outcome)
    return recipe.but(result_sentence=outcome, current_view=state)


def entry_recipe(given: Ingredients) -> Recipe:
    view, left = given.after, given.before.scene.place
    moved = given.plan.kind != "begin" and left != view.scene.place
    about: list[Described] = [view.scene, *filter(None, [view.location])]
    if not any(view.traits(it.traits) for it in about):
        about = [thing for thing in view.lying if not thing.portable]
    return Recipe(
        type="entry",
        action_sentence="You look around." if given.plan.kind == "look" else "You arrive.",
        arriving_at=view.scene.place,
        scene_description=view.narrative,
        sensory_beats=_beats(given, about, view, view),
        visible_items=tuple(describe.loose_items(view)),
        current_view=describe.current_view(view),
        context=f"You came from {left}." if moved else "",
        restrictions=_restrictions(given, view.lying),
        exits=describe.exits_sentence(view),
        tone=_tone(view, None, None),
        background=_background(given),
    )


def _is_speech(text: str) -> bool:
    return bool(re.search(r'[?"“]|^[\'‘]', text) or {"i", "im", "ill", "you"} & {*words(text)})


def _beats(given: Ingredients, about: Iterable[Described], before: View, after: View) -> tuple[str, ...]:
    """Traits that hold both before and after. Those not used lately come first."""
    traits = [trait for entity in about for trait in entity.traits]
    beats = [*dict.fromkeys(beat for beat in before.traits(traits) if beat in after.traits(traits))]
    return tuple(rested(beats, given.memory.frames, given.chance)[: _BEATS[given.settings.verbosity]])


def _background(given: Ingredients) -> tuple[str, ...]:
    """Sentences about what is here, for a narrator who has been given no traits."""
    view = given.after
    here = {
        given.catalogue.of(it).id for it in (*filter(None, [view.location]), *view.characters, *view.lying)
    }
    found = (
        sentence for chunk in given.retrieved if chunk.id in here for sentence in sentences(chunk.content)
    )
    return tuple(s for s in found if len(words(s)) <= _DETAIL_WORDS and "player" not in words(s))[:5]


def _fitting_item(given: Ingredients) -> str:
    """Something that stays in the player's hands, and whose verbs include the action's."""
    verb = gist(" ".join(words(given.plan.attempt)[:1]))
    for thing in given.before.carried:
        named = gist(thing.title) & gist(given.plan.attempt)
        if verb & gist(" ".join(thing.verbs)) and not named and thing.title in given.after.world.inventory:
            return given.before.name(thing)
    return ""


def _tone(view: View, subject: Entity | None, persona: str | None) -> str:
    region = next((it for it in view.chapter.act.regions if it.title == view.scene.region), None)
    wider = (view.scene, view.location, region, view.chapter.act, view.story.game)
    prompts = (persona, *(entity.prompt for entity in (subject, *wider) if entity))
    return next(filter(None, prompts), "")


def _restrictions(given: Ingredients, things: Iterable[Thing]) -> str:
    shut = [thing for thing in things if given.settings.restrictions and given.after.is_shut(thing)]
    return " ".join(f"{be(given.after.name(thing))} shut. Say nothing of the other side." for thing in shut)
