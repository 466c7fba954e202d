import tomllib

import pytest
from support import TESTS

from tellwright import load_game

WALKS = {
    path.stem: tomllib.loads(path.read_text())["walkthroughs"] for path in (TESTS / "walkthroughs").iterdir()
}


@pytest.mark.parametrize(
    ("game", "walk"),
    [pytest.param(game, walk, id=walk["ending"]) for game in sorted(WALKS) for walk in WALKS[game]],
)
def test_a_walkthrough_reaches_its_ending(start, game, walk):
    assert start(*walk["commands"], game=game, seed=walk["seed"]).begin().ending == walk["ending"]


@pytest.mark.parametrize("game", sorted(WALKS))
def test_every_ending_has_a_walkthrough(game):
    assert {walk["ending"] for walk in WALKS[game]} == {ending.title for ending in load_game(game).endings}
