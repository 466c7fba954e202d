"""From a typed line to what it means."""

import re
import unicodedata

from tellwright.content.packaged import word_set
from tellwright.content.schema import Character, Option
from tellwright.rules import explore, explore_commands, options, panels
from tellwright.rules.blocks import templated
from tellwright.rules.intents import Intent, Plan, Reply, Talk, question, refusal
from tellwright.rules.memory import Memory
from tellwright.rules.nouns import find, matching
from tellwright.rules.phrases import Phrases
from tellwright.rules.view import View
from tellwright.rules.words import number_in, words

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
    if (number := number_in(words(line))) is not None:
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
    if asked.choices and number_in(words(line)) is not None:
        return asked
    intent = _command(view, memory, line, seed)
    if asked.stem and _refused(intent) and line not in explore_commands.VERBS:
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
    if (number := number_in(typed)) is not None and not line.startswith("-"):
        if 1 <= number <= len(view.options):
            return options.choose(view, view.options[number - 1])
        hint = f" To take an action, type act {number}." if explore.open_actions(view, memory) else ""
        return refusal(f"There is no option {number}.{hint}")
    if chosen := options.quoted(view, typed):
        return _option(view, chosen)
    if intent := explore_commands.read(view, memory, line, typed, seed):
        return intent
    typed = words(re.sub(r"(?i)^(?:please |i )*(?:(?:try|want|attempt) to )?", "", line)) or typed
    phrases = Phrases(view, memory)
    is_question = typed[0] in word_set("rules", "parser", "question_words")
    intent = Talk(character=None, words=line) if is_question else phrases.read(typed)
    lone_verb = " ".join(typed) in phrases.verbs
    chosen = [] if lone_verb else options.meant(view, typed, intent if isinstance(intent, Plan) else None)
    if chosen:
        return _option(view, chosen)
    if not _refused(intent):
        return intent
    return _addressed(view, memory, line) or explore_commands.own_idea(view, memory, line, seed) or intent


def _addressed(view: View, memory: Memory, line: str) -> Talk | None:
    """`NAME, WORDS`."""
    name, _, said = line.partition(",")
    match find(view, memory, words(name)):
        case [Character(title=title)] if words(said):
            return Talk(character=title, words=said.strip())
    return None


def _refused(intent: Intent) -> bool:
    return isinstance(intent, Reply) and intent.status == "refused"


def _option(view: View, chosen: list[Option]) -> Intent:
    if len(chosen) == 1:
        return options.choose(view, chosen[0])
    return question("Which do you mean?", {o.text: str(view.options.index(o) + 1) for o in chosen})
