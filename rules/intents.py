"""What a command turns out to mean."""

from typing import Literal

from tellwright.content.schema import Branching
from tellwright.content.vocabulary import Effects
from tellwright.rules.blocks import Block, authored, templated
from tellwright.rules.checks import Test
from tellwright.rules.memory import Proposal
from tellwright.rules.world import Value


class Choice(Value):
    label: str
    command: str


class Reply(Value):
    """An answer that takes no turn."""

    status: Literal["ok", "refused", "question"]
    block: Block
    choices: tuple[Choice, ...] = ()  # A question's answers. An empty line takes `default`.
    default: str | None = None
    stem: str | None = None  # What goes before an answer that is not among the choices.


def refusal(text: str) -> Reply:
    return Reply(status="refused", block=templated("refusal", text))


def locked(reason: str) -> Reply:
    return Reply(status="refused", block=authored("refusal", reason))


def question(
    text: str, choices: dict[str, str], *, default: str | None = None, stem: str | None = None
) -> Reply:
    """`choices` maps each answer to the whole command that it stands for."""
    answers = tuple(Choice(label=label, command=command) for label, command in choices.items())
    return Reply(
        status="question", block=templated("question", text), choices=answers, default=default, stem=stem
    )


class Branch(Value):
    blocks: tuple[Block, ...] = ()
    effects: Effects = ()
    spends: str | None = None  # The key of a once-only rule.


class Plan(Value):
    """Something that the player does, with all that can come of it."""

    kind: Literal["begin", "look", "examine", "verb", "blocked", "go", "option", "contest", "explore", "talk"]
    attempt: str = ""  # A verb phrase, where there is one: "open the gate".
    words: str = ""  # The option's text, or what the player said.
    thing: str | None = None
    character: str | None = None
    topic: str | None = None
    deflected: bool = False  # Whether the character had no answer on that topic.
    test: Test | None = None
    success: Branch = Branch()
    failure: Branch = Branch()
    proposal: Proposal | None = None


class Think(Value):
    keyword: str
    skill: str


class Talk(Value):
    """Words for a character or, with none, a question for the narrator."""

    character: str | None
    words: str


Intent = Reply | Plan | Think | Talk


def branches(rule: Branching, key: str, test: Test | None, last: Effects = ()) -> dict[str, Branch]:
    """An authored rule's success and failure: the check's text and effects, then the rule's own."""

    def branch(text: str | None, effects: Effects) -> Branch:
        texts = filter(None, (text if test else None, rule.outcome))
        return Branch(
            blocks=tuple(authored("outcome", text) for text in texts),
            effects=(*(effects if test else ()), *rule.effects, *last),
            spends=key if rule.once else None,
        )

    success = branch(rule.on_success, rule.success_effects)
    return {"success": success, "failure": branch(rule.on_fail, rule.fail_effects) if test else Branch()}
