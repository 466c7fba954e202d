"""The one way to the model. Every call is recorded, and a model that fails is not asked again."""

import math
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event
from time import perf_counter
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, convert_to_messages

from tellwright.agents.logs import log
from tellwright.agents.prompts import style_of
from tellwright.inference.chat import Message
from tellwright.inference.errors import Cancelled, PromptTooLong
from tellwright.stores.records import Call, Request, Style

TOO_LONG = "the prompt is too long"

_YES_OR_NO = 'root ::= "Yes" | "No"'


class Caller:
    def __init__(self, model: BaseChatModel | None, notify: Callable[[str], None]) -> None:
        self.notify = notify
        self.cancel = Event()
        self.threshold: float | None = None  # The critic's, once it is known for this model.
        self.calls: list[Call] = []  # Since the node began.
        self.coming: Future[BaseChatModel | None] | None = None  # A model to wait for, when one is needed.
        self.prepared: Callable[[Request], Call | None] = lambda _: None  # Replies that are already written.
        self.failed = False
        self.style_used = style_of(model)
        self._model = model

    @property
    def model(self) -> BaseChatModel | None:
        while self.coming:
            if self.cancel.is_set():
                raise Cancelled
            if wait([self.coming], 0.05).done:
                self._model, self.coming = self.coming.result(), None
                self.style_used = style_of(self._model)
        return None if self.failed else self._model

    @property
    def style(self) -> Style:
        """How prompts are to be laid out. It is known only when the model is."""
        _ = self.model
        return self.style_used

    def write(self, *requests: Request, **hints: object) -> str | None:
        """The reply to the first request that fits the context. The others are shorter forms of it.

        `hints` only make it faster, so they are not recorded.
        """
        for request in dict.fromkeys(requests):
            call = self._call(request, lambda reply: {"text": reply.text.strip()}, **hints)
            if call is None or call.error != TOO_LONG:
                return call.text if call else None
        return None

    def ask(self, messages: tuple[Message, ...]) -> float | None:
        """The share of "yes" in the model's one-token answer, if it can give one."""
        if self.style == "worded":
            return None
        call = self._call(Request(messages=messages, grammar=_YES_OR_NO), _share_of_yes, top_logprobs=20)
        return call.yes if call else None

    def _call(
        self, request: Request, read: Callable[[BaseMessage], dict[str, Any]], **more: object
    ) -> Call | None:
        if (model := self.model) is None:
            return None
        self.calls.append(self.prepared(request) or self._invoke(model, request, read, more))
        return self.calls[-1]

    def _invoke(
        self,
        model: BaseChatModel,
        request: Request,
        read: Callable[[BaseMessage], dict[str, Any]],
        more: dict[str, object],
    ) -> Call:
        start = perf_counter()
        options: dict[str, Any] = {}
        if self.style != "worded":
            options = {
                **request.model_dump(exclude={"messages"} if request.avoid else {"messages", "avoid"}),
                **more,
                "cancelled": self.cancel.is_set,
            }
        try:
            outcome = read(model.invoke(convert_to_messages(request.messages), **options))
        except Cancelled:
            raise
        except PromptTooLong:
            outcome = {"error": TOO_LONG}
        except Exception as error:  # Whatever a model raises, the game goes on.
            log.debug("model failed", exc_info=True)
            outcome = {"error": f"{type(error).__name__}: {error}"}
            self.failed = True
            self.notify(f"The model failed ({error}). Going on with templates.")
        return Call(request=request, seconds=round(perf_counter() - start, 3), **outcome)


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
