"""The search against brute force: every command in every whole world of small random games.

RANDOM_GAMES=400 tries more of them.
"""

import os
from random import Random

import pytest

from tellwright.content.bank import skill_bank
from tellwright.content.schema import Game
from tellwright.content.story import Story
from tellwright.evals.proof.verdict import prove
from tellwright.rules import talk
from tellwright.rules.avatar import new_world
from tellwright.rules.commands import interpret
from tellwright.rules.intents import Branch, Plan, Talk
from tellwright.rules.memory import Memory
from tellwright.rules.resolve import resolve
from tellwright.rules.view import View

SCENES = ["A", "B", "C", "D"]
TYPED = [
    "1", "2", "3", "4", "go out", "take key", "drop key", "put key in box", "rub key", "open box",
    "close box", "unlock box", "lock box", "open door", "close door", "ask bob about tea",
    "shove bob with str",
]  # fmt: skip


def random_game(chance):
    pick = chance.choice
    tests = chance.sample(
        [
            {"flag": "f"}, {"has": "key"}, {"thing": "box", "is": "open"}, {"counter": "c", "at_least": 2},
            {"visited": "B", "at_least": 2}, {"asked": "tea"}, {"companion": "Bob"},
            {"thing": "door", "is": "open"},
        ],
        3,
    )  # fmt: skip
    changes = chance.sample(
        [
            {"flag": "f"}, {"clear": "f"}, {"give": "key"}, {"remove": "key"}, {"put": "key"},
            {"counter": "c"}, {"thing": "box", "becomes": "locked"}, {"attribute": "STR", "to": 3},
            {"companion": "Bob"},
        ],
        4,
    )  # fmt: skip

    def requires():
        return [pick([test, test, {"not": test}]) for test in chance.sample(tests, pick([0, 0, 1, 1, 2]))]

    def rule(**more):
        moves = pick(
            [[], [], [{"go": pick(SCENES)}], [{"go": pick(SCENES)}], [pick([{"ending": "Won"}, *changes])]]
        )
        effects = chance.sample(changes, pick([0, 1, 1])) + moves
        return {"requires": requires(), "effects": effects, "once": chance.random() < 0.15, **more}

    def option(number):
        check = {
            "skill_check": {"stat": pick(["STR", "Kick"]), "difficulty": 4},
            "on_success": "y",
            "on_fail": "n",
        }
        check |= {"success_effects": [{"go": pick(SCENES)}], "fail_effects": [pick(changes)]}
        return rule(text=f"Choice {number}", **(check if chance.random() < 0.25 else {}))

    def scene(title):
        way = {"name": "out", "to": pick(SCENES), "requires": requires(), **pick([{}, {"door": "door"}])}
        return {
            "title": title, "summary": "x", "narrative": "x", "exits": pick([[], [way]]),
            "options": [option(number) for number in range(pick([1, 2, 2, 3]))],
            "transitions": pick([{}, {}, {"default": pick(SCENES)}]),
            "effects": pick([[], [], [pick(changes)]]),
        }  # fmt: skip

    scenes, boxed = [scene(title) for title in SCENES], chance.random() < 0.5
    pick(scenes)["things_present"] = ["box"]
    pick(scenes).setdefault("things_present", []).extend([] if boxed else ["key"])
    pick(scenes)["characters_present"] = ["Bob"]
    things = [
        {"title": "key", "summary": "x", "portable": True, "actions": [rule(verbs=["rub"], outcome="x")]},
        {"title": "box", "summary": "x", "state": pick(["closed", "locked"]), "key": "key",
         "contains": ["key"] * boxed},
        {"title": "door", "summary": "x", "state": "closed"},
    ]  # fmt: skip
    strength = {"name": "STR", "keywords": [], "value": 5}
    bob = {
        "title": "Bob", "summary": "x", "inventory": [], "attributes": [strength],
        "topics": [rule(title="tea", text=text) for text in "xy"],
        "contests": [rule(verbs=["shove"], on_success="y", on_fail="n")],
    }  # fmt: skip
    return Game.model_validate(
        {
            "title": "x", "summary": "x", "endings": [{"title": "Won", "text": "x"}],
            "player_persona": {"summary": "x", "attributes": [strength | {"verbs": ["shove"]}]},
            "acts": [{"title": "x", "summary": "x", "scenes": scenes, "things": things, "characters": [bob]}],
        }
    )  # fmt: skip


def settled(world):
    """No condition here tells a count of 2 from a higher one."""
    scenes = {"x": {"B": min(world.scenes["x"].get("B", 0), 2)}}
    return world.but(
        scenes=scenes, places={}, used=tuple(sorted(world.used)),
        asked={"tea": min(world.asked.get("tea", 0), 2)}, counters={"c": min(world.counters.get("c", 0), 2)},
        states={name: world.states.get(name) or None for name in ("box", "door")},
    )  # fmt: skip


def brute_force(story):
    """What was reached, and the fewest commands to a world with no ending ahead, if there is one."""
    first, _ = resolve(story, new_world(story, 0), Plan(kind="begin"), Branch(), None, 0)
    reached, queue = {*first.scenes["x"]}, [settled(first)]
    depth, sources = {repr(queue[0]): 0}, {}
    for world in queue:
        view, name = View(story, world), repr(world)
        reached |= {*world.inventory, world.ending}
        absent = {"key", "box", "door", "bob"} - {it.title.lower() for it in (*view.things, *view.characters)}
        for command in [] if world.ended else (it for it in TYPED if absent.isdisjoint(it.split())):
            plan = interpret(view, Memory(), command, 0)
            if isinstance(plan, Talk):
                topic = talk.pick_topic(view, view.chapter.characters["Bob"], "tea", {})
                plan = topic and talk.reply(view, Memory(), plan, topic, "tea")
            if not isinstance(plan, Plan) or plan.kind == "blocked":
                continue
            odds = plan.test.odds if plan.test else 1
            for passed in [True] * (odds > 0) + [False] * (odds < 1):
                after, result = resolve(story, world, plan, plan.success if passed else plan.failure, None, 0)
                reached |= {*result.entered, (world.scene, plan.words), (world.scene, plan.words, passed)}
                sources.setdefault(key := repr(settled(after)), set()).add(name)
                if key not in depth:
                    depth[key] = depth[name] + 1
                    queue.append(settled(after))
    hopeful = [repr(world) for world in queue if world.ended]
    for key in hopeful:
        hopeful += sources.pop(key, ())
    return reached, min((depth[key] for key in depth.keys() - {*hopeful}), default=None)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_GAMES", 8))))
def test_the_search_agrees_with_brute_force(seed):
    game = random_game(Random(seed))
    verdict, (reached, stuck) = prove(game, 10**6), brute_force(Story(game, skill_bank()))
    expected = set() if "Won" in reached else {id(game.endings[0])}
    for scene in game.acts[0].scenes:
        if scene.title not in reached:
            expected.add(id(scene))
        for option in scene.options if scene.title in reached else ():
            results = {(scene.title, option.text, passed) in reached for passed in (True, False)}
            if (scene.title, option.text) not in reached or (option.skill_check and False in results):
                expected.add(id(option))
    assert {id(it.table) for it in verdict.findings if it.kind not in ("dead end", "key")} == expected
    assert any(it.kind == "key" for it in verdict.findings) == ("key" not in reached)
    assert ("Won" in verdict.walkthroughs) == ("Won" in reached)
    assert verdict.proved == (stuck is None)
    assert (
        min((len(it.route.commands) for it in verdict.findings if it.kind == "dead end"), default=None)
        == stuck
    )
