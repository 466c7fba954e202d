import json
import re
import runpy

import pytest
from support import HOUSE, TESTS, Scripted, cli, history

from tellwright import Paused, load_game
from tellwright.agents import narrator
from tellwright.evals.bots import wander
from tellwright.graphs import studio
from tellwright.graphs.replay import first_difference, retold
from tellwright.rules import checks
from tellwright.stores.runfile import read_run

EXAMPLE = TESTS.parent / "examples" / "ferry.jsonl"
PLAYED = (
    "take lamp", "ask guard about the deluge", "retry", "juggle", "lift the portcullis", "undo", "go south",
    "think moss", "retry", "try climb on ash", "retry",
)  # fmt: skip


def difference(path, game=None):
    with read_run(path) as log:
        found = first_difference(log, game and load_game(game))
    return found and (found.turn.memory.tick, found.node, found.field)


@pytest.mark.parametrize("game", ["tower", "ferry", "forest"])
def test_a_bots_run_replays(start, game):
    run = start(game=game, model=Scripted())
    assert len([*wander(run, 1, 40)]) > 5
    assert difference(run.path) is None


@pytest.mark.parametrize(
    "model",
    [None, Scripted(), Scripted(yes=lambda _: 1 / 0), Scripted(tail=lambda p: 1 / ("lamp" not in p) * "")],
)
def test_retries_undo_and_failures_replay(start, model):
    assert difference(start(*PLAYED, model=model).path) is None


@pytest.mark.model
def test_a_real_models_run_replays_and_is_retold(start, real_model):
    run = start(*PLAYED, model=real_model)
    assert difference(run.path) is None
    plain = start("lift the portcullis", "take lamp")
    with read_run(plain.path) as log:
        told = [*retold(log, real_model, print)]
    assert any(block.source == "model" for _, blocks in told for block in blocks)
    assert [block.text for block in told[1][1][1:]] == [block.text for block in told[1][0].blocks[1:]]


def test_a_run_whose_game_was_edited_midway_replays(start, write):
    run = start("look")
    run.close()
    start("look", "1", path=run.path, game=write(edits={"is cold": "is warm"}), narration="woven")
    assert difference(run.path) is None


def test_an_edited_game_is_caught(start, write):
    run = start(*PLAYED)
    assert difference(run.path, HOUSE) is None
    edited = write(edits={"weeded for years": "weeded today"})
    assert difference(run.path, edited) == (4, "recipe", "update.recipes.0.scene_description")
    done = cli("replay", run.path, "--game", edited)
    assert (done.returncode, "weeded today" in done.stdout) == (1, True)


def test_an_edited_rule_is_caught(start, monkeypatch):
    run = start(*PLAYED)
    monkeypatch.setattr(checks, "SIDES", 1000)
    assert difference(run.path)[:2] == (3, "check")


def test_an_edited_prompt_is_caught(start, monkeypatch):
    run = start(*PLAYED, model=Scripted())
    monkeypatch.setitem(narrator.data("agents", "narrator")["manner"], "system", "Be brief.")
    assert difference(run.path) == (2, "narrate", "calls.0.request.messages.0.1")


def test_the_example_run_opens_and_is_retold_beside_itself():
    assert '"source": "model"' in cli("trace", EXAMPLE, "--json", check=True).stdout
    assert re.search(r"(?m)^The Slipway +\| The Slipway$", cli("replay", EXAMPLE, "--model", "none").stdout)


def test_stepping_pauses_after_each_node_and_plays_the_same_turn(start):
    stepped, plain = start(), start()
    for command in PLAYED:
        *pauses, turn = stepped.stream(command, pausing=True)
        assert turn == plain.send(command)
        if command == "take lamp":
            held = [(it.step.node, "lamp" in it.state["world"]["inventory"]) for it in pauses]
            assert held[:3] == [("interpret", False), ("check", False), ("apply", True)]
            assert all(isinstance(it, Paused) for it in pauses)
    assert [[it.node for it in turn.steps] for turn in history(stepped)] == [
        [it.node for it in turn.steps] for turn in history(plain)
    ]


def test_the_console_steps():
    shown = cli("play", HOUSE, "--model", "none", "--step", stdin="2\n\ncheck\nc\n").stdout
    assert shown.count("Paused.") == 2
    assert '"difficulty": 6' in shown
    assert "Your back aches.\n\n  1. Ring" in shown


def test_a_fork_goes_its_own_way(start, tmp_path):
    run, fork = start("take lamp", "go south"), tmp_path / "fork"
    before = run.path.read_bytes()
    cli("fork", run.path, fork, "--turn", 1, check=True)
    assert [turn.command for turn in history(start("go west", path=fork))] == [None, "take lamp", "go west"]
    assert cli("fork", fork, run.path, "--turn", 0).returncode == 1
    assert run.path.read_bytes() == before


def test_text_stays_text_in_markdown_and_html(start, write):
    awkward = "</script><b>*bold*"
    run = start("look", game=write(edits={"The hall is cold.": awkward}))
    assert "\\</script\\>\\<b\\>\\*bold\\*" in cli("export", run.path).stdout
    page = cli("trace", run.path, "--html").stdout
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert data["turns"][1]["blocks"][1][0]["text"].startswith(awkward)
    assert ["gate", "narrate"] in data["edges"]
    assert not re.search(r"\b(src|href)=", page)


def test_graph_prints_mermaid():
    assert "narrate --> gate" in cli("graph").stdout


def test_the_served_graph_plays_a_turn_from_json():
    opening = json.loads(json.dumps(studio.graph.invoke({})))
    assert "Market Square" in studio.graph.invoke(opening | {"command": "go town"})["text"]


def test_the_served_graph_keeps_a_question_open():
    asked = json.loads(json.dumps(studio.graph.invoke({"command": "go"})))
    assert asked["text"].endswith("Go where?")
    assert (
        studio.graph.invoke(asked | {"command": "1"})["text"]
        == (studio.graph.invoke(asked | {"command": asked["asked"]["choices"][0]["command"]})["text"])
    )


def test_the_example_replaces_a_node(capsys):
    runpy.run_path(str(TESTS.parent / "examples" / "own_node.py"))
    assert "You feel a deep and lasting gloom." in capsys.readouterr().out
