"""The answers to `inv`, `me` and `help`."""

from collections.abc import Mapping
from typing import get_args

from tellwright.content.schema import Function, Thing
from tellwright.rules.verbs import action_key
from tellwright.rules.view import View
from tellwright.rules.words import capital


def verbs_of(view: View, thing: Thing) -> list[str]:
    """What the player is told that a thing is for. A hidden action stays a secret."""
    unspent = (action for action in thing.actions if not view.spent(action, action_key(thing, action)))
    listed = (action for action in unspent if action.locked_reason or view.holds(action.requires))
    return list(dict.fromkeys((*thing.verbs, *(action.verbs[0] for action in listed))))


def inventory(view: View) -> str:
    entries = []
    for thing in view.carried:
        verbs, inside = verbs_of(view, thing), [item.title for item in view.contents(thing)]
        details = (
            thing.summary,
            f"Holds: {', '.join(inside)}" if inside else "",
            f"Can be used to: {', '.join(verbs)}" if verbs else "",
        )
        entries.append("\n  ".join((capital(thing.title), *filter(None, details))))
    return "\n\n".join(entries) or "You are carrying nothing."


def avatar(view: View) -> str:
    def levels(values: Mapping[str, int]) -> str:
        return ", ".join(f"{name} {value}" for name, value in values.items())

    world = view.world
    rows = {"Attributes": levels(world.attributes)}
    for function in get_args(Function):
        skills = {skill.title: world.skills[skill.title] for skill in view.skills(function)}
        rows[f"{capital(function)} skills"] = levels(skills)
    if world.skills:
        rows["Body"] = levels(world.body)
    if world.skills or len(set(world.humors.values())) > 1:
        rows["Humors"] = levels(world.humors)
    rows |= {"Carrying": ", ".join(world.inventory), "Companions": ", ".join(world.companions)}
    persona = view.story.game.player_persona
    lines = [f"{label}: {text}" for label, text in rows.items() if text]
    return "\n".join((persona.summary if persona else "You are yourself.", *lines))


def help_text(view: View) -> str:
    lines = [
        "Type an option's number, or say what you do:",
        "  look, examine THING, go EXIT",
        "  take, drop, open, close, lock or unlock THING; put THING in THING",
        "  ask NAME about TOPIC, say WORDS, or a question such as: who is NAME?",
    ]
    if verbs := [a for a in view.story.attributes.values() if a.verbs]:
        lines.append("Against a character, VERB NAME or VERB NAME with ATTRIBUTE:")
        lines += [f"  {attribute.name}: {', '.join(attribute.verbs)}" for attribute in verbs]
    if view.skills("thinking"):
        lines += [
            "Where there are keywords:",
            "  think KEYWORD, or think KEYWORD with SKILL, for some actions",
            "  act N to take one, or try YOUR OWN IDEA on KEYWORD",
            "  look to notice more" + (", travel to go elsewhere" if view.chapter.act.regions else ""),
        ]
    return "\n".join([*lines, "At any time: inv, me, undo, retry (the same turn in new words), help, quit"])
