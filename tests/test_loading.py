import unicodedata

import pytest
from support import HOUSE, TINY, scene

from tellwright import TellwrightError, load_game
from tellwright.content.bank import skill_bank
from tellwright.content.faults import GameError
from tellwright.content.loader import MAX_BYTES, bundled_games, read_game


def faults(path):
    try:
        return read_game(path)[1]
    except GameError as error:
        return list(error.faults)


def line_of(path, text):
    return next(n for n, line in enumerate(path.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize("name", bundled_games())
def test_bundled_games_have_no_faults(name):
    assert read_game(name)[1] == []


def test_a_bom_and_crlf_change_nothing(write):
    text = TINY + scene("Hall").replace('"You are in Hall."', '"""Two\nlines."""')
    assert load_game(write(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())) == load_game(write(text))


def test_decomposed_accents_match_composed_ones(write):
    way = unicodedata.normalize("NFD", 'transitions.default = "Café"')
    assert faults(write(TINY + scene("Hall", way) + scene("Café"))) == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_as_the_cause(write, encoding):
    with pytest.raises(TellwrightError, match="save it as UTF-8"):
        load_game(write((TINY + scene("Café")).encode(encoding)))


@pytest.mark.parametrize("typed", ["Cellar ", "cellar", "Celar"])
def test_a_near_miss_gets_its_line_and_a_suggestion(write, typed):
    option = ("[[acts.scenes.options]]", 'text = "Go"', f'transition = "{typed}"')
    path = write(TINY + scene("Hall", *option) + scene("Cellar"))
    [fault] = [fault for fault in faults(path) if fault.severity != "warning"]
    assert str(fault).startswith(f"{path}:{line_of(path, 'transition =')}: error:")
    assert 'did you mean "Cellar"' in fault.message


def test_scenes_that_lead_only_to_each_other_have_no_ending(write):
    text = TINY + scene("A", 'transitions.default = "B"') + scene("B", 'transitions.default = "A"')
    assert ["no ending can be reached" in fault.message for fault in faults(write(text))] == [True, True]


FAULTS = {
    "misspelt key": ('narrative = "It is very', 'narative = "It is very', 'did you mean "narrative"'),
    "old key": ('summary = "Hardly', 'description = "Hardly', 'did you mean "summary"'),
    "value out of range": ("value = 9", "value = 11", "10"),
    "quoted number": ("difficulty = 6", 'difficulty = "6"', "without quotes"),
    "unknown stat": ('stat = "GUILE"', 'stat = "GUIL"', 'did you mean "GUILE"'),
    "unknown location": ('location = "Great Hall"', 'location = "great hall"', 'did you mean "Great Hall"'),
    "described character": ('present = ["Ghost"]', 'present = ["Ghost: pale"]', "write the title alone"),
    "unknown effect": ('{ counter = "strains" }', '{ count = "strains" }', "counter"),
    "impossible state": ('becomes = "lit"', 'becomes = "hot"', "its states are dark, lit"),
    "scene of another act": ('to = "Garden"', 'to = "Dawn"', "next_act"),
}


def test_one_run_reports_every_fault_at_its_line(write):
    path = write(edits={old: new for old, new, _ in FAULTS.values()})
    found = faults(path)
    for name, (_, new, fix) in FAULTS.items():
        assert any(f.line == line_of(path, new) and fix in f.message for f in found), (name, found)
    assert len(found) == len(FAULTS)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('on_fail = "Clatter."', "", 'a check needs "on_fail"'),
        ('summary = "Hardly there."\ninventory = []', 'summary = "x"', 'has no "inventory"'),
        ('keywords = ["wit"], value = 5', 'keywords = ["wit"]', 'has no "value"'),
        ('title = "Crypt"', 'title = "garden!"', '"Garden" has the same slug as "garden!"'),
        ('title = "Roof"', 'title = "Ground"', "same slug"),
        ('contains = ["iron key"]', 'contains = ["basket"]', "inside itself"),
        ('title = "The Test House"', "title = “House”", "straight quotes"),
        ('title = "The Test House"', 'title =\u00a0"House"', "no-break"),
        ('title = "The Test House"', "```toml", "remove the ```"),
        ("\n", "\r", "line endings"),
    ],
)
def test_faults_stop_the_game_from_loading(write, old, new, message):
    with pytest.raises(TellwrightError, match=message):
        load_game(write(edits={old: new}))


def test_checks_that_cannot_fail_or_pass_are_warned_of():
    messages = [fault.message for fault in read_game(HOUSE)[1]]
    assert [message.split()[0] for message in messages] == ["on_success", "on_fail"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("#" * (MAX_BYTES + 1), "over the limit"), ("a = " + "[" * 5000 + "]" * 5000, "nests"), ("", "has no")],
    ids=["large", "deep", "empty"],
)
def test_hopeless_files_are_refused(write, text, message):
    with pytest.raises(TellwrightError, match=message):
        load_game(write(text))


def test_a_missing_game_suggests_a_bundled_one():
    with pytest.raises(TellwrightError, match='did you mean "tower"'):
        load_game("towr")


def test_the_bank_gives_every_skill_what_its_functions_need():
    bank = skill_bank()
    assert len({skill.title for skill in bank}) == len(bank) >= 100
    for skill in bank:
        assert ("action" in skill.functions) == bool(skill.verbs), skill.title
        if {"observation", "thinking"} & {*skill.functions}:
            assert len(skill.samples) >= 3, skill.title
            assert {sample.count("{thing}") for sample in skill.samples} == {1}, skill.title
