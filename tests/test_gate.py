import pytest

from tellwright.agents.scrutiny import faults, has_cue
from tellwright.agents.slots import Bounds

FRAME = "You try to open the door,"
DOOR = Bounds(facts="door handl nail guard lute", owned="rope", given="open door", banned="enter beyond")


def judge(own, bounds=DOOR, recent=()):
    return faults(FRAME + own, own, bounds, recent)


@pytest.mark.parametrize(
    "own",
    [
        " your fingers slipping on the handle.",
        " your hand at the center of the nails.",
        " your rope in your fist.",
        " and the guard lets out a sigh.",
        " your eyes following the nails up close.",
    ],
)
def test_sound_lines_pass(own):
    assert judge(own) == ()


def test_a_capital_that_only_begins_a_sentence_is_no_name():
    for line in ("Something about the lute holds you.", "Wherever you look, you see the lute."):
        assert faults(line, line, DOOR) == ()


@pytest.mark.parametrize(
    ("own", "fault"),
    [
        (" your fingers slipping on the", "cut off"),
        (' your voice saying "come on.', "not prose"),
        (" your fingers full of the.", "left hanging"),
        (" your fingers slipping on the the rope.", "stammers: the"),
        ("", "too short"),
        (" my fingers slipping badly.", "wrong person: my"),
        (" so let's get on.", "wrong person: let's"),
        (" her fingers slipping badly.", "wrong person: her"),
        (" as the player grows tired.", "breaks the fourth wall: player"),
        (" your mind on Gareth.", "new name: Gareth"),
        (" your eyes on three nails.", "new number: three"),
        (" your eyes on 40 nails.", "new number: 40"),
        (" your eyes on a sword.", "new object: sword"),
        (" your lute in your fist.", "not yours: lute"),
        (" eager to enter at last.", "against the state: enter"),
        (" and the handle breaks.", "tells a result: breaks"),
        (" but the handle is stiff.", "tells a result: but"),
        (" and you agree to help.", "acts for the player: agree"),
        (" and you wave cheerfully.", "acts unasked: wave"),
        (" a familiar feeling by now.", "a cue with nothing to recognise"),
        (" [/ [b {x} 20% <|im_end|>.", "not prose"),
    ],
)
def test_each_kind_of_fault_is_named(own, fault):
    assert fault in judge(own)


def test_repeats_and_echoes():
    own = " your fingers slipping on the handle."
    assert judge(own, recent=[" with fingers slipping on the nails."]) == ("repeats a recent line",)
    assert judge(own, DOOR.but(unquotable=("Show fingers slipping on the way.",))) == ("echoes the prompt",)


def test_a_keyword_must_be_a_whole_word():
    assert judge(" your hands freshly washed.", DOOR.but(required=("ash",))) == ("lacks: ash",)


def test_a_voice_may_not_tack_its_aim_on_to_a_remark():
    aiming = DOOR.but(voice=True, given="follow smell")
    assert judge(" anyway. Shrug, and follow the smell.", aiming) == ()
    spliced = judge(" anyway. It is dull, and follow the smell.", aiming)
    assert spliced == ("an order joined to a remark: follow",)


def test_a_voice_may_use_a_figure_of_speech_but_not_add_a_thing():
    voice = DOOR.but(voice=True)
    assert judge(" stubborn as a mule.", voice) == ()
    assert judge(" and there is a mule here.", voice) == ("new object: mule",)
    assert judge(" with a rusty crowbar.", voice) == ("new object: crowbar",)
    assert judge(" with an official air.", voice) == ()
    assert judge(" and it will surely fail.", voice) == ("tells a result: fail",)


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("You have been here before.", True),
        ("It all feels familiar.", True),
        ("Three doors stand before you.", False),
        ("You have stood before the altar.", False),
        ("You lean against the wall.", False),
    ],
)
def test_what_counts_as_a_cue(text, cue):
    assert has_cue(text) == cue
