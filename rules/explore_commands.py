"""The commands of a place to explore: think, act, try and travel."""

import re

from tellwright.content.packaged import word_set
from tellwright.content.schema import Thing
from tellwright.rules import explore, options
from tellwright.rules.intents import Intent, Reply, Think, question, refusal
from tellwright.rules.memory import Memory
from tellwright.rules.nouns import find, matching
from tellwright.rules.view import View
from tellwright.rules.words import Words, gist, infinitive, listing, number_in, words

VERBS = ("think", "act", "travel")


def read(view: View, memory: Memory, line: str, typed: Words, seed: int) -> Intent | None:
    verb, rest = typed[0], typed[1:]
    if verb == "act" and (not rest or number_in(rest) is not None):
        actions = explore.open_actions(view, memory)
        if 1 <= (number := number_in(rest) or 0) <= len(actions):
            return explore.take_action(view, actions[number - 1])
        return refusal(
            f"Choose from act 1 to act {len(actions)}." if actions else "No action is open. Think first."
        )
    if verb == "travel" and (view.scene.region or not rest):
        return _travel(view, memory, rest, seed)
    if verb == "think" and (view.scene.outcomes or not options.meant(view, typed, None)):
        return _think(view, memory, rest)
    if view.scene.outcomes and (own := re.fullmatch(r"(?i)try (to )?(.+) on (.+)", line)):
        keyword = _keyword(view, memory, words(own[3]), f"try {own[1] or ''}{own[2]} on")
        if isinstance(keyword, Reply):
            return keyword
        name = view.name(keyword)
        attempt = re.sub(r"\b(it|them)\b", lambda _: name, infinitive(own[2]), count=1)
        if not gist(keyword.title) & gist(attempt):
            takes_on = own[1] or attempt.lower() in word_set("rules", "parser", "takes_on")
            attempt += f" on {name}" if takes_on or len(words(attempt)) > 1 else f" {name}"
        return _improvise(view, memory, keyword, attempt, seed)
    return None


def own_idea(view: View, memory: Memory, line: str, seed: int) -> Intent | None:
    """A `try` that nothing else could make sense of is the player's own action, if it names a keyword."""
    own = re.fullmatch(r"(?i)(?:i )?try (?:to )?(.+?)[.!]*", line)
    named = [it for it in explore.keywords(view) if own and gist(it.title) & gist(own[1])]
    return _improvise(view, memory, named[0], infinitive(own[1]), seed) if own and named else None


def _improvise(view: View, memory: Memory, keyword: Thing, attempt: str, seed: int) -> Intent:
    if not view.skills("action"):
        return refusal("You have no skill to act with.")
    return explore.take_action(view, explore.improvise(view, memory, keyword, attempt, seed))


def _keyword(view: View, memory: Memory, phrase: Words, stem: str, tail: str = "") -> Thing | Reply:
    here = explore.keywords(view)
    found = [thing for thing in here if thing in find(view, memory, phrase)]
    if len(found) == 1:
        return found[0]
    noticed = [keyword.word for keyword in memory.keywords]
    if phrase and not found:
        return refusal(f"That leads nowhere. You have noticed: {', '.join(noticed) or 'nothing yet'}.")
    titles = [thing.title for thing in found] or noticed
    return question("Which keyword?", {title: f"{stem} {title}{tail}" for title in titles})


def _think(view: View, memory: Memory, rest: Words) -> Intent:
    voices = [skill.title for skill in view.skills("thinking")]
    if not (explore.keywords(view) and voices and view.skills("action")):
        return refusal("There are no keywords to think about here.")
    if memory.thoughts >= (view.scene.thought_limit or memory.thoughts + 1) and explore.open_actions(
        view, memory
    ):
        return refusal("You have thought enough. It is time to act.")
    at = len(rest) - 1 - rest[::-1].index("with") if "with" in rest else len(rest)
    named = rest[at + 1 :]
    keyword = _keyword(view, memory, rest[:at], "think", f" with {' '.join(named)}" if named else "")
    if isinstance(keyword, Reply):
        return keyword
    if not named:
        suggested = (
            known.skills[0] for known in memory.keywords if known.word == keyword.title and known.skills
        )
        return Think(keyword=keyword.title, skill=next((s for s in suggested if s in voices), voices[0]))
    skills = matching(named, ((voice, [voice]) for voice in voices))
    if len(skills) > 1:
        return question(
            "With which skill?", {skill: f"think {keyword.title} with {skill}" for skill in skills}
        )
    if not skills:
        return refusal(f"You can think with {listing(voices, 'or')}.")
    return Think(keyword=keyword.title, skill=skills[0])


def _travel(view: View, memory: Memory, rest: Words, seed: int) -> Intent:
    regions = explore.regions(view)
    if not regions:
        return refusal("You can't travel from here.")
    named = matching(rest, ((region, [region.title]) for region in regions))
    if len(named) == 1:
        return explore.travel(view, memory, named[0], seed)
    return question("Travel where?", {region.title: f"travel {region.title}" for region in named or regions})
