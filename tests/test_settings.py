import pytest
from click.testing import CliRunner
from support import HOUSE

from tellwright import TellwrightError
from tellwright.cli import cli
from tellwright.settings import setting
from tellwright.stores.runfile import read_run


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLWRIGHT_SETTINGS", str(tmp_path / "settings.toml"))
    return tmp_path / "settings.toml"


def test_a_flag_beats_the_environment_which_beats_the_file(settings, tmp_path, monkeypatch):
    def verbosity(name, *flags):
        done = CliRunner().invoke(cli, ["play", str(HOUSE), "--json", "--run", str(tmp_path / name), *flags])
        assert done.exit_code == 0
        with read_run(tmp_path / name) as log:
            assert log.setup.model is None
            return log.setup.settings.verbosity

    settings.write_bytes(b'\xef\xbb\xbfmodel = "none"\r\nverbosity = "brief"\r\n')
    assert verbosity("file") == "brief"
    monkeypatch.setenv("TELLWRIGHT_VERBOSITY", "full")
    assert verbosity("environment") == "full"
    assert verbosity("flag", "--verbosity", "brief") == "brief"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('modle = "none"', '"modle" is not a setting'),
        ("model = 3", "text in quotes"),
        ("model = none", "line 1"),
    ],
)
def test_a_faulty_settings_file_is_named_with_its_fault(settings, text, cause):
    settings.write_text(text)
    with pytest.raises(TellwrightError, match=cause):
        setting("model")()
