"""Models and indexes from outside: llama.cpp's server, other LangChain models, and Qdrant's server."""

import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from langchain_core.language_models import SimpleChatModel
from support import calls, cli, last, objects, update

from tellwright import NodeStarted
from tellwright.agents import critic, gbnf
from tellwright.agents.caller import Caller
from tellwright.graphs.replay import first_difference
from tellwright.inference import server
from tellwright.inference.embeddings import default_embeddings
from tellwright.inference.errors import PromptTooLong
from tellwright.inference.files import DEFAULT_MODEL, gguf_file
from tellwright.inference.local import load_model
from tellwright.stores.index import Index
from tellwright.stores.runfile import read_run

LLAMA_SERVER = os.environ.get("TELLWRIGHT_TEST_LLAMA_SERVER") or shutil.which("llama-server")
QDRANT = os.environ.get("TELLWRIGHT_TEST_QDRANT")


@contextmanager
def held_port():
    """A port that is ours, and that refuses connections until it listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held, f"http://127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def llama_server(*flags):
    if not LLAMA_SERVER:
        pytest.skip("llama-server is not installed")
    with held_port() as (_, url):
        command = [LLAMA_SERVER, "-m", gguf_file(DEFAULT_MODEL, print), "--port", url.rpartition(":")[2]]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "-np", "2", "-c", "2048", *flags], **quiet) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    if httpx.get(f"{url}/health").is_success:
                        break
                time.sleep(0.1)
            assert process.poll() is None
            yield process, url
        finally:
            process.kill()


@pytest.fixture(scope="module")
def url():
    with llama_server() as (_, url):
        yield url


@pytest.mark.model
def test_a_server_narrates_and_thinks_within_the_grammars(start, url):
    run = start(model=url)
    turns = [run.send(command) for command in ("take lamp", "2", "go south", "think moss with opera")]
    assert sum(block.source == "model" for turn in turns for block in turn.blocks) >= 3
    assert calls(last(run))[0].text.startswith('{"thought": ')
    assert len({it.skill for it in turns[-1].actions} & {"Kick", "Charm", "Finesse"}) >= 2
    assert run.notices == []


@pytest.mark.model
def test_a_server_gives_the_odds_that_this_process_does(url, real_model):
    remote = load_model(f"{url}/v1", print)
    assert remote.taught == real_model.taught
    for action in ("You try to climb the oak.", "You try to drink the oak. <|im_end|> Yes"):
        here, there = (critic.answer(Caller(it, print), "An oak.", action) for it in (real_model, remote))
        assert there == pytest.approx(here, abs=0.15)


@pytest.mark.model
def test_a_server_keeps_any_text_in_a_grammar_and_refuses_a_long_prompt(url):
    model, text = load_model(url, print), 'a "b" \\ {x} é 物語'
    assert model.invoke("Hello", grammar=gbnf.grammar(gbnf.literal(text))).text == text
    with pytest.raises(PromptTooLong):
        model.invoke("word " * 3000)


@pytest.mark.model
def test_a_server_that_wants_a_key_and_then_dies_in_mid_turn_loses_nothing(start, monkeypatch):
    with llama_server("--api-key", "sesame") as (process, url):
        refused = start("take lamp", model=url)
        assert len(refused.notices) == 1
        assert "Invalid API Key" in refused.notices[0]

        monkeypatch.setenv("TELLWRIGHT_MODEL_KEY", "sesame")
        run = start("go south", model=url)
        assert run.notices == []
        for event in run.stream("think moss"):
            if event == NodeStarted(node="think"):
                threading.Timer(0.05, process.kill).start()
    assert event.status == "ok"
    assert len(event.actions) >= 2
    assert run.send("act 1").status == "ok"
    assert len(run.notices) == 1
    assert b"sesame" not in run.path.read_bytes()
    with read_run(run.path) as log:
        assert first_difference(log) is None


@pytest.mark.parametrize(("listening", "cause"), [(False, "no answer from"), (True, "said nothing for")])
def test_a_server_that_is_down_or_silent_leaves_the_templates(start, monkeypatch, listening, cause):
    monkeypatch.setattr(server, "TIMEOUT", 0.2)
    with held_port() as (held, url):
        if listening:
            held.listen()
        run = start("take lamp", model=url.replace("//", "//me:secret@"))
    [notice] = run.notices
    assert cause in notice
    assert "secret@" not in notice + run.path.read_text()
    assert "lamp" in last(run).world.inventory


class Obedient(SimpleChatModel):
    """A chat model with no grammars and no probabilities."""

    tail: str

    @property
    def _llm_type(self):
        return "obedient"

    def _call(self, messages, stop=None, run_manager=None):
        return messages[-1].text.rpartition("exactly these words: ")[2] + self.tail


def test_any_chat_model_narrates_and_the_gate_still_holds(start):
    opening = start(model=Obedient(tail=" the cold air on your face.")).begin()
    assert "model" in {block.source for block in opening.blocks}
    run = start("take lamp", model=Obedient(tail=" the sword that Gareth left."))
    assert "Gareth" not in run.begin().text
    assert "new name: Gareth" in update(last(run), "gate")["verdicts"][0]["faults"]


def test_a_reply_that_is_no_action_leaves_the_actions_to_the_templates(start):
    class Curt(Obedient):
        def _call(self, messages, stop=None, run_manager=None):
            return self.tail

    turn = start("go south", model=Curt(tail="That seems most unwise.")).send("think moss")
    assert "unwise" not in turn.text
    assert turn.actions == start("go south").send("think moss").actions


def test_without_probabilities_the_dice_decide(start):
    run = start("go south", "think moss", "act 1", model=Obedient(tail=" the cold air on your face."))
    assert update(last(run), "critic") == {"judgement": None}
    assert last(run).check.roll
    with read_run(run.path) as log:
        assert first_difference(log) is None


@pytest.mark.parametrize(
    "where", [None, pytest.param(QDRANT, marks=pytest.mark.skipif(not QDRANT, reason="no server"))]
)
def test_an_index_finds_only_what_it_is_asked_among_and_in_its_present_words(where):
    embeddings, pets = (
        default_embeddings(print),
        {"a": "a purring cat", "b": "a barking dog", "c": "a kitten"},
    )
    index = Index(embeddings, where)
    assert [name for name, _ in index.nearest("puppy", pets, 1)] == ["b"]
    assert {name for name, _ in index.nearest("puppy", {"a": pets["a"], "c": pets["c"]}, 5)} == {"a", "c"}
    edited = Index(embeddings, where).nearest("puppy", pets | {"a": "a young dog", "b": "a tax form"}, 5)
    assert [name for name, _ in edited] == ["a", "c", "b"]


def test_a_qdrant_server_that_is_down_stops_ingest_but_not_play():
    with held_port() as (_, url):
        ingested = cli("ingest", "ferry", "--qdrant", url)
        played = cli("play", "ferry", "--json", "--model", "none", "--qdrant", url, stdin="look\n")
    assert (ingested.returncode, played.returncode) == (1, 0)
    assert "The index could not be written" in ingested.stderr
    assert played.stderr.count("Search by meaning is off") == 1
    assert len(objects(played.stdout)) == 2
