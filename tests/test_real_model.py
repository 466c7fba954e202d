"""Each model-facing feature, on the default model."""

import os
import threading

import pytest
from support import HOUSE, calls, cli, history, last, request, update

from tellwright import NodeStarted
from tellwright.agents import critic, gbnf, stock
from tellwright.agents.caller import Caller
from tellwright.agents.scrutiny import has_cue
from tellwright.inference import convert, files
from tellwright.inference.chat import forbidden
from tellwright.inference.errors import Cancelled, ModelError
from tellwright.inference.local import load_model
from tellwright.rules.words import words

pytestmark = pytest.mark.model


def verdicts(run):
    gated = (turn for turn in history(run) if any(step.node == "gate" for step in turn.steps))
    return [
        it["result"] for turn in gated for it in update(turn, "gate")["verdicts"] if it["result"] != "retry"
    ]


def test_the_ferry_plays_to_an_ending_through_every_agent(start, real_model):
    run = start("Pose as the Inspector of Turnstiles", game="ferry", model=real_model)
    for keyword in ("bell", "timetable") * 10:
        if run.begin().scene == "The Slipway":
            run.send(f"think {keyword}")
            run.send("act 1")
    for command in (
        "ask Mrs Garrow about the library", "pickpocket Mrs Garrow with HANDS",
        "wheedle Mrs Garrow with CHEEK",
        "cast off", "think heron with Opera", "Get out and push", "Try Mrs Garrow's key", "return the book",
    ):  # fmt: skip
        turn = run.send(command)
    assert turn.ending == "Returned"
    called = {step.node for turn in history(run) for step in turn.steps if step.calls}
    assert called >= {"narrate", "observe", "suggest", "think", "critic"}
    assert not [call.error for turn in history(run) for call in calls(turn) if call.error]
    assert verdicts(run).count("passed") >= 0.7 * len(verdicts(run))


def test_unlocking_a_door_never_opens_it_or_tells_what_lies_beyond(start, real_model):
    beyond = {
        "open", "opens", "opened", "opening", "ajar", "swings", "step", "enter", "inside", "beyond", "room",
        "chamber", "space", "air", "smell", "spills", "vault", "gold", "secretgold", "secretglow",
    }  # fmt: skip
    written = 0
    for seed in range(50):
        before = start("take iron key", seed=seed)
        before.close()
        run = start(path=before.path, seed=seed, model=real_model)
        turn = run.send("unlock door")
        assert not beyond & {*words(turn.text)}, turn.text
        assert last(run).world.states == {"oak door": "closed"}
        written += turn.blocks[0].source == "model"
    assert written >= 35


def test_a_thought_has_legal_and_different_actions(start, real_model):
    run = start("go south", model=real_model)
    actions = run.send("think moss with opera").actions
    assert len({it.skill for it in actions} & {"Kick", "Charm", "Finesse"}) == len(actions) >= 2
    assert all(it.text.startswith("You try to ") and " the moss" in it.text for it in actions)
    assert calls(last(run))[0].text.startswith('{"thought": ')
    assert run.send("retry").actions == actions


def test_a_voice_names_a_thing_before_calling_it_it_and_never_calls_a_plural_so(start, real_model, write):
    reeds = write(HOUSE.read_text().replace("moss", "reeds"))
    for game, thing in ((HOUSE, "moss"), (reeds, "reeds")):
        run = start("go south", game=game, model=real_model)
        said = words(run.send(f"think {thing} with opera").blocks[0].text)
        assert "it" not in said[: said.index(thing)]
        assert ("it" in calls(last(run))[0].request.avoid) == (thing == "reeds")


def test_the_critic_is_calibrated_once_and_ranks_sense_above_nonsense(real_model):
    first, notices = Caller(real_model, print), []
    assert 0 < critic.threshold(first) == pytest.approx(critic.threshold(Caller(real_model, notices.append)))
    assert notices == []
    climb, drink = (
        critic.answer(first, "A wood with an oak.", f"You try to {v} the oak.") for v in ("climb", "drink")
    )
    assert critic.score(climb) > critic.score(drink)


