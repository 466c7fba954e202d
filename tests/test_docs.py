"""The manual's examples, run as they are printed."""

import re
import tomllib

import pytest
from support import TESTS, TINY, scene

from tellwright import load_game
from tellwright.content import schema, vocabulary
from tellwright.content.loader import read_game
from tellwright.content.table import Table
from tellwright.evals.bots import wander
from tellwright.evals.lessons import read_lessons

DOCS = TESTS.parent / "docs"
FORMAT = (DOCS / "format.md").read_text()


def fenced(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_tutorial_builds_a_game_that_plays_as_shown(start, write):
    tutorial = (DOCS / "tutorial.md").read_text()
    game = write("\n".join(fenced(tutorial, "toml")))
    assert read_game(game)[1] == []
    run = start(game=game)
    for exchange in fenced(tutorial, "text")[0].split("> ")[1:]:
        command, *said = exchange.splitlines()
        turn = run.send(command)
        assert turn.status == "ok"
        assert all(line in turn.text for line in said)
    assert turn.ended
    assert start("take off overcoat", "squeeze down chute", game=game).begin().ended


def test_the_references_examples_make_a_valid_game(write):
    option, contest, lantern, _ = fenced(FORMAT, "toml")
    conditions = re.findall(
        r"^\| `(\{.*?\})`", FORMAT[FORMAT.index("## Conditions") :].split("## Effects")[0], re.M
    )
    effects = re.findall(r"^\| `(\{.*?\})`", FORMAT.split("## Effects")[1], re.M)
    assert (len(conditions), len(effects)) == (12, 15)
    rest = """
    [[acts.things]]
    title = "hatch"
    summary = "x"
    state = "closed"
    tags = ["herb"]
    [[endings]]
    title = "Home Dry"
    text = "x"
    [player_persona]
    summary = "x"
    attributes = [{ name = "LEGS", keywords = [], value = 5 }]
    [[acts.characters]]
    title = "Miller"
    summary = "x"
    inventory = ["sluice key"]
    attributes = []
    topics = [{ title = "the flood", text = "x" }]
    """
    everything = f"requires = [{', '.join(conditions)}]\neffects = [{', '.join(effects)}]\n"
    text = TINY + scene("Far Bank") + scene("Millpond") + option + everything + lantern + rest + contest
    assert len(load_game(write(text)).acts[0].scenes[1].options[0].effects) == 15
    assert tomllib.loads(text)["acts"][0]["characters"][0]["contests"]


def test_the_references_place_to_explore_can_be_finished(start, write):
    *_, (_, turn) = wander(start(game=write(TINY + fenced(FORMAT, "toml")[-1])), 1, 100)
    assert turn.ending == "Tea"


@pytest.mark.parametrize("module", [schema, vocabulary])
def test_the_reference_names_every_key(module):
    tables = [it for it in vars(module).values() if isinstance(it, type) and issubclass(it, Table)]
    keys = {field.alias or name for table in tables for name, field in table.model_fields.items()}
    assert keys - set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", FORMAT)))) == set()


def test_the_readmes_python_runs(capsys):
    exec(fenced((DOCS.parent / "README.md").read_text(), "python")[0])
    assert "The Slipway" in capsys.readouterr().out


def test_the_training_pages_lessons_can_be_trained_on(tmp_path):
    (path := tmp_path / "mine.jsonl").write_text(fenced((DOCS / "training.md").read_text(), "json")[0])
    assert [example.faults for _, example in read_lessons([path])] == [(), (), ()]
