import re

import pytest
from support import Scripted, calls, history, last, request, update

from tellwright import BlockShown, NodeStarted, Turn
from tellwright.inference.errors import PromptTooLong


def narration(turn):
    return next(block for block in turn.blocks if block.kind == "narration")


def test_a_line_says_who_wrote_each_part(start):
    run = start()
    run.close()
    line = narration(start(path=run.path, model=Scripted()).send("take lamp"))
    assert [span.source for span in line.spans] == ["template", "model"]
    assert (line.source, line.spans[1].text) == ("model", " the cold air on your face.")


@pytest.mark.parametrize(
    "tail", [" and you agree to pay him.", " the cold air on", ' a voice says "well', ""]
)
def test_a_bad_line_gets_one_retry_and_then_the_template(start, tail):
    run = start(model=Scripted(tail=tail))
    shown = [event.block for event in run.stream("take lamp") if isinstance(event, BlockShown)]
    assert [(block.source, block.text) for block in shown] == [("template", "You take the lamp.")]
    assert [it["result"] for it in update(last(run), "gate")["verdicts"]] == ["retry", "template"]
    first, second = calls(last(run))
    assert second.request.temperature < first.request.temperature


def test_the_same_line_every_time_is_shown_once(start):
    run = start("x lamp", "x chest", "x basket", model=Scripted())
    assert sum(block.source == "model" for turn in history(run) for block in turn.blocks) == 1


def test_a_model_that_fails_is_reported_once_and_traced(start):
    model = Scripted(tail=lambda prompt: 1 / 0)
    run = start("take lamp", "look", model=model)
    assert len(run.notices) == len(model.prompts) == 1
    assert "ZeroDivisionError" in calls(history(run)[0])[0].error


@pytest.mark.parametrize("contents", [None, b"GGUF and then nonsense"])
def test_a_model_that_cannot_be_had_is_reported_once(start, tmp_path, contents):
    if contents:
        (tmp_path / "model.gguf").write_bytes(contents)
    run = start(model=tmp_path / "model.gguf")
    assert run.send("take lamp").text == "You take the lamp."
    assert ["templates" in notice for notice in run.notices] == [True]


def test_history_is_dropped_first_when_the_prompt_is_too_long(start):
    def tail(prompt):
        if "Before: You failed to lift" in prompt:
            raise PromptTooLong
        return " arms aching with the effort." if "Captain" in prompt else ""

    run = start("lift the portcullis", model=Scripted(tail=tail))
    assert narration(run.send("attack captain with wit")).source == "model"
    long, short = calls(last(run))
    assert request(long) == f"Before: You failed to lift the portcullis.\n{request(short)}"
    assert run.notices == []


def test_attributes_items_events_and_prompts_reach_the_line(start):
    run = start(model=Scripted(tail=""))
    assert "strength" in narration(run.send("lift the portcullis")).text
    assert "Tone: Make the visitor sound weary." in request(calls(last(run))[0])
    assert re.search("smarting|setback|warily", narration(run.send("attack guard with wit")).text)
    assert "cunning" in narration(run.send("attack guard with guile")).text
    assert "the rope" in narration(run.send("climb the chimney")).text


def test_low_and_high_attributes_read_differently(start):
    def openings(stat):
        run = start()
        return {narration(run.send(f"shove captain with {stat}")).text for _ in range(5)}

    low, high = openings("str"), {text.replace("cunning", "strength") for text in openings("guile")}
    assert len(low) == len(high) == 5
    assert not low & high


def test_twenty_turns_do_not_open_alike(start):
    run = start(*["x lamp", "look"] * 10, model=Scripted(tail=""))
    frames = [calls(turn)[0].request.grammar for turn in history(run)[1:]]
    assert len(set(frames)) >= 18


def test_an_author_can_turn_narration_off(start):
    model = Scripted()
    run = start(model=model)
    model.prompts.clear()
    for command in ("go west", "look", "drop rope", "ask ghost about death"):
        assert all(block.source != "model" for block in run.send(command).blocks)
    assert model.prompts == []


def test_brief_narrates_checks_but_not_plain_verbs(start):
    run = start("take lamp", model=Scripted(tail=""), verbosity="brief")
    assert calls(last(run)) == []
    run.send("lift the portcullis")
    assert calls(last(run))


def test_woven_retells_the_recipe_and_falls_back_to_it(start):
    woven = "You unlock the oak door with the iron key. It stays closed."
    run = start("take iron key", model=Scripted(tail=woven), narration="woven")
    assert [(block.source, block.text) for block in run.send("unlock door").blocks] == [("model", woven)]
    assert [block.text for block in run.send("lift the portcullis").blocks[-2:]] == [
        "It does not budge.",
        "Your back aches.",
    ]
    assert "The hall is cold. A lute hangs on the wall." in run.send("look").text


def test_a_lost_item_is_gone_from_the_prose(start, write):
    game = write(
        edits={'effects = [{ flag = "rang" }]': 'effects = [{ flag = "rang" }, { remove = "rope" }]'}
    )
    run = start("1", *["look"] * 50, game=game)
    run.close()
    model = Scripted(tail=" the rope in your hand.")
    turn = start(game=game, path=run.path, model=model).send("climb the chimney")
    assert "rope" not in (*turn.inventory, *turn.text.split())
    assert "rope" not in "".join(model.prompts)


def test_a_stream_gives_nodes_and_blocks_and_then_the_turn(start):
    *events, turn = start().stream("lift the portcullis")
    assert isinstance(turn, Turn)
    assert [event.node for event in events if isinstance(event, NodeStarted)] == [
        "interpret", "check", "apply", "recognise", "retrieve", "recipe", "narrate", "gate", "remember",
    ]  # fmt: skip
    assert tuple(event.block for event in events if isinstance(event, BlockShown)) == turn.blocks


@pytest.mark.parametrize("events", range(1, 11))
def test_a_stream_that_is_closed_early_commits_nothing(start, events):
    run = start()
    saved, stream = run.path.read_bytes(), run.stream("take lamp")
    for _ in range(events):
        next(stream)
    stream.close()
    assert run.path.read_bytes() == saved
    assert run.send("take lamp").turn == 1
