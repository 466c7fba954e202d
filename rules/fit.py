"""Whether a saved world still makes sense in a game that may have been edited since."""

from typing import get_args

from tellwright.content.story import Story
from tellwright.content.table import BodyPart, Humor
from tellwright.rules.world import World


def missing(story: Story, world: World) -> str | None:
    """Something that the world depends on and the game no longer has."""
    chapter = story.chapters.get(world.act)
    if chapter is None:
        return f'the act "{world.act}"'
    left, scenes = world.placed, {title for it in story.chapters.values() for title in it.scenes}
    needs = (
        ("scene", [world.scene], chapter.scenes),
        ("scene", [place.scene for place in left if place.scene], scenes),
        ("thing", [*world.inventory, *(place.thing for place in left)], chapter.things),
        ("thing", [place.container for place in left if place.container], chapter.things),
        ("character", world.companions, chapter.characters),
        ("skill", world.skills, story.skills),
        ("body part", get_args(BodyPart), world.body),
        ("humor", get_args(Humor), world.humors),
    )
    return next(
        (f'the {kind} "{name}"' for kind, names, had in needs for name in names if name not in had), None
    )


def refitted(story: Story, world: World) -> World:
    """The world with the attributes that the game has now. A new one starts at its authored value."""
    return world.but(attributes={n: world.attributes.get(n, it.value) for n, it in story.attributes.items()})
