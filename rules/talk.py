"""Conversation. Every answer is the author's: a character's topic, a deflection, or a summary."""

from collections.abc import Iterable, Mapping, Sequence

from tellwright.content.packaged import word_set
from tellwright.content.schema import Character, Entity, Topic
from tellwright.rules.blocks import authored, templated
from tellwright.rules.intents import Branch, Plan, Talk
from tellwright.rules.knowledge import known
from tellwright.rules.memory import Memory
from tellwright.rules.nouns import respell
from tellwright.rules.view import View, rule_key
from tellwright.rules.words import capital, gist, stem, stems, telling, words
from tellwright.rules.world import counted

# The similarity at which a question is taken to be about a topic or a summary that it does not name.
RELEVANT = 0.45
# A shared word alone brings "the mayor's wife" and "the mayor's driver" about this much closer.
_SHARED_WORD = 0.3


def subject(said: str) -> str:
    """What words are about, without the asking."""
    asking = word_set("rules", "parser", "asking")
    return " ".join([word for word in telling(words(said)) if word not in asking] or words(said))


def in_context(about: str) -> str:
    """A subject as it is embedded. A bare noun or two embeds poorly."""
    return f"a story about {about}"


def same_subject(first: str, second: str, similarity: float, threshold: float) -> bool:
    """Whether two subjects are one: by their keywords, or else by the similarity of their embeddings."""
    one, other = stems(first), stems(second)
    if one and other and (one <= other or other <= one):
        return True
    return similarity - (_SHARED_WORD if one & other else 0) >= threshold


def open_topics(view: View, character: Character) -> list[Topic]:
    """For each title, the first topic that would apply if it were raised now."""
    found: dict[str, Topic] = {}
    for topic in character.topics:
        raised = View(view.story, view.world.but(asked=counted(view.world.asked, topic.title)))
        if raised.allows(topic, topic_key(character, topic)):
            found.setdefault(topic.title, topic)
    return list(found.values())


def pick_topic(view: View, character: Character, said: str, scores: Mapping[str, float]) -> Topic | None:
    """The topic whose title or keyword was said, or else the nearest in meaning. `scores` are by title."""

    def names(topic: Topic) -> list[str]:
        return [
            topic.title,
            *(word for t in character.topics if t.title == topic.title for word in t.keywords),
        ]

    topics = open_topics(view, character)
    vocabulary = {word for topic in topics for name in names(topic) for word in words(name)}
    spoken = {stem(word) for word in respell(words(said), vocabulary)}

    def fit(topic: Topic) -> tuple[int, float]:
        named = (gist(name) or stems(name) for name in names(topic))
        return max((len(name) for name in named if name <= spoken), default=0), scores.get(topic.title, 0)

    best = max(topics, key=fit, default=None)
    return best if best and (fit(best)[0] or fit(best)[1] >= RELEVANT) else None


def reply(view: View, memory: Memory, talk: Talk, topic: Topic | None, about: str) -> Plan:
    """A character's answer. `about` is what the subject is remembered as, if the author wrote no topic."""
    character = view.chapter.characters[talk.character or ""]
    plan = Plan(
        kind="talk", words=talk.words, character=character.title, topic=topic.title if topic else about
    )
    if topic:
        spends = topic_key(character, topic) if topic.once else None
        return plan.but(
            success=Branch(blocks=(authored("speech", topic.text),), effects=topic.effects, spends=spends)
        )
    if lines := character.deflections:
        block = authored("speech", lines[memory.tick % len(lines)])
    else:
        block = templated("speech", f"{capital(view.name(character))} has nothing to tell you about that.")
    return plan.but(success=Branch(blocks=(block,)), deflected=True)


def narrator_reply(view: View, talk: Talk, nearest: Sequence[tuple[str, float]]) -> Plan:
    """The summary of what the question names, or else of what is nearest in meaning, among what is known."""
    asked = stems(subject(talk.words))
    if words(talk.words)[:3] == ("where", "am", "i"):
        text = (view.location or view.scene).summary
    else:
        entities = [entity for entity in known(view) if isinstance(entity, Entity) and entity.summary]
        named = max(entities, key=lambda entity: _overlap(asked, entity))
        near = (summary for summary, score in nearest if score >= RELEVANT)
        text = named.summary if _overlap(asked, named)[0] > 0.5 else next(near, "")
    block = authored("outcome", text) if text else templated("outcome", "You know nothing about that.")
    return Plan(kind="talk", words=talk.words, success=Branch(blocks=(block,)))


def _overlap(asked: set[str], entity: Entity) -> tuple[float, bool, float]:
    """How much of the question the entity's name covers. A person comes before a scene named after them."""
    aliases: Iterable[str] = getattr(entity, "aliases", ())
    names = [gist(name) for name in (entity.title, *aliases) if gist(name)]
    shares = [(len(asked & name) / max(len(asked), 1), len(asked & name) / len(name)) for name in names]
    of_question, of_name = max(shares, default=(0, 0))
    return 1 if of_name == 1 and of_question >= 0.5 else of_question, isinstance(entity, Character), of_name


def topic_key(character: Character, topic: Topic) -> str:
    return rule_key(character.title, topic.title, topic.text)
