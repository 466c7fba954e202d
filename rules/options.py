"""Authored options: choosing one, and telling whether typed words clearly mean one."""

import re
from functools import cache

from tellwright.content.packaged import data, word_set
from tellwright.content.schema import Option, ThingAction
from tellwright.content.vocabulary import Go
from tellwright.rules.checks import Test, against
from tellwright.rules.intents import Plan, Reply, branches, locked
from tellwright.rules.nouns import named_in, respell
from tellwright.rules.view import View
from tellwright.rules.words import Words, lexicon, plain, stem, telling, words


def check_for(view: View, option: Option | ThingAction) -> Test | None:
    check = option.skill_check
    return against(view, check.stat, check.difficulty) if check else None


def choose(view: View, option: Option) -> Plan | Reply:
    if option.locked_reason and not view.holds(option.requires):
        return locked(option.locked_reason)
    target = view.scene.target(option)
    test = check_for(view, option)
    named = named_in(view, option.text)
    return Plan(
        kind="option",
        attempt=_verb_phrase(option.text),
        words=option.text,
        thing=next((thing.title for thing in view.things if thing.title in named), None),
        character=next((who.title for who in view.characters if who.title in named), None),
        test=test,
        **branches(option, view.key(option.text), test, (Go(go=target),) if target else ()),
    )


def _verb_phrase(text: str) -> str:
    """The text as it would follow "You try to", or nothing if it is not a plain order."""
    text = re.sub(r"(?i)^(?:try|attempt) to |\s*\([^()]*\)|[.!]$", "", text)
    said = words(text)
    personal = {"i", "me", "my", "myself", "im", "ill", "we", "our"} & {*said}
    if not 2 <= len(said) <= 20 or said[0] not in lexicon("verbs") or said[1] in ("of", "you") or personal:
        return ""
    return "" if re.search(r'[.!?:;"“”]|^\W', text) else text[0].lower() + text[1:]


def quoted(view: View, typed: Words) -> list[Option]:
    """The options whose text or alias was typed in full."""
    return [option for option in view.options if typed in map(words, (option.text, *option.aliases))]


def meant(view: View, typed: Words, rival: Plan | None) -> list[Option]:
    """The options that the words abridge. `rival` is what else the words could do.

    Every typed word must be in the option, and the typed words must include the one that opens a clause.
    Against a rival, they must also name whatever that clause names.
    """
    known = {word for option in view.options for word in words(option.text)}
    wanted = _senses(view, respell(typed, known))
    negations = word_set("rules", "parser", "negations")
    found = []
    for option in view.options:
        if not wanted or not {*wanted} <= {*_senses(view, words(option.text))}:
            continue
        clauses = re.split(r"\b(?:and|then)\b|[:;.?!]", option.text)
        for index, clause in enumerate(clauses):
            senses = _senses(view, words(clause))
            negated = {*words(" ".join(clauses[: index + 1]))} & negations
            unnamed = rival and named_in(view, clause) - {rival.thing, rival.character}
            if senses and senses[0] in wanted and negated <= {*typed} and not unnamed:
                found.append(option)
                break
    return found


def _senses(view: View, phrase: Words) -> list[str]:
    """The telling words as stems, with an opening verb's synonyms made one."""
    own = {plain(word): meaning for word, meaning in view.story.game.synonyms.items()}
    phrase = tuple(word for typed in phrase for word in words(own.get(typed, typed)))
    for length in (2, 1):
        if verb := _built_in().get(phrase[:length]):
            phrase = (verb, *phrase[length:])
            break
    return [stem(word) for word in telling(phrase)]


@cache
def _built_in() -> dict[Words, str]:
    """The synonyms that are close enough to stand for one another in an option."""
    return {
        words(other): verb for verb, others in data("rules", "parser")["alike"].items() for other in others
    }
