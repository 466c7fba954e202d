"""The author's commands: check, playtest, map and schema, and play's --scene and --watch."""

import json
import re
import subprocess
import tomllib
from typing import get_args

import pytest
from click.testing import CliRunner
from support import COMMAND, HOUSE, TESTS, TINY, cli, objects, scene

from tellwright import TellwrightError, authoring, load_game
from tellwright.content import schema, vocabulary
from tellwright.content.editors import json_schema
from tellwright.content.loader import MAX_BYTES, game_file
from tellwright.evals.playtest import playtest
from tellwright.evals.storymap import DRAWINGS, story_map
from tellwright.graphs.replay import first_difference
from tellwright.stores.runfile import read_run

ONWARD = 'options = [{ text = "Go on", transition = "B" }]'
TRAP = TINY + scene("A", ONWARD) + scene("B", 'options = [{ text = "Wait" }]')


def check(*arguments):
    return CliRunner().invoke(authoring.check, [*map(str, arguments)], catch_exceptions=False)


def test_a_warning_fails_check_only_when_it_is_strict():
    lenient, strict = check(HOUSE), check(HOUSE, "--strict")
    assert (lenient.exit_code, strict.exit_code, strict.stdout) == (0, 1, "")
    assert lenient.stdout.startswith("The Test House: no errors. Acts: 2, scenes: 6, warnings: 2.\nProved")
    assert strict.stderr == lenient.stderr.replace(": warning:", ": error:")
    assert "To get there with --seed 0: 2\n" in lenient.stderr
    assert check("ferry", "--strict").exit_code == 0


def test_a_printed_walkthrough_can_be_piped_into_play():
    seed, commands = re.search(r'"Returned" with --seed (\d+): (.*)', check("ferry").stdout).groups()
    done = cli(
        "play", "ferry", "--json", "--model", "none", "--seed", seed, stdin=commands.replace(",", "\n")
    )
    assert objects(done.stdout)[-1]["ending"] == "Returned"


def test_check_gives_json_for_warnings_and_for_errors(write):
    report = json.loads(check(write(TRAP), "--json").stdout)
    assert (report["passed"], report["search"]["proved"]) == (True, False)
    assert {"seed": 0, "commands": []} in [fault["route"] for fault in report["faults"]]
    broken = check(write("title = 3"), "--json")
    assert (broken.exit_code, json.loads(broken.stdout)["search"]) == (1, None)


def test_a_limit_of_nothing_skips_the_search():
    assert check("tower", "--limit", 0).stdout.count("\n") == 1
    assert check("tower", "--limit", 0, "--strict").exit_code == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (MAX_BYTES + 1), "over the limit of 16 MiB"),
        ("a" + ".a" * 100_000 + " = 1", "nests more than 32"),
        ("[" + "a." * 100_000 + "a]", "nests more than 32"),
        (TINY + scene("x" * 201), "over the limit of 200 characters"),
        (TINY + scene("A", f'prompt = "{"x" * 20_001}"'), "over the limit of 20,000 characters"),
    ],
    ids=["size", "dotted key", "header", "title", "text"],
)
def test_a_file_past_a_limit_is_refused(write, text, message):
    done = check(write(text))
    assert (done.exit_code, message in done.stderr) == (1, True)


def test_playtest_counts_what_bots_see_and_repeats_itself(write, tmp_path):
    options = """options = [
        { text = "Go on", transition = "B" },
        { text = "Fly", transition = "Sky", requires = [{ flag = "wings" }] },
    ]"""
    game = load_game(write(TINY + scene("A", options) + scene("B") + scene("Sky")))
    report = playtest(game, range(2), 50, tmp_path / "kept", print)
    assert [run.ending for run in report.runs] == ["The End", "The End"]
    assert (report.coverage["scenes"].missed, report.coverage["options"].missed) == (("Sky",), ("A: Fly",))
    assert "Scenes: 2 of 3\n  missed Sky" in report.text()
    assert playtest(game, [1], 50, None, print).runs == report.runs[1:]
    with read_run(tmp_path / "kept" / "seed-0.jsonl") as log:
        assert first_difference(log) is None
    with pytest.raises(TellwrightError, match="exists already"):
        playtest(game, range(2), 50, tmp_path / "kept", print)


def test_playtest_names_the_runs_that_never_ended(write):
    done = CliRunner().invoke(
        authoring.playtest, [str(write(TRAP)), "--runs", "1", "--turns", "9", "--seed", "3"]
    )
    assert 'seed 3 was stopped in "B"' in done.stdout


def test_bots_reach_things_topics_and_outcomes():
    report = playtest(load_game("ferry"), (0, 2, 4), 200, None, print)
    assert all(run.ending for run in report.runs)
    assert all(share.seen for share in report.coverage.values())
    assert report.coverage.keys() == {"scenes", "options", "check results", "outcomes", "topics", "endings"}


def test_the_map_has_every_kind_of_way():
    drawn = story_map(load_game(HOUSE))
    assert {(source.title, target.title, always) for source, target, _, always in drawn.arrows()} == {
        ("Hall", "Vault", False), ("Hall", "Leads", False), ("Hall", "Out", False), ("Hall", "Garden", True),
        ("Hall", "Crypt", True), ("Vault", "Hall", False), ("Crypt", "Hall", True), ("Garden", "Hall", True),
        ("Garden", "Crypt", False), ("Leads", "Dawn", True), ("Dawn", "The End", True),
    }  # fmt: skip


