"""What spares a player a wait: loading late, working ahead, and lines written beforehand."""

import subprocess
import sys
import threading

import pytest
from support import HOUSE, TINY, Scripted, calls, history, last, scene

from tellwright import BlockShown, Playthrough, load_game
from tellwright.console.trace import steps
from tellwright.graphs import narrating
from tellwright.graphs.preparing import prepare_lines
from tellwright.graphs.replay import first_difference
from tellwright.stores.runfile import read_run


def read_at_leisure(run):
    run.work_ahead()
    for thread in threading.enumerate():
        if thread.name == "ahead":
            thread.join()


def story(run):
    return [(turn.blocks, turn.check, turn.world, turn.memory) for turn in history(run)]


@pytest.mark.parametrize("arguments", [["--help"], ["check", "tower"]])
def test_help_and_check_import_no_model_graph_or_vector_library(arguments):
    program = "from tellwright.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program, *arguments], capture_output=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert done.returncode == 0
    assert "click" in imported
    assert not imported & {"llama_cpp", "langgraph", "langchain_core", "qdrant_client", "fastembed", "torch"}


@pytest.fixture
def slow_model(monkeypatch):
    """An event that lets the model finish loading."""
    loaded = threading.Event()
    monkeypatch.setattr(narrating, "load_model", lambda *_: loaded.wait() and Scripted())
    yield loaded
    loaded.set()


def test_the_opening_text_comes_before_the_model_has_loaded(slow_model):
    with Playthrough(load_game(HOUSE), model="slow") as run:
        events = run.stream(None)
        first = next(event for event in events if isinstance(event, BlockShown))
        assert (first.block.source, run.model_status) == ("author", "loading")
        slow_model.set()
        *_, turn = events
        assert "model" in {block.source for block in turn.blocks}


def test_templates_can_narrate_until_the_model_is_here(slow_model):
    with Playthrough(load_game(HOUSE), model="slow") as run:
        run.waits_for_model = False
        assert "model" not in {block.source for block in run.begin().blocks}
        slow_model.set()
        run.waits_for_model = True
        assert run.send("take lamp").blocks[0].source == "model"


def test_working_ahead_changes_nothing_but_where_the_lines_came_from(start):
    model = Scripted()
    eager, plain = start(model=model), start(model=Scripted())
    for command in ("2", "go south", "think moss", "act 1"):
        saved = eager.path.read_bytes()
        read_at_leisure(eager)
        assert eager.path.read_bytes() == saved
        asked = len(model.prompts)
        assert eager.send(command) == plain.send(command)
        assert len(model.prompts) == asked or command == "act 1"  # Which calibrates the critic.
        assert {call.prepared for call in calls(last(eager))} == {"ahead"}
    assert story(eager) == story(plain)
    assert "while the player read" in "".join(text for _, text in steps(last(eager).steps))
    with read_run(eager.path) as log:
        assert first_difference(log) is None


def test_a_place_to_explore_is_prepared_two_moves_away_and_kept_until_the_player_gets_there(start):
    run = start("go west", model=Scripted())
    read_at_leisure(run)
    for command in ("go east", "look", "go south"):
        run.send(command)
    voices = [call for step in last(run).steps if step.node in ("observe", "suggest") for call in step.calls]
    assert {call.prepared for call in voices} == {"ahead"}


@pytest.mark.model
def test_real_input_interrupts_the_work_ahead(start, real_model):
    run = start("go south", model=real_model)
    run.work_ahead()
    assert run.send("examine moss").status == "ok"
    assert "ahead" not in {thread.name for thread in threading.enumerate()}
    assert not [call.error for call in calls(last(run)) if call.error]


@pytest.mark.model
def test_lines_from_ingest_are_used_in_play(start, write, real_model):
    game = write(
        TINY
        + scene("Yard", 'traits = ["a smell of wet straw"]', "options = [{ text = 'Wait', stay = true }]")
    )
    assert prepare_lines(load_game(game), real_model, 6, print) == 6
    openings = (last(start(game=game, model=real_model, seed=seed)) for seed in range(20))
    prepared = next(turn for turn in openings if calls(turn)[0].prepared == "ingest")
    assert calls(prepared)[0].text in [block.text for block in prepared.blocks]
