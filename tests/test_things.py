import pytest
from support import last, update

OPENED = ("take iron key", "unlock door", "open door")


def test_a_door_is_unlocked_opened_and_walked_through_in_turn(start):
    run = start()
    for command, said in [
        ("north", "The oak door is locked."),
        ("open door", "The oak door is locked."),
        ("unlock door", "You have nothing that fits the lock."),
        ("take brass key", "You take the brass key."),
        ("unlock door with brass key", "The brass key won't fit."),
        ("take iron key from basket", "You take the iron key."),
        ("unlock door", "The oak door is still closed."),
        ("go north", "The oak door is closed."),
        ("open door", "You open the oak door."),
    ]:
        turn = run.send(command)
        assert said in turn.text
        assert turn.scene == "Hall"
    assert run.send("n").scene == "Vault"
    for command in ("close door", "lock door"):
        run.send(command)
    assert "The oak door is locked." in run.send("s").text


@pytest.mark.parametrize("command", ["take all", "pick up everything"])
def test_taking_everything_asks_which_thing(start, command):
    run = start()
    asked = run.send(command)
    assert asked.status == "question"
    assert "brass key" in asked.choices
    assert "brass key" in run.send("brass key").inventory


def test_a_shut_chest_hides_what_is_put_in_it(start):
    run = start("take brass key", "unlock chest")
    assert run.send("take secretgem").text == "That isn't here."
    assert "The chest is closed." in run.send("put rope in chest").text
    assert "secretgem" in run.send("open chest").text
    assert "rope" not in run.send("put rope in chest").inventory
    run.send("close chest")
    assert run.send("take rope").status == "refused"
    run.send("open chest")
    assert "rope" in run.send("take rope").inventory


def test_what_is_dropped_stays_where_it_was_left(start):
    run = start("take lamp", "go south", "drop lamp")
    assert "lamp" not in run.send("go north").text
    assert "You can see the lamp here." in run.send("go south").text


@pytest.mark.parametrize(
    ("before", "command", "reason"),
    [
        ((), "take chest", "The chest is not something you can carry off."),
        ((), "take rope", "You already have the rope."),
        ((), "drop lamp", "You aren't holding the lamp."),
        ((), "open lamp", "The lamp is not something that opens."),
        ((), "close chest", "The chest is already closed."),
        ((), "lock chest", "The chest is already locked."),
        ((), "put rope in lamp", "The lamp can't hold anything."),
        ((), "unlock door with iron key", "You aren't holding the iron key."),
        ((), "go east", "You can't go that way. You can go: north, south, west."),
        (OPENED, "open door", "The oak door is already open."),
        (OPENED, "lock door", "You will have to close the oak door first."),
        (("light lamp",), "light lamp", "It is burning already."),
    ],
)
def test_each_refusal_gives_its_true_reason(start, before, command, reason):
    turn = start(*before).send(command)
    assert (turn.status, turn.text, turn.turn) == ("refused", reason, len(before))


def recipe(run, command):
    run.send(command)
    return update(last(run), "recipe")["recipes"][-1]


def test_scenery_keeps_a_sentence_whole_across_a_title(start, write):
    told = "Mrs. Okafor leans on a hoe."
    game = write(edits={"A bored guard with a cold.": f"A bored guard. {told} It rains."})
    assert start(game=game).send("x hoe").blocks[-1].text == told


def test_beats_are_filtered_by_state(start):
    run = start()
    assert recipe(run, "x lamp")["sensory_beats"] == ["a dented hood"]
    run.send("light lamp")
    assert sorted(recipe(run, "x lamp")["sensory_beats"]) == ["a dented hood", "a yellow flame"]


def test_the_four_recipes(start):
    run = start("take iron key", restrictions=True)
    assert recipe(run, "open door").items() >= {
        "type": "failure", "action_sentence": "You try to open the oak door.",
        "failure_reason": "The oak door is locked.",
        "restrictions": "The oak door is shut. Say nothing of the other side.",
    }.items()  # fmt: skip
    assert recipe(run, "unlock door").items() >= {
        "type": "action_result", "action_sentence": "You unlock the oak door with the iron key.",
        "result_sentence": "The lock gives. The oak door is still closed.",
        "current_view": "The oak door is closed.",
    }.items()  # fmt: skip
    assert recipe(run, "examine chest").items() >= {
        "type": "examine", "object_description": "A sea chest.", "current_state": "The chest is locked.",
    }.items()  # fmt: skip
    run.send("go south")
    entry = recipe(run, "go north")
    assert entry.items() >= {
        "type": "entry", "arriving_at": "Great Hall", "context": "You came from Garden.",
        "scene_description": "The hall is cold. A lute hangs on the wall.",
        "visible_items": ["the lamp", "the brass key"],
    }.items()  # fmt: skip
    assert (
        last(run).blocks[-1].text
        == entry["exits"]
        == "Exits: north (the oak door, shut); south, to Garden; west."
    )


def test_restrictions_are_off_by_default(start):
    assert "restrictions" not in recipe(start(), "open door")


@pytest.mark.parametrize(("verbosity", "beats"), [("brief", 3), ("full", 5)])
def test_verbosity_sets_the_number_of_beats(start, write, verbosity, beats):
    game = write(edits={'"a dented hood",': '"a", "b", "c", "d", "e", "f",'})
    assert len(recipe(start(game=game, verbosity=verbosity), "x lamp")["sensory_beats"]) == beats


@pytest.mark.parametrize("command", ["downstairs", "go downstairs", "d"])
def test_an_exit_named_by_another_word_for_a_direction_can_be_taken(start, write, command):
    game = write(edits={'name = "west"': 'name = "downstairs"'})
    assert start(game=game).send(command).scene == "Crypt"


def test_a_door_that_is_removed_no_longer_bars_the_way(start, write):
    run = start(
        "ring the bell",
        game=write(edits={'effects = [{ flag = "rang" }]': 'effects = [{ remove = "oak door" }]'}),
    )
    assert "oak door" not in run.send("look").text
    assert run.send("north").scene == "Vault"


def test_what_a_container_holds_can_be_a_keyword(start, write):
    outcomes = 'outcomes = [{ keywords = ["iron key"], goal = "bend it", text = "It bends." }]\n'
    game = write(edits={'things_present = ["chest"': outcomes + 'things_present = ["chest"'})
    assert start(game=game).send("think iron key").actions
