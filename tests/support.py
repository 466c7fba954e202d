"""What the tests share: a scripted model, and ways to look inside a run."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

from tellwright.stores.runfile import read_run

TESTS = Path(__file__).parent
HOUSE = TESTS / "games" / "house.toml"
COMMAND = str(Path(sys.executable).with_name("tellwright"))

TINY = """
title = "Tiny"
summary = "Small."

[[acts]]
title = "One"
summary = "The only act."
"""


def scene(title, *lines):
    head = f'\n[[acts.scenes]]\ntitle = "{title}"\nsummary = "A place."\nnarrative = "You are in {title}."\n'
    return head + "".join(f"{line}\n" for line in lines)


class Scripted(BaseChatModel):
    """Follows each frame with `tail`, a text or a function of the prompt. Says yes with the odds `yes`."""

    tail: Any = " the cold air on your face."
    yes: Callable[[str], float] = lambda request: 0.5
    prompts: list[str] = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, *, grammar, top_logprobs=0, **_):
        self.prompts.append("\n".join((*(message.text for message in messages), grammar)))
        if top_logprobs:
            yes = self.yes(messages[-1].text)
            odds = {"Yes": yes / 2, " yes": yes / 2, "No": 1 - yes}
            top = [{"token": token, "logprob": math.log(share)} for token, share in odds.items()]
            reply = AIMessage("Yes", response_metadata={"logprobs": {"content": [{"top_logprobs": top}]}})
        else:
            frame = re.match(r'root ::= (?:"([^"]*)")?', grammar)[1] or ""
            frame = re.sub(r"\\U(\w{8})", lambda code: chr(int(code[1], 16)), frame)
            reply = AIMessage(frame + (self.tail(self.prompts[-1]) if callable(self.tail) else self.tail))
        return ChatResult(generations=[ChatGeneration(message=reply)])


def history(run):
    with read_run(run.path) as log:
        return list(log.history())


def last(run):
    return history(run)[-1]


def update(played, node):
    """The last update that a node made in a turn."""
    return played.updates[node]


def calls(played):
    return [call for step in played.steps for call in step.calls]


def request(call):
    """The part of a prompt that is about this turn."""
    return call.request.messages[-1][1]


def cli(*arguments, stdin=b"", **options):
    stdin = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run([COMMAND, *map(str, arguments)], input=stdin, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def objects(text):
    return [json.loads(line) for line in text.splitlines()]
