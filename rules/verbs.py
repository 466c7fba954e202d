"""What each verb does to a thing or character, and the true reason when it can't."""

from collections.abc import Callable

from tellwright.content import vocabulary as v
from tellwright.content.schema import Character, Contest, Exit, Thing, ThingAction
from tellwright.rules.blocks import authored, templated
from tellwright.rules.checks import Test, defence
from tellwright.rules.describe import contents_sentence
from tellwright.rules.intents import Branch, Plan, Reply, branches, locked, refusal
from tellwright.rules.nouns import Noun, Scenery, called
from tellwright.rules.options import check_for
from tellwright.rules.view import View, rule_key
from tellwright.rules.words import be, capital, is_plural, words

Answer = Plan | Reply


def _done(attempt: str, thing: Thing, effect: v.Effect, result: str = "") -> Plan:
    blocks = (templated("outcome", result),) if result else ()
    return Plan(
        kind="verb", attempt=attempt, thing=thing.title, success=Branch(blocks=blocks, effects=(effect,))
    )


def _blocked(attempt: str, thing: Thing, reason: str) -> Plan:
    """An honest try that the world stops. Unlike a refusal, it takes a turn."""
    failure = Branch(blocks=(templated("outcome", reason),))
    return Plan(kind="blocked", attempt=attempt, thing=thing.title, failure=failure)


def examine(view: View, noun: Noun) -> Plan:
    plan = Plan(kind="examine", attempt=f"examine {called(view, noun)}")
    if isinstance(noun, Scenery):
        text = noun.mention
    elif isinstance(noun, Character):
        plan, text = plan.but(character=noun.title), noun.summary
    else:
        plan, text = plan.but(thing=noun.title), view.prose(noun.summary, noun.passages)
    block = authored("outcome", text) if text else templated("outcome", "There is nothing more to see.")
    return plan.but(success=Branch(blocks=(block,)))


def take(view: View, thing: Thing, _: Thing | None) -> Answer:
    name = view.name(thing)
    if thing in view.carried and thing not in view.lying:
        return refusal(f"You already have {name}.")
    if not thing.portable and all(place.thing != thing.title for place in view.world.placed):
        return refusal(f"{be(name)} not something you can carry off.")
    return _done(f"take {name}", thing, v.Give(give=thing.title))


def drop(view: View, thing: Thing, _: Thing | None) -> Answer:
    if thing not in view.carried:
        return refusal(f"You aren't holding {view.name(thing)}.")
    return _done(f"put down {view.name(thing)}", thing, v.Put(put=thing.title))


def put(view: View, thing: Thing, container: Thing | None) -> Answer:
    if container is None or thing not in view.carried:
        return drop(view, thing, None)
    name, holder = view.name(thing), view.name(container)
    if container.contains is None:
        return refusal(f"{capital(holder)} can't hold anything.")
    if container in view.within([thing]):
        return refusal(f"You can't put {name} inside itself.")
    if view.is_shut(container):
        return _blocked(f"put {name} in {holder}", container, f"{be(holder)} {view.state(container)}.")
    return _done(f"put {name} in {holder}", thing, v.Put(put=thing.title, into=container.title))


def open_(view: View, thing: Thing, key: Thing | None) -> Answer:
    name, state = view.name(thing), view.state(thing)
    if not thing.opens:
        return refusal(f"{be(name)} not something that opens.")
    if state == "open":
        return refusal(f"{be(name)} already open.")
    if state == "locked":
        return unlock(view, thing, key) if key else _blocked(f"open {name}", thing, f"{be(name)} locked.")
    opened = View(view.story, view.world.but(states={**view.world.states, thing.title: "open"}))
    effect = v.SetState(thing=thing.title, becomes="open")
    return _done(f"open {name}", thing, effect, contents_sentence(opened, thing))


def close(view: View, thing: Thing, _: Thing | None) -> Answer:
    name = view.name(thing)
    if not thing.opens:
        return refusal(f"{be(name)} not something that closes.")
    if view.is_shut(thing):
        return refusal(f"{be(name)} already closed.")
    return _done(f"close {name}", thing, v.SetState(thing=thing.title, becomes="closed"))


