"""Places to explore: what gets noticed, what an action can aim at, and what comes of taking it."""

from collections.abc import Sequence
from random import Random

from tellwright.content import vocabulary as v
from tellwright.content.packaged import data, word_set
from tellwright.content.schema import Outcome, Penalty, Region, Skill, Thing
from tellwright.rules.blocks import authored, templated
from tellwright.rules.chance import stream
from tellwright.rules.checks import Test, skill_test
from tellwright.rules.effects import Move
from tellwright.rules.intents import Branch, Plan
from tellwright.rules.memory import Memory, Proposal
from tellwright.rules.view import View
from tellwright.rules.words import gist, words

_HUMOR_DIFFICULTY = 2
MAX_ACTIONS = 5


def keywords(view: View) -> list[Thing]:
    return list(view.within(view.lying)) if view.scene.outcomes and not view.world.ended else []


def outcomes(view: View, keyword: str) -> dict[str, Outcome]:
    """The outcomes that a keyword can lead to now, by key."""
    linked = ((view.key(o.goal, o.text), o) for o in view.scene.outcomes if keyword in o.keywords)
    return {key: outcome for key, outcome in linked if view.allows(outcome, key)}


def observations(view: View, noticed: Sequence[str], chance: Random) -> list[tuple[Skill, Thing]]:
    """One to three voices, each with a keyword. What is new comes first, and of that a way onward."""

    def interest(thing: Thing) -> tuple[bool, bool, bool]:
        rules = outcomes(view, thing.title).values()
        onward = any(isinstance(effect, Move) for rule in rules for effect in rule.effects)
        return thing.title not in noticed, onward, bool(rules)

    things, voices = keywords(view), view.skills("observation")
    chance.shuffle(things)
    things.sort(key=interest, reverse=True)
    voices = chance.sample(voices, min(len(voices), chance.choice((1, 2, 2, 3, 3))))
    return list(zip(voices, things, strict=False))


def aims(view: View, keyword: str, chance: Random) -> list[Proposal]:
    """Two to five proposals with their outcomes drawn, and their skills and words still to be chosen."""
    linked = list(outcomes(view, keyword).items())
    drawn = chance.sample(linked, min(len(linked), MAX_ACTIONS))
    count = min(max(2, len(drawn) + chance.randint(0, 1)), MAX_ACTIONS)
    blank = Proposal(keyword=keyword, skill="", deed="", text="", goal="")
    humors = data("rules", "humors")
    return [blank.but(goal=outcome.goal, outcome=key) for key, outcome in drawn] + [
        blank.but(goal=humors[humor]["goal"], humor=humor)
        for humor in chance.sample([*humors], count - len(drawn))
    ]


def verbs_for(view: View, aim: Proposal, skill: Skill) -> tuple[str, ...]:
    """The skill's verbs that could serve the aim: nobody finds a hat by tiptoeing past a scarecrow."""
    outcome = outcomes(view, aim.keyword).get(aim.outcome or "")
    if outcome is None:
        return skill.verbs
    seeking = bool({*words(outcome.goal)[:1]} & word_set("rules", "parser", "seeking"))
    if any(isinstance(effect, Move) for effect in outcome.effects):
        return (*skill.passing, *(skill.searching if seeking else ())) or skill.verbs
    if seeking or any(isinstance(it, v.Give | v.GiveTagged | v.ChangeSkill) for it in outcome.effects):
        return skill.searching or skill.verbs
    return (*skill.verbs, *skill.searching)


def improvise(view: View, memory: Memory, keyword: Thing, attempt: str, seed: int) -> Proposal:
    """The player's own action, with the skill and the goal that its words are nearest to."""
    said = gist(attempt) - gist(keyword.title)

    def fit(skill: Skill) -> tuple[int, int]:
        about = gist(" ".join((skill.title, skill.summary, *skill.all_verbs)))
        return len(said & about), view.world.skills[skill.title]

    goals = aims(view, keyword.title, stream(seed, "aims", memory.tick + 1))
    aim = max(goals, key=lambda proposal: len(said & gist(proposal.goal)))
    return aim.but(
        skill=max(view.skills("action"), key=fit).title, deed=attempt, text=f"You try to {attempt}."
    )


def open_actions(view: View, memory: Memory) -> list[Proposal]:
    """The proposals that can still be taken."""
    here = {thing.title for thing in keywords(view)}
    return [
        action
        for action in memory.actions
        if action.keyword in here
        and action.skill in view.world.skills
        and (action.humor or action.outcome in outcomes(view, action.keyword))
    ]


def check_for(view: View, action: Proposal) -> Test:
    outcome = outcomes(view, action.keyword).get(action.outcome or "")
    return skill_test(view, action.skill, outcome.difficulty if outcome else _HUMOR_DIFFICULTY)


def take_action(view: View, action: Proposal) -> Plan:
    if action.outcome:
        outcome = outcomes(view, action.keyword)[action.outcome]
        success = _branch(outcome, action.outcome)
    else:
        text = data("rules", "humors")[action.humor or ""]["text"]
        success = Branch(blocks=(templated("outcome", text),), effects=(v.ChangeHumor(humor=action.humor),))
    return Plan(
        kind="explore",
        attempt=action.deed,
        thing=action.keyword,
        test=check_for(view, action),
        success=success,
        failure=Branch(blocks=(templated("outcome", "Nothing comes of it."),)),
        proposal=action,
    )


def penalties(view: View, keyword: str) -> list[Branch]:
    """What a failed action on this keyword may cost: the scene's penalties, or else the act's."""
    own = [(view.key(penalty.text), penalty) for penalty in view.scene.penalties]
    shared = [(penalty.text, penalty) for penalty in view.chapter.act.penalties]
    for group in (own, shared):
        fitting = [(key, p) for key, p in group if keyword in (p.keywords or [keyword])]
        if found := [_branch(penalty, key) for key, penalty in fitting if view.allows(penalty, key)]:
            return found
    return []


def _branch(rule: Outcome | Penalty, key: str) -> Branch:
    return Branch(
        blocks=(authored("outcome", rule.text),), effects=rule.effects, spends=key if rule.once else None
    )


def regions(view: View) -> list[Region]:
    return [
        region for region in view.chapter.act.regions if view.scene.region and view.holds(region.requires)
    ]


def arrivals(view: View, region: Region) -> list[str]:
    """The scenes that travel to a region may arrive at."""
    entries = [s.title for s in view.chapter.act.scenes if s.entry and s.region == region.title]
    return [title for title in entries if title != view.scene.title] or entries


def travel(view: View, memory: Memory, region: Region, seed: int) -> Plan:
    arrival = v.Go(go=stream(seed, "travel", memory.tick + 1).choice(arrivals(view, region)))
    success = Branch(blocks=(authored("outcome", region.summary),), effects=(arrival,))
    return Plan(kind="go", words=region.title, success=success)
