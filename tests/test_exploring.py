import json

import pytest
from support import Scripted, calls, last, update

from tellwright.agents import critic
from tellwright.agents.calibration import best_cut
from tellwright.agents.caller import Caller
from tellwright.content.bank import skill_bank
from tellwright.evals.bots import wander

NONSENSE = (
    "drink",
    "marry",
    "launch",
    "fold",
    "moon",
    "coffee",
    "swallow",
    "French",
    "saddle",
    "swim",
    "inhale",
    "piano",
    "toss and",
    "unlock",
)


def discerning(request):
    return 0.1 if any(word in request for word in NONSENSE) else 0.9


def test_voices_point_out_keywords_and_the_way_onward_comes_first(start):
    run = start()
    turn = run.send("go south")
    [block] = [block for block in turn.blocks if block.kind == "observation"]
    assert block.skill == "Listening"
    assert "the moss" in block.text
    assert [(it.word, sorted(it.skills)) for it in turn.keywords] == [("moss", ["Nihilism", "Opera"])]
    assert [it.word for it in run.send("look").keywords] == ["moss", "ash"]


def test_actions_stay_open_together_until_one_is_taken(start):
    run = start("go south")
    first = run.send("think moss with opera")
    assert first.blocks[0].skill == "Opera"
    assert 2 <= len(first.actions) <= 5
    assert all(
        it.text.startswith("You try") and it.skill in ("Kick", "Charm", "Finesse") for it in first.actions
    )
    both = run.send("think ash")
    assert {it.keyword for it in both.actions} == {"moss", "ash"}
    assert "thought enough" in run.send("think moss").text
    taken = run.send("act 1")
    assert (taken.check.stat, taken.actions) == (first.actions[0].skill, ())
    assert 1 <= taken.check.roll <= 20


def test_below_the_critics_threshold_an_action_fails_without_a_roll(start):
    run = start("go south", model=Scripted(yes=discerning))
    turn = run.send("try drink on ash")
    assert (turn.check.success, turn.check.roll) == (False, None)
    assert "You stub your toe." in turn.text
    assert update(last(run), "critic")["judgement"]["score"] == pytest.approx(0.1)
    assert run.send("try climb on ash").check.roll


def test_a_critic_error_is_traced_and_leaves_it_to_the_dice(start):
    run = start("go south", model=Scripted(yes=lambda request: 1 / 0))
    assert run.send("try drink on ash").check.roll
    assert "ZeroDivisionError" in calls(last(run))[0].error


def test_the_critic_never_judges_authored_options_or_opposed_checks(start):
    run = start(model=Scripted(yes=lambda request: 0.01))
    assert run.send("attack guard with str").check.success
    assert run.send("climb the chimney").check.success


def test_the_critic_picks_the_most_coherent_penalty(start, write):
    game = write(edits={"penalties = [": 'penalties = [{ text = "You choke." }, { text = "You slip." }, '})
    model = Scripted(yes=lambda request: 0.99 if "choke" in request else discerning(request))
    for seed in range(3):
        assert (
            "You choke." in start("go south", game=game, model=model, seed=seed).send("try drink on ash").text
        )


@pytest.mark.parametrize(
    ("typed", "deed"),
    [
        ("try kick on moss", "kick the moss"),
        ("try lean on the ash", "lean on the ash"),
        ("try to dance on moss", "dance on the moss"),
        ("try to serenade the ash.", "serenade the ash"),
        ("try leaning on ash", "lean on the ash"),
        ("try digging in the moss", "dig in the moss"),
        ("try singing to the ash", "sing to the ash"),
        ("try sing to the ash", "sing to the ash"),
    ],
)
def test_a_players_own_action_keeps_its_words(start, typed, deed):
    assert f"try to {deed}." in start("go south").send(typed).text


def test_penalties_with_one_text_keep_their_own_keywords(start, write):
    twins = '{ text = "Ouch.", keywords = ["ash"] }, { text = "Ouch.", keywords = ["moss"] }, '
    model = Scripted(yes=lambda request: 0.99 if "Ouch" in request else discerning(request))
    run = start("go south", game=write(edits={"penalties = [": f"penalties = [{twins}"}), model=model)
    assert "Ouch." in run.send("try drink on ash").text


def test_the_threshold_parts_the_cases_and_one_stray_moves_it_little():
    scores, plausible = [0.1, 0.2, 0.3] * 5 + [0.7, 0.8, 0.9] * 5, [False] * 15 + [True] * 15
    assert 0.3 < best_cut(scores, plausible) < 0.4  # The doubt goes to the player.
    assert best_cut([*scores, 0.65], [*plausible, False]) == pytest.approx(
        best_cut(scores, plausible), abs=0.05
    )
    assert best_cut([0.5] * 30, plausible) == 0


def test_an_interrupted_calibration_goes_on_where_it_was(tmp_path, monkeypatch):
    class Known(Scripted):
        fingerprint: str = "known"

    monkeypatch.setenv("TELLWRIGHT_CACHE_DIR", str(tmp_path))
    whole, failing, resumed = Scripted(yes=discerning), Known(), Known(yes=discerning)
    failing.yes = lambda request: discerning(request) / (len(failing.prompts) <= 30)
    expected = critic.threshold(Caller(whole, print))
    assert critic.threshold(Caller(failing, print)) is None
    assert critic.threshold(Caller(resumed, print)) == expected
    assert len(resumed.prompts) == len(whole.prompts) - 30


def test_an_actions_verb_suits_what_its_outcome_does(start):
    bank, seen = {skill.title: skill for skill in skill_bank()}, set()
    for seed in range(4):
        run = start("think hedge", "think stile", game="forest", seed=seed)
        for action in last(run).memory.actions:
            skill, verb = bank[action.skill], action.deed.removesuffix(f" the {action.keyword}")
            suited = {
                "gather something ripe": skill.searching,
                "find where the rooks are going": skill.passing + skill.searching,
                "follow the smell of smoke": skill.passing,
                "reach the downhill path": skill.passing,
            }
            assert verb in suited.get(action.goal, skill.verbs)
            seen.add(action.goal)
    assert seen > {*suited}


def test_a_second_thought_rewords_an_open_action_in_its_place(start):
    model = Scripted()
    run, firsts = start("go south", model=model), []
    for manner in ("with a sigh", "without a care"):
        model.tail = f'Well.", "actions": {json.dumps([f"kick the moss {manner}."] * 5)}}}'
        actions = run.send("think moss with opera").actions
        firsts.append(actions[0].text)
    assert firsts[1] == firsts[0].replace("with a sigh", "without a care") != firsts[0]
    assert firsts[0] not in [it.text for it in actions]


def test_a_retry_keeps_the_proposals(start):
    run = start("go south")
    before = run.send("think moss")
    assert run.send("retry").actions == before.actions


def test_a_rolled_avatar_follows_the_seed(start):
    sheets = [start(game="forest", seed=seed).send("me").text for seed in (1, 1, 2)]
    assert sheets[0] == sheets[1] != sheets[2]
    assert "Pineal Gland" in sheets[0]


def test_travel_offers_the_open_regions(start):
    run = start(game="forest")
    asked = run.send("travel")
    assert len(asked.choices) == 2
    assert run.send("2").scene != asked.scene


@pytest.mark.parametrize("seed", range(3))
def test_a_bot_finishes_the_forest(start, seed):
    *_, (_, turn) = wander(start(game="forest", seed=seed), seed, 1000)
    assert turn.ending
