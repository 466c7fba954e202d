"""What the player may know. Nothing else is ever retrieved for a prompt or an answer."""

from tellwright.content.schema import Entity, Persona
from tellwright.rules.view import View


def at_hand(view: View) -> list[Entity]:
    """The scene and the entities related to it."""
    return [view.scene, *filter(None, [view.location]), *view.characters, *view.things]


def known(view: View, latest: int | None = None) -> list[Entity | Persona]:
    """What is at hand, and the scenes, places and people met so far. An act is left out: it tells the arc.

    `latest` keeps to that many of each act's scenes, the last to be found.
    """
    story = view.story
    met: list[Entity | Persona] = [*at_hand(view), story.game, *filter(None, [story.game.player_persona])]
    for act, titles in view.world.scenes.items():
        chapter = story.chapters.get(act, view.chapter)
        found = [*titles][-(latest or 0) :] if act in story.chapters else []
        for scene in filter(None, map(chapter.scenes.get, found)):
            met += [scene, *(chapter.characters[title] for title in scene.characters_present)]
            met += [chapter.locations[scene.location]] if scene.location else []
    return list({id(entity): entity for entity in met}.values())