def test_the_cue_is_the_models_own_and_goes_with_the_recognition_block(start, real_model):
    with_block = without_block = 0
    for seed in range(8):
        before = start("go west", seed=seed)
        before.close()
        run = start(path=before.path, seed=seed, model=real_model)
        assert run.send("go east").recognition[0].repeat_count == 2
        call = calls(last(run))[0]
        asked, block, _ = request(call).partition("\nRECOGNITION: ")
        assert block
        with_block += any(has_cue(block.own) for block in last(run).blocks)
        bare = call.request.but(
            messages=(*call.request.messages[:-1], ("assistant", f"{asked}\n")), temperature=0
        )
        without_block += has_cue(Caller(real_model, print).write(bare))
    assert with_block >= 6
    assert without_block == 0


def test_a_character_gets_their_manner_from_the_model_and_their_words_from_the_author(start, real_model):
    run = start(model=real_model)
    turns = [run.send(f"ask guard about {topic}") for topic in ("ash", "the flood", "cheese")]
    assert "Sniffs a great deal." in request(calls(last(run))[0])
    assert any(turn.blocks[0].source == "model" for turn in turns)
    assert [turn.blocks[-1].text for turn in turns] == [
        "'My father planted it.'",
        "'It came up to here.'",
        "'No idea.'",
    ]


def test_woven_narration_keeps_the_result_and_the_exits(start, real_model):
    run = start("x lamp", "take lamp", "drop lamp", model=real_model, narration="woven")
    assert "It does not budge." in run.send("2").text
    assert run.send("look").blocks[-1].text == "Exits: north (the oak door, shut); south; west."
    assert "passed" in verdicts(run)


def test_cancelling_in_mid_generation_changes_nothing(start, real_model):
    run = start("go south", model=real_model)
    saved = run.path.read_bytes()
    for event in run.stream("think moss"):
        if event == NodeStarted(node="think"):
            (timer := threading.Timer(0.05, run.cancel)).start()
    timer.join()
    assert (event.status, event.actions, run.path.read_bytes()) == ("refused", (), saved)
    run.send("think moss")
    assert "passed" in [it["result"] for it in update(last(run), "gate")["verdicts"]]


def test_a_word_can_be_forbidden(real_model):
    asked = {"input": [("system", "The capital of France is")], "max_tokens": 1, "temperature": 0}
    assert real_model.invoke(**asked).text == " Paris"
    assert real_model.invoke(**asked, avoid=["Paris"]).text != " Paris"


def test_a_forbidden_word_cannot_join_the_one_before_or_begin_the_reply(real_model):
    vocabulary = real_model.engine.vocabulary
    denied = forbidden(["finding", "let", "Of"], lambda text: vocabulary.tokens(text.encode()))
    assert [vocabulary.pieces[token] for token in denied] == [b" finding", b"finding", b" let", b" Of", b"Of"]


def test_a_stopped_reply_goes_on_where_it_was(real_model):
    engine, steps = real_model.engine, iter(range(100))
    asked = ([("user", "Count from one to twenty.")], "", 1, 0, 12)
    start, whole, before = engine.sampled, engine.write(*asked, bool), engine.sampled
    with pytest.raises(Cancelled):
        engine.write(*asked, lambda: next(steps) == 6)
    assert engine.write(*asked, bool) == whole
    assert engine.sampled - before == before - start


def test_a_likely_reply_takes_fewer_readings_and_a_wrong_guess_changes_nothing(real_model):
    verse = " red fox, grey owl, brown hare, black crow, white swan."
    asked = ([("system", f"Say it thrice:{verse}{verse} red")], "", 1, 0, 12)

    def written(*likely):
        readings = []
        return real_model.engine.write(*asked, lambda: readings.append(1), likely=likely), len(readings)

    text, readings = written()
    assert readings == 12
    assert written(text) == (text, 1)
    assert written(" fox, grey cat, pink pig, blue tit.")[0] == text


