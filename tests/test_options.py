import pytest
from support import TINY, last, scene


def kinds(turn, *wanted):
    return [block.text for block in turn.blocks if block.kind in wanted]


def test_options_show_hints_requirements_and_locks(start):
    shown = [(it.text, it.hint, it.locked, it.requires) for it in start().begin().options]
    assert shown == [
        ("Ring the bell", None, False, None),
        ("Lift the portcullis", "risky", False, "requires STR 6"),
        ("Climb the chimney", "likely", False, "requires GUILE 9"),
        ("Sign the book", None, True, "Nobody has brought the book."),
        ("Juggle the fire irons", "likely", False, "Finesse, 55%"),
    ]


def test_a_failed_check_prints_its_text_then_the_outcome_and_takes_its_own_effects(start):
    run = start()
    turn = run.send("2")
    assert kinds(turn, "outcome") == ["It does not budge.", "Your back aches."]
    assert (turn.check.stat, turn.check.value, turn.check.difficulty, turn.check.success) == (
        "STR",
        2,
        6,
        False,
    )
    assert (turn.scene, last(run).world.counters) == ("Hall", {"strains": 1})


def test_a_tie_passes_and_acts_follow_one_another_to_the_end(start):
    run = start()
    turn = run.send("3")
    assert (turn.act, turn.scene, [it.text for it in turn.options]) == ("Roof", "Leads", ["Continue"])
    turn = run.send("1")
    assert turn.ended
    assert "The sun comes up." in turn.text
    assert run.send("look").status == "refused"


def test_once_only_locked_and_hidden_options(start):
    run = start()
    refused = run.send("4")
    assert (refused.status, refused.text, refused.turn) == ("refused", "Nobody has brought the book.", 0)
    assert "Ring the bell" not in [it.text for it in run.send("1").options]
    assert run.send("sign the book").text == "You sign."
    assert "still humming" in run.send("look").text
    for command in ("take brass key", "unlock chest", "open chest", "take secretgem"):
        turn = run.send(command)
    assert turn.options[-1].text == "Leave by the secrethatch"
    assert run.send(str(len(turn.options))).ending == "Out"


@pytest.mark.parametrize(("option", "lands"), [("1", "B"), ("2", "C"), ("3", "A")])
def test_a_transition_outranks_the_default_and_stay_refuses_it(start, write, option, lands):
    options = 'options = [{ text = "x", transition = "B" }, { text = "y" }, { text = "z", stay = true }]'
    game = write(TINY + scene("A", options, 'transitions.default = "C"') + scene("B") + scene("C"))
    assert start(game=game).send(option).scene == lands


def test_an_unwritten_scene_ends_the_story(start, write):
    turn = start(game=write(TINY + scene("A", 'transitions.default = "Later"'))).send("1")
    assert turn.ended
    assert "unwritten" in turn.text


def test_the_inventory_shows_summaries_and_verbs_and_takes_no_turn(start):
    turn = start().send("INV")
    assert turn.text == "Pebble\n\nRope\n  Ten feet of hemp.\n  Can be used to: climb, tie"
    assert turn.turn == 0


@pytest.mark.parametrize(
    ("command", "difficulty", "success"),
    [
        ("attack guard with STR", 2, True),
        ("attack guard with wit", 7, False),
        ("attack guard with guile", 7, True),
    ],
)
def test_the_defence_is_the_same_attribute_or_else_the_highest(start, command, difficulty, success):
    check = start().send(command).check
    assert (check.difficulty, check.success) == (difficulty, success)


@pytest.mark.parametrize(("answer", "stat"), [("", "STR"), ("guile", "GUILE"), ("3", "WIT")])
def test_the_player_is_asked_for_the_attribute(start, answer, stat):
    run = start()
    asked = run.send("attack guard")
    assert (asked.status, asked.choices, asked.turn) == ("question", ("STR", "GUILE", "WIT"), 0)
    assert run.send(answer).check.stat == stat


@pytest.mark.parametrize(
    ("command", "status", "text"),
    [
        ("study", "question", "Study what?"),
        ("defenestrate ghost", "refused", "You can't do that."),
        ("attack guard", "refused", "That isn't here."),
        ("attack ghost", "refused", "You cannot roll to ATTACK Ghost."),
    ],
)
def test_the_four_refusals(start, command, status, text):
    turn = start("go west").send(command)
    assert (turn.status, turn.turn, turn.check) == (status, 1, None)
    assert turn.text.startswith(text)


def test_loot_comes_only_with_success(start):
    run = start()
    assert "secretcoin" not in run.send("pickpocket guard with wit").inventory
    run.send("undo")
    assert "secretcoin" in run.send("pickpocket guard with guile").inventory


def test_only_a_roll_advances_the_dice(start):
    def rolls(run, between):
        return [[run.send(command) for command in (*between, "juggle")][-1].check.roll for _ in range(5)]

    plain = rolls(start(), ())
    assert rolls(start(), ("look", "attack guard with str", "retry")) == plain
    assert rolls(start(seed=2), ()) != plain


@pytest.mark.parametrize(
    ("effect", "condition"),
    [
        ('{ flag = "f" }', '{ flag = "f" }'),
        (
            '{ flag = "f" }, { clear = "f" }, { flag = "g" }',
            '{ all = [{ flag = "g" }, { not = { flag = "f" } }] }',
        ),
        ('{ counter = "c", by = 3 }, { counter = "c" }', '{ counter = "c", at_least = 4, at_most = 4 }'),
        ('{ give = "lamp" }', '{ any = [{ has = "chest" }, { has = "lamp" }] }'),
        ('{ remove = "rope" }', '{ not = { has = "rope" } }'),
        ('{ put = "rope", into = "basket" }', '{ not = { has = "rope" } }'),
        ('{ attribute = "STR", by = 50 }', '{ attribute = "STR", at_least = 10, at_most = 10 }'),
        ('{ skill = "Dance", by = 2 }', '{ skill = "Dance", at_least = 2 }'),
        ('{ humor = "Phlegm", to = 0 }', '{ humor = "Phlegm", at_most = 0 }'),
        ('{ thing = "chest", becomes = "open" }', '{ thing = "chest", is = "unlocked" }'),
        ('{ companion = "Ghost" }', '{ companion = "Ghost" }'),
    ],
)
def test_each_effect_makes_its_condition_true(start, write, effect, condition):
    edits = {
        'effects = [{ flag = "rang" }]': f"effects = [{effect}]",
        'requires = [{ flag = "rang" }]\nlocked': f"requires = [{condition}]\nlocked",
    }
    run = start(game=write(edits=edits))
    assert run.send("sign the book").status == "refused"
    run.send("1")
    assert run.send("sign the book").status == "ok"
