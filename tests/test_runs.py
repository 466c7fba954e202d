import json
import os
import resource
import signal
import subprocess

import pytest
from support import COMMAND, HOUSE, TESTS, Scripted, cli, history, last, objects

from tellwright import TellwrightError
from tellwright.stores.runfile import new_run_path, saved_runs


def saved(start, *commands, **options):
    run = start(*commands, **options)
    run.close()
    return run


def test_a_resumed_run_shows_the_same_screen_without_the_model(start):
    run = start("take lamp", "go south", "think moss", model=Scripted())
    screen, model = run.begin(), Scripted()
    run.close()
    assert start(path=run.path, game=None, model=model).begin() == screen
    assert model.prompts == []


def test_saving_and_loading_at_every_turn_changes_nothing(start, tmp_path):
    commands = ["juggle", "take lamp", "ask guard about ash", "go south", "think moss", "act 1", "look"]
    unbroken = start()
    for command in commands:
        run = start(path=tmp_path / "broken.jsonl")
        assert run.send(command) == unbroken.send(command)
        run.close()


def test_the_stored_version_1_file_opens(start, tmp_path):
    (path := tmp_path / "old.jsonl").write_bytes((TESTS / "runs" / "version-1.jsonl").read_bytes())
    run = start(path=path, game=None)
    assert [turn.command for turn in history(run)] == [None, "take lamp", "guile", "go south", "think moss"]
    assert run.begin().inventory == ("pebble", "rope", "lamp", "secretcoin")
    assert run.send("act 1").check.roll


def test_a_refused_start_is_not_among_the_saved_runs(start):
    with pytest.raises(TellwrightError, match="Nowhere"):
        start(path=new_run_path("x"), scene="Nowhere")
    assert saved_runs() == []


def test_an_unknown_setting_is_refused_by_name(start):
    with pytest.raises(TellwrightError, match="narration"):
        start(narration="sung")


def test_an_inserted_option_leaves_the_save_and_its_history_alone(start, write):
    run = saved(start, "1")
    first = '[[acts.scenes.options]]\ntext = "Ring'
    edited = start(
        path=run.path, game=write(edits={first: f'[[acts.scenes.options]]\ntext = "Sneeze"\n\n{first}'})
    )
    assert [it.text for it in edited.begin().options[:2]] == ["Sneeze", "Lift the portcullis"]
    assert last(run).steps[0].update["intent"]["words"] == "Ring the bell"
    assert edited.send("retry").status == "refused"
    edited.close()
    assert start(path=run.path, game=None).begin().options[0].text == "Sneeze"


def test_a_renamed_scene_is_named_and_the_save_is_untouched(start, write):
    run = saved(start, "go south")
    before = run.path.read_bytes()
    with pytest.raises(TellwrightError, match='the scene "Garden"'):
        start(path=run.path, game=write(edits={'"Garden"': '"Yard"'}))
    assert run.path.read_bytes() == before


def test_an_edit_may_not_lose_the_place_where_a_thing_was_left(start, write):
    run = saved(start, "take lamp", "go west", "drop lamp", "go east")
    with pytest.raises(TellwrightError, match='the scene "Crypt"'):
        start(path=run.path, game=write(edits={'"Crypt"': '"Tomb"'}))


def test_a_run_of_one_game_is_not_resumed_with_another(start, write):
    run = saved(start)
    with pytest.raises(TellwrightError, match='a run of "The Test House"'):
        start(path=run.path, game="ferry")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: b"my shopping list", "not a Tellwright run"),
        (lambda text: b"\xff\xfe\x00\n", "not a Tellwright run"),
        (lambda text: b"[" * 100_000 + b"\n", "not a Tellwright run"),
        (lambda text: text.replace(b'"version":1', b'"version":2'), "newer Tellwright"),
        (lambda text: text.replace(b'"parent":0', b'"parent":7'), ":3: this line is damaged"),
        (lambda text: text.replace(b'"steps":', b"", 1), ":2: this line is damaged"),
        (lambda text: text.replace(b'"to":"Vault"', b'"to":7'), "must be text"),
    ],
)
def test_an_unreadable_save_is_an_error_and_is_never_overwritten(start, damage, message):
    run = saved(start, "look", "look")
    run.path.write_bytes(damaged := damage(run.path.read_bytes()))
    with pytest.raises(TellwrightError, match=message):
        start(path=run.path, game=None)
    assert run.path.read_bytes() == damaged


def test_a_torn_last_line_loses_only_that_turn(start):
    run = saved(start, "take lamp", "go south")
    run.path.write_bytes(run.path.read_bytes()[:-40])
    resumed = start("go west", "go east", "undo", path=run.path)
    assert [turn.command for turn in history(run)] == [None, "take lamp", "go west"]
    assert "never finished" in resumed.notices[0]


def test_a_save_that_went_through_an_editor_still_resumes(start):
    run = saved(start, "take lamp")
    run.path.write_bytes(b"\xef\xbb\xbf" + run.path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    start("go south", path=run.path)
    assert [turn.command for turn in history(run)] == [None, "take lamp", "go south"]


def test_a_full_disk_is_reported_and_loses_no_earlier_turn(start):
    run = saved(start, "take lamp")
    before = run.path.read_bytes()

    def nearly_full():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100,) * 2)

    done = cli("play", "--run", run.path, "--model", "none", "--json", stdin="1\n", preexec_fn=nearly_full)
    assert (done.returncode, len(objects(done.stdout))) == (1, 1)
    assert "Cannot save" in done.stderr
    assert run.path.read_bytes() == before


def test_retries_apply_effects_once_and_undo_reverts_memory(start):
    run = start()
    memory, first = last(run).memory, run.send("lift the portcullis")
    retold = [run.send("retry") for _ in range(3)]
    assert {turn.check for turn in retold} == {first.check}
    assert len({turn.text for turn in (first, *retold)}) > 1
    assert last(run).world.counters == {"strains": 1}
    assert run.send("undo").turn == 0
    assert (last(run).memory, last(run).world.counters) == (memory, {})
    assert run.send("undo").status == "refused"


def test_undo_takes_a_number(start):
    assert start("look", "take lamp", "look").send("undo 2").inventory == ("pebble", "rope")


def test_a_model_named_in_a_run_is_not_loaded(start, tmp_path):
    run = saved(start, model=tmp_path / "theirs.gguf")
    assert start("look", path=run.path, game=None).notices == []


def test_two_processes_share_a_game_but_not_a_run_and_a_kill_loses_nothing_shown(tmp_path):
    play = ("play", HOUSE, "--json", "--model", "none", "--run")
    with subprocess.Popen(
        [COMMAND, *play, tmp_path / "a"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as first:
        first.stdout.readline()
        assert "another process" in cli(*play, tmp_path / "a").stderr
        assert objects(cli(*play, tmp_path / "b", stdin="1\n").stdout)[1]["text"] == "It booms."
        os.write(first.stdin.fileno(), b"look\n" * 500)
        shown = [json.loads(first.stdout.readline()) for _ in range(3)]
        first.kill()
    assert objects(cli(*play, tmp_path / "a").stdout)[0]["turn"] >= shown[-1]["turn"] == 3
