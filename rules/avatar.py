"""The player's character at the start of a run: as authored, with the rest rolled from the seed."""

from typing import get_args

from tellwright.content.schema import Function
from tellwright.content.story import Story
from tellwright.content.table import BodyPart, Humor
from tellwright.rules.chance import stream
from tellwright.rules.world import World

AVERAGE = 5
ROLLED_LEVELS = (3, 7)


def new_world(story: Story, seed: int) -> World:
    persona, act = story.persona, story.game.acts[0]
    chance = stream(seed, "body")
    body = {part: chance.randint(2, 8) if persona.rolled_skills else AVERAGE for part in get_args(BodyPart)}
    inventory = tuple(item.name for item in persona.inventory)
    return World(
        act=act.title,
        scene=act.scenes[0].title,
        attributes={attribute.name: attribute.value for attribute in persona.attributes},
        skills=_skills(story, seed),
        body=body | persona.body,
        humors=dict.fromkeys(get_args(Humor), AVERAGE) | persona.humors,
        inventory=inventory,
        lifted=tuple(dict.fromkeys(inventory)),
        companions=persona.companions,
    )


def _skills(story: Story, seed: int) -> dict[str, int]:
    """Each rolled skill serves the function that the player has fewest skills for."""
    skills = {skill.name: skill.level for skill in story.persona.skills}
    chance = stream(seed, "skills")
    for _ in range(story.persona.rolled_skills):
        scarce = min(get_args(Function), key=lambda f: sum(f in story.skills[s].functions for s in skills))
        unknown = [t for t, skill in story.skills.items() if scarce in skill.functions and t not in skills]
        if unknown:
            skills[chance.choice(unknown)] = chance.randint(*ROLLED_LEVELS)
    return skills