def test_the_map_shows_unwritten_scenes_and_moves_made_with_what_is_carried(write):
    wand = 'actions = [{ verbs = ["wave"], outcome = "Poof.", effects = [{ go = "Later" }] }]'
    text = (
        TINY + scene("A", 'things_present = ["wand"]', ONWARD) + scene("B", 'options = [{ text = "Wait" }]')
    )
    text += f'[[acts.things]]\ntitle = "wand"\nsummary = "x"\nportable = true\n{wand}'
    assert "Anywhere\n    to Later (unwritten): wave wand" in DRAWINGS["text"](
        story_map(load_game(write(text)))
    )


def test_a_title_stays_text_in_a_drawing(write):
    drawn = story_map(load_game(write(TINY + scene(r"A\"] --> x\n<b>`|#35; \\"))))
    assert '["A#34;#93; --#62; x #60;b#62;#96;#124;#35;35#59; #92;"]' in DRAWINGS["mermaid"](drawn)
    assert r'[label="A\"] --> x <b>`|#35; \\", shape=box]' in DRAWINGS["dot"](drawn)


def test_the_schema_knows_the_keys_as_authors_write_them():
    printed = json.loads(CliRunner().invoke(authoring.schema).stdout)
    tables = printed["$defs"]
    assert printed == json_schema()
    assert printed["required"] == ["title", "summary", "acts"]
    assert tables["Scene"]["properties"].keys() == schema.Scene.model_fields.keys()
    assert tables["ThingIs"]["required"] == ["thing", "is"]
    assert {"type": "string"} in tables["Scene"]["properties"]["traits"]["items"]["anyOf"]
    assert {table.__name__ for table in get_args(get_args(vocabulary.Effect)[0])} <= tables.keys()
    assert "null" not in json.dumps(printed)
    assert tomllib.loads(game_file("tower").read_text("utf-8")).keys() <= printed["properties"].keys()


def test_a_run_starts_in_any_scene_and_replays(start):
    run = start(scene="leads")
    assert (run.begin().act, run.begin().scene, run.record.world.flags) == ("Roof", "Leads", ("upstairs",))
    assert run.send("1").ended
    with read_run(run.path) as log:
        assert first_difference(log) is None


def test_a_scene_that_is_not_there_is_refused(start):
    with pytest.raises(TellwrightError, match='did you mean "Garden"'):
        start(scene="Gardn x")
    run = start("look")
    run.close()
    with pytest.raises(TellwrightError, match="already begun"):
        start(path=run.path, scene="Garden")


def edit(path, old, new):
    """As editors save: a new file takes the old one's place."""
    assert old in path.read_text()
    path.with_suffix(".new").write_text(path.read_text().replace(old, new))
    path.with_suffix(".new").replace(path)


def test_an_edit_is_taken_up_and_the_player_keeps_their_place(start, write):
    game = write()
    run = start("take lamp", "go south", game=game, watch=game)
    edit(game, "weeded", "wooded")
    turn = run.send("look")
    assert (turn.scene, turn.turn, "lamp" in turn.inventory) == ("Garden", 3, True)
    assert "wooded" in turn.text
    run.send("look")
    assert run.notices == [f"Reloaded {game}."]
    assert run.send("undo 3").scene == "Hall"
    run.close()
    with read_run(run.path) as log:
        assert first_difference(log) is None
    assert "wooded" in start(game=None, path=run.path).send("go south").text


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [('title = "Garden"', "title = ", "not valid TOML"), ("Garden", "Yard", '"Garden"')],
)
def test_an_edit_that_cannot_be_used_changes_nothing_until_it_is_mended(start, write, old, new, said):
    game = write()
    run = start("go south", game=game, watch=game)
    edit(game, old, new)
    assert "weeded" in run.send("look").text
    [notice] = run.notices
    assert said in notice
    assert "name no game" not in notice
    game.write_text(HOUSE.read_text().replace("weeded", "mown"))
    assert "mown" in run.send("look").text


def test_an_edit_that_removes_the_players_scene_is_taken_up_once_they_leave(start, write):
    game = write()
    run = start("go south", game=game, watch=game)
    edit(game, "Garden", "Yard")
    run.send("go north")
    assert run.send("go south").scene == "Yard"
    assert len(run.notices) == 2


def test_a_file_that_is_gone_for_a_moment_is_waited_for(start, write):
    game = write()
    run = start(game=game, watch=game)
    game.unlink()
    assert (run.send("look").status, run.notices) == ("ok", [])
    game.write_text(HOUSE.read_text().replace("is cold", "is warm"))
    assert "is warm" in run.send("look").text


def test_play_watches_a_folders_game_from_a_scene(tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(HOUSE.read_text())
    command = [COMMAND, "play", tmp_path, "--json", "--model", "none", "--scene", "Crypt", "--watch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as play:
        assert json.loads(play.stdout.readline())["scene"] == "Crypt"
        edit(game, "very quiet", "very noisy")
        assert "very noisy" in json.loads(play.communicate("look\n")[0])["text"]


def test_the_manual_shows_what_check_prints(write):
    def printed(game):
        return re.sub(r" States searched: .*", "", check(game).stdout)

    manual, tutorial = (
        re.sub(r" States searched: .*", "", (TESTS.parent / "docs" / name).read_text("utf-8"))
        for name in ("checking.md", "tutorial.md")
    )
    assert f"{printed('ferry')}```" in manual
    assert f"{printed(write(''.join(re.findall(r'(?s)```toml(.*?)```', tutorial))))}```" in tutorial