def unlock(view: View, thing: Thing, key: Thing | None) -> Answer:
    name = view.name(thing)
    if not thing.opens or view.state(thing) != "locked":
        return refusal(f"{be(name)} not locked.")
    result = f"The lock gives. {be(name)} still closed."
    return _turn_key(view, "unlock", thing, key, v.SetState(thing=thing.title, becomes="closed"), result)


def lock(view: View, thing: Thing, key: Thing | None) -> Answer:
    name, state = view.name(thing), view.state(thing)
    if thing.opens and state == "locked":
        return refusal(f"{be(name)} already locked.")
    if not thing.key:
        return refusal(f"{capital(name)} {'have' if is_plural(name) else 'has'} no lock.")
    if state == "open":
        return refusal(f"You will have to close {name} first.")
    return _turn_key(view, "lock", thing, key, v.SetState(thing=thing.title, becomes="locked"), "")


def _turn_key(
    view: View, verb: str, thing: Thing, key: Thing | None, effect: v.Effect, result: str
) -> Answer:
    attempt = f"{verb} {view.name(thing)}"
    held = list(view.within(view.carried))
    if key and key not in held:
        return refusal(f"You aren't holding {view.name(key)}.")
    key = key or next((item for item in held if item.title == thing.key), None)
    if key is None:
        return _blocked(attempt, thing, "You have nothing that fits the lock.")
    attempt += f" with {view.name(key)}"
    if key.title != thing.key:
        return _blocked(attempt, thing, f"{capital(view.name(key))} won't fit.")
    return _done(attempt, thing, effect, result)


ON_THINGS: dict[str, Callable[[View, Thing, Thing | None], Answer]] = {
    "take": take, "drop": drop, "put": put, "open": open_, "close": close, "lock": lock, "unlock": unlock,
}  # fmt: skip


def go(view: View, way: Exit) -> Answer:
    if way.locked_reason and not view.holds(way.requires):
        return locked(way.locked_reason)
    if (door := view.door(way)) and view.is_shut(door):
        name = view.name(door)
        return _blocked(f"get past {name}", door, f"{be(name)} {view.state(door)}.")
    blocks = (authored("outcome", way.text),) if way.text else ()
    return Plan(kind="go", words=way.name, success=Branch(blocks=blocks, effects=(v.Go(go=way.to),)))


def action_key(thing: Thing, action: ThingAction) -> str:
    return rule_key(thing.title, action.verbs[0], action.outcome or action.on_success or "")


def contest_key(character: Character, rule: Contest) -> str:
    return rule_key(character.title, rule.verbs[0], rule.on_success or "")


def own_action(view: View, thing: Thing, verb: str) -> Answer | None:
    """The author's answer to this verb on this thing, if there is one now."""
    actions = [action for action in thing.actions if words(verb) in map(words, action.verbs)]
    for action in actions:
        key = action_key(thing, action)
        if view.allows(action, key):
            test = check_for(view, action)
            plan = Plan(kind="option", attempt=f"{verb} {view.name(thing)}", thing=thing.title, test=test)
            return plan.but(**branches(action, key, test))
    reasons = (action.locked_reason for action in actions if not view.holds(action.requires))
    return next(map(locked, filter(None, reasons)), None)


def idle_use(view: View, thing: Thing) -> Plan:
    """A verb that the thing is listed as good for, where the author wrote no result."""
    return _blocked(f"make use of {view.name(thing)}", thing, "Nothing here calls for it.")


def contest(view: View, character: Character, verb: str, stat: str) -> Answer:
    name = view.name(character)
    test = Test(stat=stat, value=view.world.attributes[stat], difficulty=defence(character, stat))
    plan = Plan(kind="contest", attempt=f"{verb} {name}", character=character.title, test=test)
    rules = [rule for rule in character.contests if words(verb) in map(words, rule.verbs)]
    for rule in rules:
        if view.allows(rule, key := contest_key(character, rule)):
            return plan.but(**branches(rule, key, test))
    for rule in rules:
        if rule.locked_reason and not view.holds(rule.requires):
            return locked(rule.locked_reason)
    return plan.but(
        success=Branch(
            blocks=(templated("outcome", f"You get the better of {name}, for what it is worth."),)
        ),
        failure=Branch(blocks=(templated("outcome", f"{capital(name)} is more than a match for you."),)),
    )
