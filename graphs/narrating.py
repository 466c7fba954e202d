"""The model that a run is narrated by, loaded while the opening is read."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Literal

from langchain_core.language_models import BaseChatModel

from tellwright.agents.caller import Caller
from tellwright.inference.errors import ModelError
from tellwright.inference.local import load_model
from tellwright.stores.records import Call, Request
from tellwright.stores.shelf import shelved

Status = Literal["loading", "ready", "none"]

_GRACE = 3  # Seconds: enough for a file to load. A download is left to be taken up again.


class Narration:
    def __init__(self, model: BaseChatModel | str | None, notify: Callable[[str], None]) -> None:
        self.ahead: dict[Request, Call] = {}  # Replies written while the player read.
        self._model: Future[BaseChatModel | None] = Future()
        if isinstance(model, str):
            Thread(target=self._load, args=(model, notify), daemon=True).start()
        else:
            self._model.set_result(model)

    @property
    def status(self) -> Status:
        return "loading" if not self._model.done() else "ready" if self._model.result() else "none"

    def caller(self, notify: Callable[[str], None], *, waits: bool = True) -> Caller:
        """For one turn. Unless it `waits`, a turn that begins before the model is here goes without."""
        caller = Caller(None, notify)
        if waits or self._model.done():
            caller.coming = self._model
            caller.prepared = lambda request: self.ahead.get(request) or shelved(caller.model, request)
        return caller

    def give_up(self) -> None:
        self._model = Future()
        self._model.set_result(None)

    def close(self) -> None:
        wait([self._model], _GRACE)
        self.give_up()

    def _load(self, name: str, notify: Callable[[str], None]) -> None:
        coming, model = self._model, None
        try:
            model = load_model(name, notify)
        except ModelError as error:
            notify(f"The model can't be used: {error}. Going on with templates.")
        finally:
            coming.set_result(model)
