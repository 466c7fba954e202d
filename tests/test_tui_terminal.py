"""What reaches the terminal besides the story: download reports, and nothing from other libraries."""

import io
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from huggingface_hub import constants
from support import Scripted

from tellwright import Playthrough
from tellwright.console.drivers import play_json, play_plain
from tellwright.inference.downloads import headway, hub_file

WEIGHTS = os.urandom(4000)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for header in (("ETag", '"abc"'), ("X-Repo-Commit", "a" * 40), ("Content-Length", len(WEIGHTS))):
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(WEIGHTS)

    def log_message(self, *_):
        pass


def test_a_download_is_reported_in_words(tmp_path, monkeypatch, capfd):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
        monkeypatch.setattr("tellwright.inference.downloads._PAUSE", 0)
        told = []
        assert hub_file("a/b", "weights", told.append).read_bytes() == WEIGHTS
        server.shutdown()
    assert hub_file("a/b", "weights", told.append).exists()
    assert [*map(headway, told)] == [("Downloading weights from a/b", done) for done in (0, 25, 50, 75, 100)]
    assert capfd.readouterr() == ("", "")


def test_the_interface_starts_light_and_keeps_the_terminal_to_itself():
    code = """
import os, sys
from tellwright.console.tui import app
print(sorted({"langgraph", "qdrant_client", "llama_cpp"} & {*sys.modules}))
with app._sole_writer():
    os.write(2, b"a library's noise")
os.write(2, b"afterwards")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("[]\n", "afterwards")


def test_plain_prints_the_authors_text_before_the_model_has_replied(start, monkeypatch, capsys):
    printed = []
    model = Scripted(tail=lambda _: printed.append(capsys.readouterr().out) or " the cold air on your face.")
    run = start(game="tower", model=model)
    printed.clear()
    monkeypatch.setattr(Playthrough, "work_ahead", lambda _: None)
    monkeypatch.setattr(sys, "stdin", io.StringIO("3\n"))
    play_plain(run)
    assert "The tower goes up" in printed[0]
    assert "Exits: inn" in capsys.readouterr().out


@pytest.mark.parametrize("driver", [play_plain, play_json])
def test_a_driver_works_ahead_while_it_waits(start, monkeypatch, driver):
    asked = Event()
    run = start(game="tower", model=Scripted(tail=lambda _: asked.set() or " the cold air on your face."))
    asked.clear()

    class Reader(io.StringIO):
        def readline(self, _):
            assert asked.wait(120)
            return ""

    monkeypatch.setattr(sys, "stdin", Reader())
    driver(run)
    assert run.record.memory.tick == 0
