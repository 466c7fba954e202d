"""Faults planted in small games, and the commands that are printed for them, played for real."""

import pytest
from support import HOUSE, TINY, scene

from tellwright.content.loader import bundled_games
from tellwright.evals.proof.report import check_game

PLAYER = """
[player_persona]
summary = "You."
attributes = [{ name = "STR", keywords = ["strength"], verbs = ["shove"], value = 5 }]
skills = [{ name = "Listening", level = 5 }, { name = "Opera", level = 5 }, { name = "Kick", level = 5 }]
"""


def option(text, *lines):
    return "\n".join(("[[acts.scenes.options]]", f'text = "{text}"', *lines))


def to(title, *lines):
    return option(f"On to {title}", f'transition = "{title}"', *lines)


def thing(title, *lines):
    return "\n".join(("\n[[acts.things]]", f'title = "{title}"', 'summary = "A thing."', *lines, ""))


def checked(stat, difficulty, *lines):
    check = f'skill_check = {{ stat = "{stat}", difficulty = {difficulty} }}'
    return option("Heave", check, 'on_success = "Yes."', 'on_fail = "No."', *lines)


SETS_LATE = 'effects = [{ flag = "late" }]'
NEEDS_LATE = 'requires = [{ flag = "late" }]'
GATE = 'exits = [{ name = "in", to = "End", door = "gate" }]'
LOCK = thing("gate", 'state = "locked"', 'key = "key"') + thing("key", "portable = true")

