import os
import subprocess
import sys

import pytest
from support import HOUSE, TINY, cli, objects, scene

PLAY = ("play", HOUSE, "--model", "none", "--seed", 1)
AWKWARD = "[/ [b {x} 20%"


def test_json_gives_one_object_for_the_opening_and_one_a_line():
    typed = b"\xef\xbb\xbf2\r\n\nhelp\n\xff\xfe\n" + b"x" * 200_000 + b"\nattack guard\nquit\n"
    done = cli(*PLAY, "--json", stdin=typed)
    turns = objects(done.stdout)
    assert done.returncode == 0
    assert [(turn["status"], turn["turn"]) for turn in turns] == [
        ("ok", 0), ("ok", 1), ("refused", 1), ("ok", 1), ("refused", 1), ("refused", 1),
        ("question", 1), ("ok", 1),
    ]  # fmt: skip
    assert turns[1].keys() >= {
        "act", "scene", "text", "blocks", "options", "exits", "keywords", "actions", "check", "recognition",
        "inventory", "asks", "choices", "ended",
    }  # fmt: skip
    assert (
        turns[1]["blocks"][-1].items()
        >= {"kind": "outcome", "source": "author", "text": "Your back aches."}.items()
    )


def test_plain_has_numbered_choices_and_nothing_but_text(write, tmp_path):
    game = write(edits={"The hall is cold.": "The hall \\u001b[31mis cold."})
    log = tmp_path / "log"
    done = cli(
        "play",
        game,
        "--plain",
        "--model",
        "none",
        stdin="help\n\x1b[2J\n1\n",
        env=os.environ | {"TELLWRIGHT_LOG": str(log)},
    )
    assert "  2. Lift the portcullis (risky: requires STR 6)" in done.stdout
    assert "It booms." in done.stdout
    assert all(char == "\n" or " " <= char <= "~" for char in done.stdout)
    assert "event='turn'" in log.read_text()
    assert "event=" not in done.stdout + done.stderr


def test_markup_is_shown_as_typed_after_a_reload_too(write, tmp_path):
    option = f'options = [{{ text = "Wave {AWKWARD}" }}]'
    play = ("play", write(TINY + scene(AWKWARD, option)), "--model", "none", "--run", tmp_path / "run")
    assert f"> say {AWKWARD}" in cli(*play, stdin=f"say {AWKWARD}\n1\nlook\n").stdout
    reloaded = cli(*play).stdout
    assert f"\n{AWKWARD}\n" in reloaded
    assert f"1. Wave {AWKWARD}" in reloaded


def test_runs_are_saved_listed_resumed_and_traced():
    assert "no runs" in cli("trace").stderr
    cli(*PLAY, stdin="take lamp\n2\n")
    assert "The Test House, turn 2, Hall" in cli("runs").stdout
    assert objects(cli("play", "--resume", "--json", "--model", "none").stdout)[0]["inventory"][-1] == "lamp"
    assert [turn["command"] for turn in objects(cli("trace", "--json").stdout)] == [None, "take lamp", "2"]
    detail = cli("trace", "--turn", 2).stdout
    assert 'counters: null -> {"strains": 1}' in detail
    assert "scene:the-test-house:ground:hall" in detail
    assert cli("trace", "--turn", 9).returncode == 1


def test_an_unwritten_scene_fails_check_but_plays(write):
    game = write(TINY + scene("A", 'transitions.default = "Later"'))
    checked, played = cli("check", game), cli("play", game, "--model", "none", stdin="1\n")
    assert (checked.returncode, played.returncode) == (1, 0)
    assert f"{game}:13: error:" in checked.stderr
    assert f"{game}:13: warning:" in played.stderr


@pytest.mark.parametrize(
    "arguments",
    [("check", "nowhere.toml"), ("play", "nowhere"), ("trace", HOUSE), ("play", "--run", HOUSE.parent),
     ("search", "ferry", " "), ("sample", "ferry", "Nowhere"), ("play", "--plain", "--json"), ("new", HOUSE)],
)  # fmt: skip
def test_errors_go_to_standard_error(arguments):
    done = cli(*arguments)
    assert (done.returncode != 0, done.stdout, bool(done.stderr)) == (True, "", True)


def test_chunks_and_search():
    assert objects(cli("chunks", HOUSE).stdout)[0].keys() == {
        "id",
        "type",
        "title",
        "content",
        "prompt",
        "metadata",
    }
    hits = objects(cli("search", HOUSE, "a sentry who is unwell", "--json").stdout)
    assert hits[0]["id"] == "character:the-test-house:ground:guard"
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)


def test_skills_lists_the_bank_with_its_functions():
    assert "\nNihilism (thinking): " in cli("skills", check=True).stdout


def test_a_log_that_cannot_be_written_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLWRIGHT_LOG", str(tmp_path / "no" / "log"))
    assert "TELLWRIGHT_LOG: cannot write" in cli("skills").stderr


def test_new_writes_a_game_that_passes_check(tmp_path):
    cli("new", cwd=tmp_path, check=True)
    done = cli("check", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_check_imports_no_heavy_library():
    code = "import sys; from tellwright.cli import cli; cli(['check', 'tower'], standalone_mode=False); "
    loaded = python(code + "print(*sys.modules)").stdout.split()
    assert "tomli" in loaded
    assert not {"langgraph", "llama_cpp", "qdrant_client"} & {*loaded}


def test_a_game_plays_where_llama_cpp_is_missing():
    code = "import sys; sys.modules['llama_cpp'] = None; import tellwright as t; "
    done = python(code + "print(t.Playthrough(t.load_game('ferry')).send('1').scene)")
    assert done.stdout == "The Slipway\n"
    assert "Going on with templates" in done.stderr
