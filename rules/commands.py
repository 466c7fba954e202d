"""From a typed line to what it means."""

import re
import unicodedata

from tellwright.content.packaged import word_set
from tellwright.content.schema import Option, Thing
from tellwright.rules import explore, options, panels
from tellwright.rules.blocks import templated
from tellwright.rules.intents import Intent, Plan, Reply, Talk, Think, question, refusal
from tellwright.rules.memory import Memory
from tellwright.rules.nouns import find, matching
from tellwright.rules.phrases import Phrases
from tellwright.rules.view import View
from tellwright.rules.words import Words, gist, listing, words

MAX_LENGTH = 500

_PANELS = {
    **dict.fromkeys(("inv", "inventory", "i"), panels.inventory),
    **dict.fromkeys(("me", "stats", "examine me", "x me", "who am i"), panels.avatar),
    **dict.fromkeys(("help", "h"), panels.help_text),
}


def tidy(line: str) -> str:
    """A line with its spacing evened out and nothing unprintable. Past the limit, only its length matters."""
    spaced = " ".join(unicodedata.normalize("NFC", line[: 100 * MAX_LENGTH]).split())
    return "".join(filter(str.isprintable, spaced))[: MAX_LENGTH + 1]


def answer(asked: Reply, line: str) -> str | None:
    """The whole command that a line makes of a question, or nothing if it is not one of the answers."""
    if not line:
        return asked.default
    if (number := _number(words(line))) is not None:
        return asked.choices[number - 1].command if 1 <= number <= len(asked.choices) else None
    found = matching(words(line), ((choice, [choice.label]) for choice in asked.choices))
    return found[0].command if len(found) == 1 else None


def interpret(view: View, memory: Memory, line: str, seed: int, asked: Reply | None = None) -> Intent:
    """`asked` is a question that is still open. The line may answer it, or be a new command."""
    if len(line) > MAX_LENGTH:
        return refusal(f"That is too long: a command can have {MAX_LENGTH} characters.")
    if asked is None:
        return _command(view, memory, line, seed)
    if command := answer(asked, line):
        return _command(view, memory, command, seed)
    if asked.choices and _number(words(line)) is not None:
        return asked
    intent = _command(view, memory, line, seed)
    if asked.stem and isinstance(intent, Reply) and intent.status == "refused":
        return _command(view, memory, f"{asked.stem} {line}", seed)
    return intent


def _command(view: View, memory: Memory, line: str, seed: int) -> Intent:
    typed = words(line) or (("help",) if line == "?" else ())
    if panel := _PANELS.get(" ".join(typed)):
        return Reply(status="ok", block=templated("info", panel(view)))
    if view.world.ended:
        return refusal("The story has ended. You can undo, or quit.")
    if not typed:
        return refusal("Type an option's number or a command. help lists them.")
    if (number := _number(typed)) is not None and not line.startswith("-"):
        if 1 <= number <= len(view.options):
            return options.choose(view, view.options[number - 1])
        hint = f" To take an action, type act {number}." if explore.open_actions(view, memory) else ""
        return refusal(f"There is no option {number}.{hint}")
    if chosen := options.quoted(view, typed):
        return _option(view, chosen)
    if intent := _exploring(view, memory, line, typed, seed):
        return intent
    typed = words(re.sub(r"(?i)^(?:please |i )*(?:(?:try|want|attempt) to )?", "", line)) or typed
    phrases = Phrases(view, memory)
    is_question = typed[0] in word_set("rules", "parser", "question_words")
    intent = Talk(character=None, words=line) if is_question else phrases.read(typed)
    lone_verb = " ".join(typed) in phrases.verbs
    chosen = [] if lone_verb else options.meant(view, typed, intent if isinstance(intent, Plan) else None)
    return _option(view, chosen) if chosen else intent


def _number(typed: Words) -> int | None:
    return int(typed[0]) if len(typed) == 1 and typed[0].isdecimal() else None


def _option(view: View, chosen: list[Option]) -> Intent:
    if len(chosen) == 1:
        return options.choose(view, chosen[0])
    return question("Which do you mean?", {o.text: str(view.options.index(o) + 1) for o in chosen})


def _exploring(view: View, memory: Memory, line: str, typed: Words, seed: int) -> Intent | None:
    verb, rest = typed[0], typed[1:]
    if verb == "act" and (not rest or _number(rest) is not None):
        actions = explore.open_actions(view, memory)
        if 1 <= (number := _number(rest) or 0) <= len(actions):
            return explore.take_action(view, actions[number - 1])
        return refusal(
            f"Choose from act 1 to act {len(actions)}." if actions else "No action is open. Think first."
        )
    if verb == "travel" and (view.scene.region or not rest):
        return _travel(view, memory, rest, seed)
    if verb == "think" and (view.scene.outcomes or not options.meant(view, typed, None)):
        return _think(view, memory, rest)
    if view.scene.outcomes and (own := re.fullmatch(r"(?i)try (?:to )?(.+) on (.+)", line)):
        keyword = _keyword(view, memory, words(own[2]), f"try {own[1]} on")
        if isinstance(keyword, Reply):
            return keyword
        if not view.skills("action"):
            return refusal("You have no skill to act with.")
        name = view.name(keyword)
        attempt = re.sub(r"\b(it|them)\b", lambda _: name, own[1], count=1)
        if not gist(keyword.title) & gist(attempt):
            attempt += f" {name}" if len(words(attempt)) == 1 else f" on {name}"
        return explore.take_action(view, explore.improvise(view, memory, keyword, attempt, seed))
    return None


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