# Each: the game, a part of the message, the text on the fault's line, the commands, and the scene they reach.
PLANTED = {
    "scene": (
        scene("A", to("B")) + scene("B", to("Attic", NEEDS_LATE), to("End")) + scene("Attic")
        + scene("End", SETS_LATE),
        '"Attic" can never be reached', 'title = "Attic"', ["1"], "B",
    ),
    "option": (
        scene("A", to("B")) + scene("B", option("Wave", NEEDS_LATE), to("End")) + scene("End", SETS_LATE),
        '"Wave" can never be chosen', 'text = "Wave"', ["1"], "B",
    ),
    "ending": (
        scene("A", to("B"))
        + scene("B", option("Win", NEEDS_LATE, 'effects = [{ ending = "Won" }]'), to("End"))
        + scene("End", SETS_LATE) + '[[endings]]\ntitle = "Won"\ntext = "Won."\n',
        'the ending "Won" can never be reached', "[[endings]]", ["1"], "B",
    ),
    "check that cannot pass": (
        scene("A", checked("STR", 6), to("End")) + scene("End", 'effects = [{ attribute = "STR" }]'),
        "can never pass", "on_success", ["1"], "A",
    ),
    "check that cannot fail": (
        scene("A", option("Sulk", "once = true", 'effects = [{ attribute = "STR", by = -1 }]'), to("B"))
        + scene("B", checked("STR", 4), to("End")) + scene("End"),
        "can never fail", "on_fail", ["2", "1"], "B",
    ),
    "key locked in its own chest": (
        scene("A", to("B")) + scene("B", 'things_present = ["chest"]', to("End")) + scene("End")
        + thing("chest", 'state = "locked"', 'key = "key"', 'contains = ["key"]')
        + thing("key", "portable = true"),
        '"key" is wanted here, but the player can never have it', 'key = "key"', ["1"], "B",
    ),
    "key left behind": (
        scene("A", 'things_present = ["key"]', to("B")) + scene("B", GATE) + scene("End") + LOCK,
        'after "On to B", no ending can be reached from "B"', "[[acts.scenes.options]]", ["1"], "B",
    ),
    "key dropped": (
        scene("A", 'effects = [{ give = "key" }]', to("B")) + scene("B", GATE) + scene("End") + LOCK,
        "the player can be stuck", "[[acts.scenes.options]]", ["drop key", "1"], "B",
    ),
    "key eaten": (
        scene("A", 'things_present = ["key"]', GATE) + scene("End") + LOCK
        + 'actions = [{ verbs = ["eat"], outcome = "Gulp.", effects = [{ remove = "key" }] }]\n',
        'after "eat key"', "actions =", ["eat key"], "A",
    ),
    "failed roll": (
        scene("A", checked("Kick", 1, "once = true", 'success_effects = [{ go = "End" }]'), option("Wait"))
        + scene("End"),
        'after "Heave"', "[[acts.scenes.options]]", ["1"], "A",
    ),
    "penalty": (
        scene(
            "A", 'things_present = ["rope"]',
            'penalties = [{ text = "Ow." }, { text = "Snap.", effects = [{ remove = "rope" }] }]',
            'outcomes = [{ keywords = ["rope"], goal = "get up", text = "Up.", effects = [{ go = "End" }] }]',
        ) + scene("End") + thing("rope"),
        "after failing on the rope", "penalties", ["try to meddle on rope"], "A",
    ),
    "asked too often": (
        scene("A", 'characters_present = ["Bob"]', to("End", 'requires = [{ asked = "tea", at_most = 1 }]'),
              option("Wait"))
        + scene("End") + '[[acts.characters]]\ntitle = "Bob"\nsummary = "Bob."\ninventory = []\n'
        + 'attributes = []\ntopics = [{ title = "tea", text = "No." }]\n',
        "after asking Bob about tea", "topics", ["ask bob about tea"] * 2, "A",
    ),
    "unlucky draw": (
        scene("A", to("B", 'effects = [{ give_tagged = "prize" }]'))
        + scene("B", to("End", 'requires = [{ has = "coin" }]'), option("Wait")) + scene("End")
        + thing("coin", 'tags = ["prize"]') + thing("button", 'tags = ["prize"]'),
        'after "On to B"', "[[acts.scenes.options]]", ["1"], "B",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_found_with_the_shortest_way_there(write, start, name):
    text, message, on_line, commands, where = PLANTED[name]
    path = write(TINY + text + PLAYER)
    report = check_game(path)
    [(fault, route)] = [it for it in report.faults.items() if message in it[0].message]
    assert on_line in path.read_text().splitlines()[fault.line - 1]
    assert (fault.severity, list(route.commands)) == ("warning", commands)
    turn = start(*route.commands, game=path, seed=route.seed).begin()
    assert (turn.scene, turn.ended) == (where, False)
    assert {"penalty": "Snap.", "failed roll": "No.", "unlucky draw": "button"}.get(name, "") in turn.text
    assert report.verdict.proved == ("stuck" not in fault.message)
    assert (report.passed, check_game(path, strict=True).passed) == (True, False)


@pytest.mark.parametrize("game", [*bundled_games(), HOUSE], ids=lambda game: getattr(game, "stem", game))
def test_a_sound_game_is_proved_and_its_walkthroughs_play(start, game):
    report = check_game(game)
    assert report.verdict.proved
    assert len(report.faults) == (2 if game == HOUSE else 0)
    assert {ending.title for ending in report.game.endings} <= report.verdict.walkthroughs.keys()
    for ending, route in report.verdict.walkthroughs.items():
        turn = start(*route.commands, game=game, seed=route.seed).begin()
        assert (turn.ended, turn.ending) == (True, ending)


def test_a_fault_that_the_lint_saw_is_said_once_and_gains_its_commands():
    assert [
        (fault.message.split()[0], route.commands) for fault, route in check_game(HOUSE).faults.items()
    ] == [
        ("on_success", ("2",)),
        ("on_fail", ("3",)),
    ]


def test_state_that_no_condition_reads_costs_nothing(write):
    def states(count):
        levers = (
            option(f"Pull {n}", f'effects = [{{ flag = "{n}" }}, {{ counter = "c" }}]') for n in range(count)
        )
        return check_game(write(TINY + scene("A", *levers, to("End")) + scene("End"))).verdict.states

    assert states(30) == states(1)


def test_a_count_that_only_rises_is_followed_to_its_bound(write, start):
    wait = option("Wait", 'effects = [{ counter = "c", by = 2 }]')
    path = write(
        TINY + scene("A", wait, to("End", 'requires = [{ counter = "c", at_least = 9 }]')) + scene("End")
    )
    verdict = check_game(path).verdict
    assert (verdict.proved, verdict.walkthroughs[None].commands) == (True, ("1",) * 5 + ("2",))


def test_a_skill_that_the_seed_may_not_roll_can_leave_the_player_stuck(write, start):
    text = scene("A", to("End", 'requires = [{ skill = "Dance" }]'), option("Wait")) + scene("End")
    path = write(TINY + text + PLAYER + "rolled_skills = 9\n")
    report = check_game(path)
    [stuck], walk = report.faults.values(), report.verdict.walkthroughs[None]
    assert len(start(game=path, seed=stuck.seed).begin().options) == 1
    assert start(*walk.commands, game=path, seed=walk.seed).begin().ended


def test_a_long_run_of_rolls_is_played_with_second_tries(write, start):
    rooms = (
        scene(f"R{n}", checked("Kick", 9, f'success_effects = [{{ go = "R{n + 1}" }}]')) for n in range(8)
    )
    path = write(TINY + "".join(rooms) + scene("R8") + PLAYER)
    walk = check_game(path).verdict.walkthroughs[None]
    assert len(walk.commands) > 8
    assert start(*walk.commands, game=path, seed=walk.seed).begin().ended


def test_at_its_limit_the_search_claims_nothing(write):
    """The count goes both ways without end, and is never odd."""
    steps = [option(f"Add {by}", f'effects = [{{ counter = "c", by = {by} }}]') for by in (2, -2)]
    odd = to("Attic", 'requires = [{ counter = "c", at_least = 1, at_most = 1 }]')
    path = write(TINY + scene("A", *steps, odd, to("End")) + scene("Attic") + scene("End"))
    report = check_game(path, 200)
    assert (report.faults, report.verdict.at_limit, report.verdict.proved) == ({}, True, False)
    said = "\n".join((*report.problems(), *report.summary()))
    assert "met its limit" in said
    assert 'whether "Attic" can be reached' in said
    assert "Proved" not in said
    assert (report.passed, check_game(path, 200, strict=True).passed) == (True, False)


@pytest.mark.parametrize("limit", [1, 10, 100, 1000])
def test_a_low_limit_invents_no_fault(limit):
    report = check_game("tower", limit)
    assert (report.faults, report.verdict.proved) == ({}, False)
