"""The state that a turn starts from: a new turn, or a recorded one that is to be told again."""

from dataclasses import replace
from typing import Any

from tellwright.agents.context import Context
from tellwright.agents.state import TurnState
from tellwright.content.errors import TellwrightError
from tellwright.content.spelling import nearest
from tellwright.content.story import Story
from tellwright.rules.avatar import new_world
from tellwright.rules.fit import refitted
from tellwright.rules.memory import Memory, Proposal
from tellwright.rules.world import World
from tellwright.stores.records import Played

Kept = dict[str, dict[str, Any]]

# The nodes whose recorded updates are reused, so that only the words change.
_DECIDING = ("interpret", "match_topic", "critic", "penalty", "suggest")


def first_world(story: Story, seed: int, scene: str | None) -> World:
    """A new player, at the beginning or in the named scene."""
    world = new_world(story, seed)
    if scene is None:
        return world
    acts = {it.title: act.title for act in reversed(story.game.acts) for it in act.scenes}
    if (title := nearest(scene, acts, 0.9)) is None:
        meant = nearest(scene, acts, 0.4)
        raise TellwrightError(
            f'There is no scene "{scene}"' + (f'; did you mean "{meant}"?' if meant else ".")
        )
    return world.but(act=acts[title], scene=title)


def after(context: Context, parent: Played | None, command: str | None) -> TurnState:
    if parent is None:
        return TurnState(command, first_world(context.story, context.seed, context.settings.scene), Memory())
    return TurnState(command, refitted(context.story, parent.world), parent.memory)


def again(context: Context, parent: Played | None, played: Played, take: int) -> tuple[TurnState, Kept]:
    """With the decisions and proposals that it had."""
    updates = played.updates
    proposals = tuple(map(Proposal.model_validate, updates.get("gate", {}).get("proposals", ())))
    state = replace(
        after(context, parent, played.command), asked=played.asked, take=take, proposals=proposals
    )
    return state, {node: updates[node] for node in _DECIDING if node in updates}
