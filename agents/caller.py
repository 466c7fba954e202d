"""The one way to the model. Every call is recorded, and a model that fails is not asked again."""

import math
from collections.abc import Callable, Iterable
from threading import Event
from time import perf_counter
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, convert_to_messages

from tellwright.agents.logs import log
from tellwright.inference.errors import Cancelled, PromptTooLong
from tellwright.stores.records import Call, Request

Message = tuple[str, str]

TOO_LONG = "the prompt is too long"

_YES_OR_NO = 'root ::= "Yes" | "No"'


def conversation(system: str, examples: Iterable[Iterable[str]], request: str) -> tuple[Message, ...]:
    """A few-shot prompt. Each example is a request and its reply."""
    shown = (message for pair in examples for message in zip(("user", "assistant"), pair, strict=True))
    return (("system", system), *shown, ("user", request))


class Caller:
    def __init__(self, model: BaseChatModel | None, notify: Callable[[str], None]) -> None:
        self.model = model
        self.notify = notify
        self.cancel = Event()
        self.threshold: float | None = None  # The critic's, once it is known for this model.
        self.calls: list[Call] = []  # Since the node began.

    def write(self, *requests: Request) -> str | None:
        """The reply to the first request that fits the context. The others are shorter forms of it."""
        for request in dict.fromkeys(requests):
            call = self._call(request, lambda reply: {"text": reply.text})
            if call is None or call.error != TOO_LONG:
                return call.text if call else None
        return None

    def ask(self, messages: tuple[Message, ...]) -> float | None:
        """The share of "yes" in the model's one-token answer."""
        call = self._call(Request(messages=messages, grammar=_YES_OR_NO), _share_of_yes, top_logprobs=20)
        return call.yes if call else None

    def _call(
        self, request: Request, read: Callable[[BaseMessage], dict[str, Any]], **more: int
    ) -> Call | None:
        if self.model is None:
            return None
        start = perf_counter()
        options: dict[str, Any] = request.model_dump(exclude={"messages"}) | more
        try:
            messages = convert_to_messages(request.messages)
            outcome = read(self.model.invoke(messages, cancelled=self.cancel.is_set, **options))
        except Cancelled:
            raise
        except PromptTooLong:
            outcome = {"error": TOO_LONG}
        except Exception as error:  # Whatever a model raises, the game goes on.
            log.debug("model failed", exc_info=True)
            outcome = {"error": f"{type(error).__name__}: {error}"}
            self.model = None
            self.notify(f"The model failed ({error}). Going on with templates.")
        self.calls.append(Call(request=request, seconds=round(perf_counter() - start, 3), **outcome))
        return self.calls[-1]


def _share_of_yes(reply: BaseMessage) -> dict[str, Any]:
    """ "yes", " Yes" and the rest are different tokens, so their probabilities are summed."""
    mass = {"yes": 0.0, "no": 0.0}
    for token in (reply.response_metadata.get("logprobs") or {"content": [{}]})["content"][0].get(
        "top_logprobs", ()
    ):
        if (word := token["token"].strip().lower()) in mass:
            mass[word] += math.exp(token["logprob"])
    total = sum(mass.values())
    return (
        {"yes": round(mass["yes"] / total, 6)} if total else {"error": "the model gave no odds for yes or no"}
    )
