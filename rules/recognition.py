"""'I have seen this': counts what each witness has been through, and says when it has happened before."""

from collections.abc import Iterable, Mapping
from typing import Literal

from tellwright.rules.intents import Plan
from tellwright.rules.memory import PLAYER, Memory, Seen
from tellwright.rules.view import View
from tellwright.rules.words import words
from tellwright.rules.world import Value

Type = Literal["location", "topic", "conversation"]

TIRESOME = 5
MAX_REMEMBERED = 64  # Of each witness's unauthored topics, and of their conversations. The stalest go.


class Episode(Value):
    type: Type
    id: str
    witnesses: tuple[str, ...]  # The first is the one who may recognise it.


class Recognition(Value):
    type: Type
    id: str
    repeat_count: int  # Counting this time.
    last_tick: int
    evidence: str


def episodes(before: View, after: View, plan: Plan, entered: Iterable[str]) -> tuple[Episode, ...]:
    """What there is to remember of a turn."""
    found = []
    if listener := plan.character:
        if plan.topic:
            hearers = tuple(dict.fromkeys((listener, *(who.title for who in before.characters))))
            found.append(Episode(type="topic", id=plan.topic, witnesses=hearers))
        if plan.kind in ("talk", "option", "contest"):
            exchange = " ".join(words(plan.words or plan.attempt))
            found.append(Episode(type="conversation", id=f"{listener}: {exchange}", witnesses=(listener,)))
    party = (PLAYER, *after.world.companions)
    return (*found, *(Episode(type="location", id=place, witnesses=party) for place in entered))


def recognise(view: View, memory: Memory, happened: Iterable[Episode]) -> tuple[Recognition, ...]:
    found = []
    for episode in happened:
        witness = episode.witnesses[0]
        seen = memory.seen.get(witness, {}).get(_key(episode))
        if seen and seen.count + 1 >= getattr(view.story.game.recognition, episode.type):
            times = {1: "once", 2: "twice", 3: "three times"}.get(seen.count, "many times")
            evidence = {
                "location": f"You have been here {times} before.",
                "topic": f"{witness} has heard this {times} before.",
                "conversation": f"{witness} has had this from you {times} before.",
            }[episode.type]
            found.append(
                Recognition(
                    type=episode.type,
                    id=episode.id,
                    repeat_count=seen.count + 1,
                    last_tick=seen.last_tick,
                    evidence=evidence,
                )
            )
    return tuple(found)


def heard(memory: Memory, witness: str) -> list[str]:
    """The topics that were raised in a character's presence."""
    return [key.removeprefix("topic:") for key in memory.seen.get(witness, {}) if key.startswith("topic:")]


def noted(
    view: View, memory: Memory, happened: Iterable[Episode], tick: int
) -> dict[str, Mapping[str, Seen]]:
    """Each witness's counts, with these episodes added."""
    seen = dict(memory.seen)
    for episode in happened:
        for witness in episode.witnesses:
            counts = dict(seen.get(witness, {}))
            earlier = counts.pop(_key(episode), None)  # The latest goes last.
            counts[_key(episode)] = Seen(count=earlier.count + 1 if earlier else 1, last_tick=tick)
            if episode.type != "location":
                kin = [key for key in counts if key.startswith(episode.type)]
                passing = [key for key in kin if key.removeprefix("topic:") not in view.story.topics]
                for key in passing[:-MAX_REMEMBERED]:
                    del counts[key]
            seen[witness] = counts
    return seen


def _key(episode: Episode) -> str:
    return f"{episode.type}:{episode.id}"
