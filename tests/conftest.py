from contextlib import ExitStack
from itertools import count

import pytest
from support import HOUSE

from tellwright import Playthrough, load_game
from tellwright.inference.files import DEFAULT_MODEL
from tellwright.inference.local import load_model


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLWRIGHT_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def real_model():
    return load_model(DEFAULT_MODEL, print)


@pytest.fixture
def write(tmp_path):
    """Saves a game's text, or the test house with some edits, and gives its path."""
    numbers = count()

    def write(text=None, edits=None):
        text = HOUSE.read_text() if text is None else text
        for old, new in (edits or {}).items():
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / f"game{next(numbers)}.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def start(tmp_path):
    """Begins a run, by default of the test house with templates. It has a `path` and its `notices`."""
    numbers = count()
    with ExitStack() as stack:

        def start(*commands, game=HOUSE, model=None, seed=1, path=None, **options):
            path, notices = path or tmp_path / f"run{next(numbers)}.jsonl", []
            loaded = game and load_game(game)
            run = Playthrough(loaded, model=model, seed=seed, run=path, notify=notices.append, **options)
            stack.enter_context(run)
            run.path, run.notices = path, notices
            run.begin()
            for command in commands:
                turn = run.send(command)
                assert turn.status == "ok", (command, turn.text)
            return run

        yield start