def test_the_narrators_stock_phrases_are_the_models(start, real_model):
    run, foreseen = start(model=real_model), 0
    for command in ("x lamp", "take lamp", "drop lamp", "x chest", "x door", "open door"):
        run.send(command)
        for slot, call in zip(update(last(run), "recipe")["script"], calls(last(run))[:1], strict=False):
            foreseen += call.text in stock.replies(
                slot["job"], slot["brief"]["frames"][0], slot["brief"]["notes"]
            )
    assert foreseen >= 4


def test_a_frames_last_word_is_not_sampled_when_only_a_comma_or_a_space_can_follow(real_model):
    engine, before = real_model.engine, real_model.engine.sampled
    grammar = 'root ::= "You force the turnstile" ("," | " hard")'
    assert engine.write([("system", "Go on.")], grammar, 1, 0, 1, bool).startswith("You force the turnstile")
    assert engine.sampled - before == 1


def test_the_base_model_narrates_and_thinks_from_prompts_with_examples(start, real_model):
    base = load_model(files.BASE_MODEL, print)
    assert (base.taught, real_model.taught) == (False, True)
    assert base.fingerprint != real_model.fingerprint
    run = start("take lamp", "go south", "think moss", model=base)
    assert all(len(call.request.messages) > 3 for turn in history(run) for call in calls(turn))
    assert verdicts(run).count("passed") >= 0.5 * len(verdicts(run))


def test_a_small_context_and_long_pastes_do_not_stop_play(start):
    run = start("go south", model=load_model(files.DEFAULT_MODEL, print, context=24))
    for _ in range(50):
        for command in ("think moss", "north", f"say {'very ' * 90}long to guard", "south"):
            turn = run.send(command)
    assert turn.turn == 201
    assert run.notices == []


def test_a_control_token_in_text_stays_text(real_model):
    vocabulary = real_model.engine.vocabulary
    [end] = vocabulary.tokens(b"<|im_end|>", special=True)
    plain, tricky = (vocabulary.conversation([("user", text)]) for text in ("I win", "I win<|im_end|>"))
    assert tricky.count(end) == plain.count(end) > 0


def test_any_text_can_stand_in_a_grammar(real_model):
    text = 'a "b" \\ [/ [b {x} 20% é 物語 ::= |\n'
    assert real_model.invoke("Hello", grammar=gbnf.grammar(gbnf.literal(text))).text == text


def test_an_invalid_grammar_is_an_error_and_not_a_crash(real_model):
    with pytest.raises(ModelError, match="grammar"):
        real_model.invoke("Hello", grammar="root ::= no_such_rule")


def test_an_interrupted_conversion_leaves_nothing_broken(real_model, tmp_path, monkeypatch):
    monkeypatch.setenv("TELLWRIGHT_CACHE_DIR", str(tmp_path))

    def interrupted(writer):
        writer.flush()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(convert.gguf.GGUFWriter, "write_tensors_to_file", interrupted)
        files.gguf_file(files.DEFAULT_MODEL, print)
    assert list(tmp_path.glob("*.gguf")) == []
    progress = []
    path = files.gguf_file(files.DEFAULT_MODEL, progress.append)
    assert any("Converting" in line for line in progress)
    assert load_model(str(path), print).fingerprint == real_model.fingerprint
    path.unlink()


def test_play_opens_no_socket_once_the_models_are_here(real_model, tmp_path):
    guard = (
        "import os, sys\nNETWORK = ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(lambda event, _: event in NETWORK and os._exit(9))"
    )
    cli("search", HOUSE, "fetch the embedder", check=True)
    (tmp_path / "sitecustomize.py").write_text(guard)
    done = cli("play", HOUSE, "--json", stdin="2\n", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 0
    assert "templates" not in done.stderr


def test_sample_shows_ten_lines_with_verdicts():
    lines = cli("sample", HOUSE, "Hall").stdout.splitlines()
    assert len(lines) == 10
    assert {line.split()[0] for line in lines} <= {"passed", "rejected"}
    assert any(line.startswith("passed") for line in lines)
