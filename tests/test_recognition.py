import pytest
from support import HOUSE, Scripted, calls, cli, history, last, request

from tellwright.agents.scrutiny import has_cue
from tellwright.rules.recognition import MAX_REMEMBERED

OUT_AND_BACK = ("go west", "go east")


def found(turn):
    return [(it.type, it.id, it.repeat_count) for it in turn.recognition]


def test_the_second_entry_is_recognised_and_the_first_is_not(start):
    run = start()
    assert not has_cue(run.begin().text)
    assert found(run.send("look")) == found(run.send("go west")) == []
    turn = run.send("go east")
    assert found(turn) == [("location", "Great Hall", 2)]
    assert turn.recognition[0].last_tick == 0
    assert has_cue(turn.text)
    assert last(run).memory.lines[-1].recognition_used


def test_the_fifth_time_is_tiresome(start):
    run = start(*OUT_AND_BACK * 3)
    assert not has_cue(run.begin().text, "tiresome")
    run.send("go west")
    assert has_cue(run.send("go east").text, "tiresome")


def test_scenes_of_one_location_are_one_place(start, write):
    game = write(edits={"narrate = false": 'location = "Great Hall"'})
    assert found(start("go west", game=game).send("go east")) == []


def test_authors_set_the_thresholds_and_conditions_test_the_counts(start, write):
    edits = {
        "synonyms =": "recognition = { location = 3 }\nsynonyms =",
        'requires = [{ flag = "rang" }] }': 'requires = [{ visited = "Great Hall", at_least = 3 }] }',
    }
    run = start(*OUT_AND_BACK, game=write(edits=edits))
    assert found(run.begin()) == []
    assert "humming" not in run.begin().text
    run.send("go west")
    turn = run.send("go east")
    assert found(turn) == [("location", "Great Hall", 3)]
    assert "humming" in turn.text


def test_a_line_without_a_real_cue_gives_the_same_fallback_every_time(start):
    runs = [
        start(*OUT_AND_BACK, model=Scripted(tail=" stand before the door, and open it.")) for _ in range(2)
    ]
    assert "RECOGNITION" in request(calls(last(runs[0]))[0])
    assert runs[0].begin() == runs[1].begin() == start(*OUT_AND_BACK).begin()


def test_memory_is_saved_undone_and_kept_to_its_run(start):
    run = start(*OUT_AND_BACK, "undo")
    run.close()
    assert found(start(path=run.path).send("go east")) == [("location", "Great Hall", 2)]
    assert found(start().send("go west")) == []


def test_an_authored_topic_is_found_by_title_keyword_or_meaning(start):
    run = start()
    assert "up to here" in run.send("ask guard about the flood").text
    turn = run.send("ask him about the water")
    assert found(turn) == [("topic", "the flood", 2)]
    assert has_cue(turn.text)
    assert "Enough about the flood!" in run.send("say tell me about the flooding river to guard").text
    assert "Enough about the flood!" in run.send("ask guard about the deluge").text


@pytest.mark.parametrize(
    "command",
    [
        "ask him where the flood came to",
        "ask guard what he knows about the flood",
        "Guard, was there a flood?",
    ],
)
def test_a_question_reaches_its_topic_as_people_put_it(start, command):
    assert "up to here" in start().send(command).text


def test_an_unauthored_subject_is_recognised_in_other_words(start):
    run = start("ask guard about the graveyard")
    assert found(run.send("ask guard about cheese")) == []
    turn = run.send("ask guard about the cemetery")
    assert found(turn) == [("topic", "graveyard", 2)]
    assert turn.blocks[-1].text == "'No idea.'"


def test_the_same_exchange_is_a_conversation(start):
    turn = start("ask guard about ash").send("ask guard about ash")
    assert found(turn) == [("topic", "ash", 2), ("conversation", "Guard: ash", 2)]


def test_a_character_remembers_only_what_they_were_there_for(start):
    run = start("ask guard about cheese")
    assert found(run.send("ask captain about cheese")) == [("topic", "cheese", 2)]
    run.send("go west")
    assert found(run.send("ask ghost about cheese")) == []


def test_a_keyword_matches_only_as_a_whole_word(start):
    assert start().send("ask guard about who washed up").text == "'No idea.'"


@pytest.mark.parametrize("asked", ["ask guard about the crown", "who is the heir?", "what is on the roof?"])
def test_a_later_secret_is_in_no_prompt_and_no_reply(start, asked):
    model = Scripted()
    assert "secret" not in start(model=model).send(asked).text + "".join(model.prompts)


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("who is the guard?", "A bored guard with a cold."),
        ("who is the captain", "A stern woman in a plumed hat."),
        ("who is the lady with the hat?", "A stern woman in a plumed hat."),
        ("where am I?", "A draughty hall with a tiled floor."),
        ("who is the ghost?", "You know nothing about that."),
    ],
)
def test_the_narrator_answers_from_what_is_known(start, asked, answer):
    assert start().send(asked).text == answer


def test_unauthored_subjects_are_capped(start, write):
    game = write(edits={"synonyms =": "recognition = { similarity = 1 }\nsynonyms ="})
    run = start(
        "ask guard about ash", *(f"ask guard about x{n}" for n in range(MAX_REMEMBERED + 5)), game=game
    )
    topics = [key for key in last(run).memory.seen["Guard"] if key.startswith("topic:")]
    assert len(topics) == MAX_REMEMBERED + 1
    assert "topic:ash" in topics


@pytest.mark.model
def test_the_same_memory_gives_the_same_results_and_prompts_in_another_process(tmp_path, monkeypatch):
    class Run:
        def __init__(self, name):
            self.path = tmp_path / name
            monkeypatch.setenv("PYTHONHASHSEED", name)
            commands = "go west\ngo east\nask guard about ash\nask guard about ash\n"
            cli("play", HOUSE, "--json", "--seed", 3, "--run", self.path, stdin=commands, check=True)

    one, other = ([(t.recognition, [c.request for c in calls(t)]) for t in history(Run(n))] for n in "12")
    assert one == other
    assert "RECOGNITION" in one[2][1][0].messages[-1][1]
