import json
import math
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from types import SimpleNamespace

import pytest
from support import HOUSE, Scripted, cli

from tellwright import TellwrightError, load_game
from tellwright.cli import main
from tellwright.evals.baseline import Baseline
from tellwright.evals.suites import narration, running, voices
from tellwright.evals.suites.cases import DATA, read_rows, sliced
from tellwright.evals.suites.figures import kappa, rate
from tellwright.evals.suites.lines import Told
from tellwright.evals.suites.narration import NarrationCase, Style, contains, in_style
from tellwright.evals.suites.running import Session, read_results
from tellwright.graphs.sampling import standing_in
from tellwright.inference.files import DEFAULT_MODEL, gguf_file

LOCKED = {
    "game": str(HOUSE), "command": "open oak door", "type": "failure", "says": "is locked",
    "must_contain": ["door"], "must_not_contain": ["swings|shiver"],
}  # fmt: skip
TAKEN = {"game": str(HOUSE), "command": "take lamp", "type": "action_result", "says": "the lamp"}
SOUND, INVENTED = " the chill on your face.", " a crossbow that swings from the rafters."


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def save(path, cases):
    path.write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    return path


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The eval command, in this process, with a scripted model in place of any that is named."""
    monkeypatch.chdir(tmp_path)

    def run(suite, *arguments, cases=None, model=None):
        arguments += ("--cases", save(tmp_path / "cases.jsonl", cases)) if cases else ()
        arguments += ("--no-judge",) if suite in ("narration", "runs", "labels") else ()
        arguments += () if suite in ("sample", "pairs") else ("--json",)
        monkeypatch.setattr(running, "load_model", lambda *_: model)
        monkeypatch.setattr(sys, "argv", ["tellwright", "eval", suite, *map(str, arguments)])
        out, err = StringIO(), StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as end:
            main()
        found = json.loads(out.getvalue()) if out.getvalue().startswith("{") else None
        return SimpleNamespace(code=end.value.code, err=err.getvalue(), figures=found)

    return run


def value(done, group, name):
    return done.figures["groups"][group][name]["value"]


def test_the_statistics_agree_with_worked_examples():
    assert rate([True] * 8 + [False] * 2).interval == pytest.approx((0.490, 0.943), abs=1e-3)
    table = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    assert kappa(table) == pytest.approx(0.4)


def test_checks_are_on_whole_words():
    assert not contains("the center of it", "enter")
    assert contains("You ENTER, slowly.", "leave|enter")
    assert in_style("You wait.", Style())
    for text in ("You wait, and I watch.", "It rains.", "You wait and", "You go. " * 4, "**You** wait."):
        assert not in_style(text, Style())


def test_the_bundled_cases_cover_every_type_and_share_no_scene():
    dev, test = (read_rows(DATA / f"narration-{split}.jsonl", NarrationCase) for split in ("dev", "test"))
    assert len({case.id for case in (*dev, *test)}) >= 200
    assert not {case.scene for case in dev} & {case.scene for case in test}
    for split in (dev, test):
        assert len({(case.genre, case.type) for case in split}) == 3 * 8
        assert len({case.type for case in sliced(split, 16)}) == 8


@pytest.mark.parametrize("split", ["dev", "test"])
def test_bundled_cases_are_set_up(run, split):
    done = run("narration", "--model", "none", "--split", split, "--limit", 16)
    assert (done.code, done.figures["hallucination"], done.figures["model_written"]) == (0, 0, 0)


def test_an_invention_counts_before_the_gate_and_not_after(run, tmp_path):
    done = run("narration", "--out", "r", cases=[LOCKED], model=Scripted(tail=INVENTED))
    assert value(done, "framed:ungated", "hallucination") == 1
    assert (done.figures["hallucination"], done.figures["model_written"]) == (0, 0)
    [told] = read_results(tmp_path / "r", Told)[1].values()
    assert "open the oak door" in told.calls[0].request.messages[-1][1]
    assert [call.text.endswith(INVENTED) for call in told.calls] == [True, True]


def test_what_the_gate_lets_through_can_fail_a_limit(run):
    model = Scripted(tail=" the cold shiver in your arms.")
    done = run("narration", "--max", "hallucination=0.02", cases=[LOCKED, TAKEN], model=model)
    assert (done.code, done.figures["model_written"], done.figures["own_words"]) == (1, 1, 6)
    assert "hallucination is 0.5, above 0.02" in done.err
    assert done.figures["top_own_phrase"] == 1
    assert run("narration", "--min", "framed:ungated.style=1", cases=[LOCKED], model=model).code == 0
    unjudged = run("narration", "--max", "contradiction=0", cases=[LOCKED], model=model)
    assert (unjudged.code, unjudged.figures["notes"]) == (1, ["Contradiction was not judged."])


def test_only_the_restricted_arm_is_told_the_rule(run):
    for arm in ("framed", "woven", "restricted"):
        model = Scripted()
        assert arm in run("narration", "--arm", arm, cases=[LOCKED], model=model).figures["groups"]
        assert ("other side" in model.prompts[0]) == (arm == "restricted")
        assert ("Retell" in model.prompts[0]) == (arm != "framed")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"before": ["take iron key", "unlock oak door"]}, '"is locked" is not in'),
        ({"before": ["take unicorn"]}, '"take unicorn" got'),
        ({"type": "examine"}, "its type is failure"),
        ({"command": "go west", "says": "quiet"}, "no line"),
        ({"must_contian": []}, "cases.jsonl:2: must_contian"),
        ({"must_contain": ["door|"]}, "cases.jsonl:2: must_contain"),
        ({"game": "nowhere.toml"}, "cases.jsonl:2: There is no game file"),
    ],
)
def test_a_bad_case_is_refused_before_the_model_is_called(run, change, message):
    model = Scripted()
    done = run("narration", cases=[TAKEN, LOCKED | change], model=model)
    assert (done.code, done.figures, model.prompts) == (1, None, [])
    assert message in done.err


def test_a_model_that_dies_stops_the_run_which_then_resumes(run, tmp_path):
    dying = Scripted(tail=lambda prompt: SOUND if "oak door" in prompt else 1 / 0)
    done = run("narration", "--out", "r", cases=[LOCKED, TAKEN], model=dying)
    assert (done.code, done.figures) == (1, None)
    with (tmp_path / "r").open("a") as file:
        file.write('\n{"key": "torn')
    model = Scripted(tail=SOUND)
    done = run("narration", "--out", "r", cases=[LOCKED, TAKEN], model=model)
    assert (done.figures["model_written"], len(model.prompts)) == (1, 1)
    assert len(read_results(tmp_path / "r", Told)[1]) == 2
    assert "another suite, model or seed" in run("narration", "--out", "r", "--seed", 1, cases=[TAKEN]).err


def test_a_file_of_something_else_is_left_alone(run, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert run("narration", "--out", "notes", cases=[TAKEN], model=Scripted()).code == 1
    assert (tmp_path / "notes").read_text() == "mine"


def test_jobs_run_at_once_and_only_against_a_server(run, tmp_path):
    both = threading.Barrier(2, timeout=30)
    model = Scripted(tail=lambda _: both.wait() * "" + SOUND)
    cases = read_rows(save(tmp_path / "two", [LOCKED, TAKEN]), NarrationCase)
    groups = narration.evaluate(cases, Session("narration", model, print, jobs=2), ["framed"], None)
    assert groups["framed"]["model_written"].value == 1
    assert run("narration", "--jobs", 2, cases=[TAKEN]).code == 2


def test_the_critic_is_not_calibrated_on_the_cases_and_is_broken_down_by_source(run):
    def yes(asked):
        return 0.9 if "good" in asked else 0.7 if "subtle" in asked else 0.6

    cases = [
        {"scene": "A yard.", "action": "Do good.", "plausible": True, "source": "thinker", "skill": "Kick"},
        {"scene": "A yard.", "action": "Something subtle.", "plausible": False, "source": "thinker"},
        {"scene": "A yard.", "action": "Also good.", "plausible": True, "note": "ignored"},
    ]  # fmt: skip
    model = Scripted(yes=yes)
    done = run("critic", cases=cases, model=model)
    assert (done.figures["auc"], done.figures["balanced_accuracy"]) == (1, 0.5)
    assert value(done, "source:thinker", "auc") == 1
    assert done.figures["groups"]["source:unstated"]["auc"] is None
    assert any("Kick" in prompt for prompt in model.prompts)
    assert run("critic", cases=cases, model=Scripted()).figures["auc"] == 0.5
    assert "needs a model" in run("critic", "--model", "none", cases=cases).err


def test_a_voice_is_matched_on_the_models_words_alone(run):
    case = {"game": str(DATA / "games" / "fantasy.toml"), "scene": "Barrow Field", "thing": "dew pond"}
    cases = [case | {"voice": "Weather Lore", "job": "observe", "held_out": True}]
    apt, alien = (
        run("voices", cases=cases, model=Scripted(tail=tail)).figures
        for tail in (" Storms and drizzle are coming, and thunder.", " Detectives suspect murder and fraud.")
    )
    assert apt["model_written"] == alien["model_written"] == 1
    assert apt["groups"]["held_out"]["matched"]["value"] > 0.8 > 0.4 > alien["matched"]
    assert "can think" in run("voices", cases=[case | {"voice": "Weather Lore", "job": "think"}]).err


def test_retrieval_and_recognition_can_fail(run):
    ask = {"game": "ferry", "question": "what rings?"}
    assert "has no chunk" in run("retrieval", cases=[ask | {"answer": "thing:none"}]).err
    ask = {"game": str(HOUSE), "question": "is there a lantern?"}
    answers = ("thing:the-test-house:ground:lamp", "act:the-test-house:roof")
    assert run("retrieval", cases=[ask | {"answer": it} for it in answers]).figures["recall_at_5"] == 0.5
    pairs = [{"first": "goblins", "second": it, "same": True} for it in ("the goblin", "income tax")]
    assert math.isclose(run("recognition", cases=pairs).figures["f1"], 2 / 3, abs_tol=1e-3)


def test_retrieval_holds_its_figure_on_the_development_split(run):
    assert run("retrieval", "--min", "recall_at_5=0.9").code == 0


def test_run_files_are_scored(run, start):
    model = Scripted(tail=lambda prompt: INVENTED if "take the lamp" in prompt else SOUND)
    played = start("take lamp", "go south", "think moss", model=model)
    done = run("runs", played.path, HOUSE.parent.parent / "runs" / "version-1.jsonl")
    assert {"entry", "action", "observe", "think", "proposal"} <= {*done.figures["groups"]}
    done = run("runs", played.path)
    assert (value(done, "entry", "model_written"), value(done, "action", "model_written")) == (1, 0)
    assert "not a Tellwright run file" in run("runs", HOUSE).err


def test_a_blind_sample_is_labelled_and_read_back(run, tmp_path):
    model = Scripted(tail=lambda prompt: INVENTED if "take the lamp" in prompt else SOUND)
    run("narration", "--out", "r", cases=[LOCKED, TAKEN], model=model)
    assert run("sample", "r", "--out", "s.jsonl").code == 0
    lines = rows(tmp_path / "s.jsonl")
    assert [{*line} for line in lines] == [
        {"id", "facts", "line", "invents", "contradicts", "makes_sense"}
    ] * 3
    assert any("The oak door is locked." in line["facts"] for line in lines)
    assert not any("secret" in line["facts"] for line in lines)
    assert "has no label" in run("labels", "s.jsonl").err
    labelled = [
        it | {"invents": "crossbow" in it["line"], "contradicts": False, "makes_sense": True} for it in lines
    ]
    save(tmp_path / "s.jsonl", labelled)
    assert "may hold labels" in run("sample", "r", "--out", "s.jsonl").err
    (tmp_path / "r").unlink()
    done = run("labels", "s.jsonl")
    assert (done.figures["invents"], value(done, "gate", "kappa")) == (0, 1)
    save(tmp_path / "s.jsonl", labelled[1:])
    assert "lacks 1" in run("labels", "s.jsonl").err


def test_pairs_are_blind_to_order(run, tmp_path):
    cases = [TAKEN | {"before": ["look"] * count, "genre": str(count)} for count in range(4)]
    run("narration", "--out", "model", cases=cases, model=Scripted(tail=SOUND))
    run("narration", "--out", "plain", "--model", "none", cases=cases)
    run("pairs", "model", "plain", "--out", "p.jsonl")
    pairs = rows(tmp_path / "p.jsonl")
    save(tmp_path / "p.jsonl", [it | {"better": "a" if SOUND in it["a"] else "b"} for it in pairs])
    assert run("preference", "p.jsonl").figures["preferred"] == 1
    save(tmp_path / "p.jsonl", [it | {"better": "a"} for it in pairs])
    assert run("preference", "p.jsonl").figures["preferred"] == 0.5


def test_the_command_reads_a_windows_file_and_writes_a_page(tmp_path):
    case = json.dumps(TAKEN | {"genre": "<script>\x1b[2J"})
    (tmp_path / "cases").write_bytes(f"\ufeff{case}\r\n\r\n".encode())
    options = ("--model", "none", "--no-judge", "--cases", "cases", "--report", "page.html")
    done = cli("eval", "narration", *options, cwd=tmp_path)
    assert done.returncode == 0
    assert "#" * 20 in done.stdout
    assert "\x1b" not in done.stdout
    page = (tmp_path / "page.html").read_text()
    assert "<svg" in page
    assert "<script>" not in page


def test_without_its_extra_the_judge_says_so(monkeypatch):
    from tellwright.evals.suites.judge import load_judge

    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(TellwrightError, match="extra judge"):
        load_judge(print)


@pytest.mark.model
def test_the_judge_sees_a_contradiction():
    pytest.importorskip("transformers")
    pytest.importorskip("torch")
    from tellwright.evals.suites.judge import load_judge

    judge, facts = load_judge(print), "You try to open the oak door. The oak door is locked."
    assert judge(facts, "The oak door swings wide open.")
    assert not judge(facts, "You try the oak door, your hand on its cold handle.")


@pytest.mark.model
def test_a_slice_on_the_real_model(real_model):
    cases = sliced(read_rows(DATA / "narration-dev.jsonl", NarrationCase), 8)
    figures = narration.evaluate(cases, Session("narration", real_model, print), ["framed"], None)["framed"]
    assert figures["model_written"].value >= 0.5
    assert figures["hallucination"].value <= 1 / 8
    spoken = sliced(read_rows(DATA / "voices-dev.jsonl", voices.VoiceCase), 2)
    assert voices.evaluate(spoken, Session("voices", real_model, print))["all"]["own_words"].value >= 4


@pytest.mark.model
def test_the_baseline_narrates_and_thinks():
    baseline, view = Baseline(gguf_file(DEFAULT_MODEL, print), 2), standing_in(load_game(HOUSE), "Garden", 1)
    told = baseline.narrate(view)
    assert told.tokens_in > 200 > told.tokens_out > 3
    assert "Nothing has been weeded" in told.messages[1][1]
    thought = json.loads(baseline.think(view, "moss", "Opera", ["find a way down", "learn to dance"]).text)
    assert [action["skill"] in view.world.skills for action in thought["actions"]] == [True, True]
