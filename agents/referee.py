"""The nodes that apply the rules. None of them calls the language model."""

from tellwright.agents.context import Context
from tellwright.agents.state import Applied, Checked, Interpreted, Recognised, Retrieved, TurnState
from tellwright.rules import checks, commands, recognition, talk
from tellwright.rules.intents import Plan, Talk, Think
from tellwright.rules.resolve import resolve
from tellwright.rules.view import View

_LATEST = 40  # Scenes. Only a question to the narrator searches them all, lest a long game slow down.


def interpret(state: TurnState, context: Context) -> Interpreted:
    if state.command is None:
        return {"intent": Plan(kind="begin")}
    view = context.view(state)
    return {"intent": commands.interpret(view, state.memory, state.command, context.seed, state.asked)}


def retrieve(state: TurnState, context: Context) -> Retrieved:
    view = context.view(state)
    match state.intent:
        case Think(keyword=query) | Talk(words=query):
            pass
        case _:
            query = (
                "" if state.result.arrived else state.plan.words or state.plan.attempt
            ) or view.scene.summary
    latest = None if isinstance(state.intent, Talk) and not state.intent.character else _LATEST
    return {"retrieved": context.retriever.for_turn(view, query, latest)}


def match_topic(state: TurnState, context: Context) -> Interpreted:
    said, view, retriever = state.intent, context.view(state), context.retriever
    assert isinstance(said, Talk)
    if said.character is None:
        nearest = [
            (retriever.chunk(hit).content, hit.score) for hit in state.retrieved if hit.score is not None
        ]
        return {"intent": talk.narrator_reply(view, said, nearest)}
    listener, about = view.chapter.characters[said.character], talk.subject(said.words)
    topics = talk.open_topics(view, listener)
    scores = {
        retriever.chunk(hit).title: hit.score or 0 for hit in retriever.nearest(about, topics, len(topics))
    }
    topic = talk.pick_topic(view, listener, said.words, scores)
    if topic is None:
        heard = [
            name
            for name in recognition.heard(state.memory, listener.title)
            if name not in context.story.topics
        ]
        about = retriever.recall(about, heard, context.story.game.recognition.similarity) or about
    return {"intent": talk.reply(view, state.memory, said, topic, about)}


def check(state: TurnState, context: Context) -> Checked:
    test, doomed = state.plan.test, bool(state.judgement and not state.judgement.plausible)
    return {"check": checks.make(test, state.world, context.seed, doomed=doomed) if test else None}


def apply(state: TurnState, context: Context) -> Applied:
    plan = state.plan
    succeeded = state.check.success if state.check else plan.kind != "blocked"
    branch = plan.success if succeeded else state.penalty or plan.failure
    world, result = resolve(context.story, state.world, plan, branch, state.check, context.seed)
    return {"before": state.world, "world": world, "result": result}


def recognise(state: TurnState, context: Context) -> Recognised:
    before, after = View(context.story, state.before or state.world), context.view(state)
    episodes = recognition.episodes(before, after, state.plan, state.result.entered)
    return {"episodes": episodes, "recognition": recognition.recognise(after, state.memory, episodes)}
