"""llama.cpp's server, asked for the same things as the engine in this process."""

import hashlib
import json
import os
import re
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import httpx

from tellwright.inference.chat import MIN_P, TOP_K, Message, Stop, forbidden, parts
from tellwright.inference.errors import Cancelled, ModelError, PromptTooLong

TIMEOUT = 60  # Seconds of silence.


def is_url(reference: str) -> bool:
    return reference.lower().startswith(("http://", "https://"))


def without_password(reference: str) -> str:
    """A model's name as it may be shown, or kept in a run file."""
    return re.sub(r"//[^/]*@", "//", reference) if is_url(reference) else reference


class Server:
    """Prompts are sent as tokens: the server's chat endpoint would obey a control token's name in a text."""

    def __init__(self, url: str) -> None:
        key = os.environ.get("TELLWRIGHT_MODEL_KEY")
        self._name = without_password(url)
        self._client = httpx.Client(
            base_url=url.rstrip("/").removesuffix("/v1"),
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=TIMEOUT,
        )
        weakref.finalize(self, self._client.close)
        self._tokens = lru_cache(1024)(self._tokenize)
        facts = self._json("GET", "/props")
        self.template: str = facts.get("chat_template", "")
        self._bos: str = facts.get("bos_token", "")
        about = [facts["model_path"], self.template, self._json("GET", "/v1/models")["data"][0].get("meta")]
        self.fingerprint = hashlib.sha256(json.dumps(about).encode()).hexdigest()[:24]

    def likeliest(self, messages: Sequence[Message], count: int, stop: Stop) -> list[tuple[str, float]]:
        asked = {"prompt": self._prompt(messages), "n_predict": 1, "n_probs": count, "temperature": 0}
        [first] = self._json("POST", "/completion", asked)["completion_probabilities"]
        return [(it["token"], it["logprob"]) for it in first["top_logprobs"]]

    def write(
        self,
        messages: Sequence[Message],
        gbnf: str,
        seed: int,
        temperature: float,
        limit: int,
        stop: Stop,
        avoid: Sequence[str] = (),
        likely: Sequence[str] = (),  # The server takes no such hints.
    ) -> str:
        denied = forbidden(avoid, lambda text: self._tokens(text, False, False))
        # The server samples what a grammar fixes, too, and the grammar's length is a bound on that.
        asked = {
            "prompt": self._prompt(messages), "grammar": gbnf, "seed": seed, "temperature": temperature,
            "n_predict": limit + min(len(gbnf) // 4, 200), "top_k": TOP_K, "min_p": MIN_P, "stream": True,
            "logit_bias": [[token, False] for token in denied],
        }  # fmt: skip
        reply = ""
        with self._response("POST", "/completion", asked) as response:
            for line in response.iter_lines():
                if stop():
                    raise Cancelled
                if line.startswith("data: "):
                    event = json.loads(line.removeprefix("data: "))
                    if "error" in event:
                        raise self._refusal(event)
                    piece: str = event["content"]
                    reply += piece
                    if event["stop"]:
                        return reply
        raise ModelError(f"{self._name} stopped in the middle of a reply")

    def _prompt(self, messages: Sequence[Message]) -> list[int]:
        found = parts(messages, self._render)
        bos = [] if found[0][0].startswith(self._bos or "\0") else self._tokens("", False, True)
        return [*bos, *(token for text, special in found for token in self._tokens(text, special, False))]

    def _render(self, messages: list[Message]) -> str:
        chat = [{"role": role, "content": text} for role, text in messages]
        asked = {"messages": chat, "chat_template_kwargs": {"enable_thinking": False}}
        return str(self._json("POST", "/apply-template", asked)["prompt"])

    def _tokenize(self, text: str, special: bool, first: bool) -> list[int]:
        asked = {"content": text, "parse_special": special, "add_special": first}
        return list(self._json("POST", "/tokenize", asked)["tokens"])

    def _json(self, method: str, path: str, body: object = None) -> Any:
        with self._response(method, path, body) as response:
            return json.loads(response.read())

    @contextmanager
    def _response(self, method: str, path: str, body: object) -> Iterator[httpx.Response]:
        try:
            with self._client.stream(method, path, json=body) as response:
                if not response.is_success:
                    raise self._refusal(json.loads(response.read()))
                yield response
        except httpx.TimeoutException:
            raise ModelError(f"{self._name} said nothing for {TIMEOUT} seconds") from None
        except httpx.HTTPError as error:
            raise ModelError(f"no answer from {self._name}: {error}") from None
        except (ValueError, LookupError, TypeError):
            raise ModelError(f"{self._name} does not answer as llama.cpp's server does") from None

    def _refusal(self, body: Any) -> ModelError:
        error = body["error"]
        kind = PromptTooLong if error["type"] == "exceed_context_size_error" else ModelError
        return kind(f"{self._name} refused: {error['message']}")
