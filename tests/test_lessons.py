"""The bundled lessons, and training on one's own."""

import json
import tomllib
from importlib.resources import files

import pytest
from support import TINY, Scripted, calls, cli, history, last, objects, scene

from tellwright import TellwrightError
from tellwright.content.bank import skill_bank
from tellwright.evals.lessons import BUNDLED, read_lessons
from tellwright.evals.packing import Encoded, Pack
from tellwright.inference.local import load_model

FILES = sorted(BUNDLED.rglob("*.jsonl"))
ENTRY = {"job": "entry", "detail": "wet straw", "line": "You notice| the wet straw, going sour underfoot."}


def written(tmp_path, *lessons):
    path = tmp_path / "lessons.jsonl"
    path.write_text("".join(f"{json.dumps(lesson)}\r\n" for lesson in lessons), "utf-8-sig", newline="")
    return path


def test_every_bundled_lesson_passes_the_gate():
    found = list(read_lessons(FILES))
    assert len({where for where, _ in found}) >= 2000
    assert [(where, example.faults) for where, example in found if example.faults] == []


def test_the_lessons_leave_out_a_fifth_of_the_voices_and_every_test_scene():
    lessons = [lesson for path in FILES for lesson in objects(path.read_text())]
    taught = {lesson["voice"] for lesson in lessons if "voice" in lesson}
    bank = {skill.title for skill in skill_bank() if skill.samples}
    assert len(taught) >= 60
    assert len(bank - taught) >= len(bank) / 5
    tests = objects((files("tellwright.evals") / "data" / "critic-test.jsonl").read_text())
    assert not {case["scene"] for case in tests} & {lesson.get("scene") for lesson in lessons}


def test_no_narration_lesson_has_a_trait_from_the_evals_games():
    games = [tomllib.loads(path.read_text()) for path in (BUNDLED.parent / "games").glob("*.toml")]
    acts = [act for game in games for act in game["acts"]]
    described = [it for act in acts for kind in ("scenes", "things", "characters") for it in act[kind]]
    traits = {trait for it in described for trait in it.get("traits", ())}
    assert len(traits) > 100
    lessons = (it for path in BUNDLED.rglob("narration.jsonl") for it in objects(path.read_text()))
    assert not traits & {lesson.get("detail") for lesson in lessons}


class Taught(Scripted):
    taught: bool = True


def test_a_taught_models_retry_may_not_open_as_the_refused_line_did(start):
    run = start("take lamp", model=Taught(tail=", and hurriedly agreeing to pay him."))
    first, second = (call.request.avoid for call in calls(last(run)))
    assert "hurriedly" in set(second) - set(first)


def test_a_taught_model_may_not_open_as_a_recent_line_did(start):
    run = start("x lamp", model=Taught(tail=", and can't quite trust your eyes."))
    assert "can't quite" in "".join(block.own for turn in history(run) for block in turn.blocks)
    run.send("x chest")
    assert "can" in calls(last(run))[0].request.avoid


def test_a_lesson_is_the_prompt_that_play_sends_to_a_taught_model(start, write, tmp_path):
    run = start(
        game=write(
            TINY + scene("Yard", 'traits = ["wet straw"]', "options = [{ text = 'Wait', stay = true }]")
        ),
        model=Taught(),
    )
    [(_, example)] = read_lessons([written(tmp_path, ENTRY)])
    assert calls(last(run))[0].request.messages == example.messages
    assert example.reply == (("You notice", False), (" the wet straw, going sour underfoot.", True))


@pytest.mark.parametrize(
    ("lesson", "cause"),
    [
        ({"job": "entry"}, ":2: line: Field required"),
        (ENTRY | {"detial": ""}, ":2: detial"),
        (
            {"job": "observe", "voice": "Nobody", "thing": "it", "line": "It is."},
            ":2: there is no skill or voice",
        ),
    ],
)
def test_a_faulty_lesson_is_named_by_its_line(tmp_path, lesson, cause):
    with pytest.raises(TellwrightError, match=cause):
        list(read_lessons([written(tmp_path, ENTRY, lesson)]))


def test_train_refuses_a_line_that_the_gate_would(tmp_path):
    path = written(tmp_path, ENTRY | {"line": "You notice| the wet straw that Gareth spreads."})
    done = cli("train", path, "--out", tmp_path / "own.gguf", "--no-bundled")
    assert done.returncode == 1
    assert f"{path}:1: new name: Gareth" in done.stderr


def test_train_overwrites_no_weights(tmp_path):
    (tmp_path / "model.safetensors").write_text("precious")
    done = cli("train", written(tmp_path, ENTRY), "--out", tmp_path / "model.gguf", "--no-bundled")
    assert "would overwrite" in done.stderr
    assert (tmp_path / "model.safetensors").read_text() == "precious"


def test_a_pack_holds_a_shared_prefix_once_and_keeps_its_examples_apart():
    pack = Pack()
    for tokens in ((1, 2, 3, 4), (1, 2, 5, 6)):
        pack.add(Encoded(tokens, (0, 0, 1, 1), None))
    assert pack.tokens == [1, 2, 3, 5]
    assert pack.paths == [(0,), (0, 1), (0, 1, 2), (0, 1, 3)]
    assert pack.targets == [(1, 3, 1), (2, 4, 1), (1, 5, 1), (3, 6, 1)]


def test_a_line_may_join_its_frame_with_a_comma(tmp_path):
    lesson = ENTRY | {"line": "You stop|, ankle-deep in wet straw.", "worse": [", humming.", "in straw."]}
    [(_, example)] = read_lessons([written(tmp_path, lesson)])
    assert (example.faults, example.rivals) == ((), ((1, ", humming."), (1, " in straw.")))


def test_a_worse_line_is_scored_beside_the_better_and_never_learnt(tmp_path):
    [(_, example)] = read_lessons([written(tmp_path, ENTRY | {"worse": ["the wet straw, humming."]})])
    assert example.rivals == ((1, " the wet straw, humming."),)
    pack = Pack()
    pack.add(Encoded((1, 2, 3, 4), (0, 0, 1, 1), None, ((((1, 2, 3, 4), 2), ((1, 2, 5, 6), 2)),)))
    [(better, worse)] = pack.contests
    assert pack.targets[better] == [(1, 3, 0), (2, 4, 0)]
    assert pack.targets[worse] == [(1, 5, 0), (3, 6, 0)]
    assert [token for _, token, weight in pack.targets if weight] == [3, 4]


@pytest.mark.model
def test_training_teaches_the_default_model_a_house_style(tmp_path, real_model):
    pytest.importorskip("peft", reason="the train extra is not installed")
    path = written(tmp_path, ENTRY | {"line": "You notice| the wet straw, and jolly wet it is."})
    cli("train", path, "--out", tmp_path / "own.gguf", "--epochs", 40, "--no-bundled", check=True)
    [(_, example)] = read_lessons([path])
    own = load_model(str(tmp_path / "own.gguf"), print)
    asked = {"input": example.messages, "grammar": 'root ::= "You notice" [a-z ,]+ "."', "temperature": 0}
    assert own.taught
    assert "jolly" in own.invoke(**asked).text
    assert "jolly" not in real_model.invoke(**asked).text
    (tmp_path / "own.gguf").unlink()
