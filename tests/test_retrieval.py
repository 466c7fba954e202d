from langchain_core.embeddings import Embeddings
from support import HOUSE, TINY, last, scene, update

from tellwright import load_game
from tellwright.content.chunks import Catalogue
from tellwright.content.story import Story
from tellwright.inference.embeddings import CachedEmbeddings, MiniLM


def chunks(path):
    return Catalogue(Story(load_game(path))).by_id


def test_the_six_chunk_types_have_their_ids_and_metadata():
    found = chunks(HOUSE)
    own = {
        "game:the-test-house": {
            "has_player_persona": True, "act_count": 2, "attributes": ["STR", "GUILE", "WIT"],
            "starting_inventory": ["pebble", "rope"],
        },
        "player-persona:the-test-house": {"attributes": ["STR", "GUILE", "WIT"], "inventory": ["pebble",
        "rope"]},
        "act:the-test-house:ground": {"act_index": 0, "scene_count": 4, "location_count": 1,
        "character_count": 3},
        "scene:the-test-house:ground:hall": {
            "act": "ground", "location": "Great Hall", "characters": ["Guard", "Guard Captain"],
            "has_skill_checks": True, "option_count": 6, "default_transition": None,
        },
        "character:the-test-house:ground:guard": {
            "act": "ground", "role": "He is the secretheir.", "appears_in_scenes": ["Hall"],
        },
        "location:the-test-house:ground:great-hall": {"act": "ground", "featured_in_scenes": ["Hall"]},
    }  # fmt: skip
    for name, metadata in own.items():
        chunk = found[name]
        common = {"game": "the-test-house", "type": chunk.type, "title": chunk.title, "prompt": chunk.prompt}
        assert chunk.metadata == common | metadata
    assert found["scene:the-test-house:ground:hall"].content == "The entrance hall."


def test_titles_in_any_alphabet_get_their_own_ids(write):
    found = chunks(write(TINY + scene("Иван") + scene("Ольга") + scene("物語")))
    assert [*found][2:] == ["scene:tiny:one:иван", "scene:tiny:one:ольга", "scene:tiny:one:物語"]


def test_each_text_is_embedded_once_across_instances(tmp_path):
    real, asked = MiniLM(print), []

    class Counting(Embeddings):
        def embed_documents(self, texts):
            asked.extend(texts)
            return real.embed_documents(texts)

        def embed_query(self, text):
            raise AssertionError

    first = CachedEmbeddings(Counting(), tmp_path / "vectors").embed_documents(["a cat", "a dog", "a cat"])
    again = CachedEmbeddings(Counting(), tmp_path / "vectors").embed_query("a dog")
    assert asked == ["a cat", "a dog"]
    assert again == first[1]
    assert len(again) == 384


def test_a_turn_retrieves_the_five_nearest_and_all_that_is_at_hand(start):
    hits = update(last(start("examine lantern")), "retrieve")["retrieved"]
    names = [hit["id"].rpartition(":")[2] for hit in hits]
    assert names[0] == "lamp"
    assert ["score" in hit for hit in hits[:6]] == [True] * 5 + [False]
    assert {"hall", "great-hall", "guard", "guard-captain", "chest"} <= {*names}
    assert not {"vault", "secretgem", "secretcoin", "ground", "garden"} & {*names}


def test_what_is_retrieved_reaches_the_recipe(start):
    [recipe] = update(last(start("examine captain")), "recipe")["recipes"]
    assert "A stern woman in a plumed hat." in recipe["background"]


def test_play_goes_on_without_an_embedder(start, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TELLWRIGHT_CACHE_DIR", str(tmp_path / "file" / "cache"))
    run = start("look")
    assert "up to here" in run.send("ask guard about water").text
    assert len(run.notices) == 1
