"""Works through cases, keeping each result as it comes so that a stopped run can be taken up again."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import Any, Literal, NoReturn

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel, ValidationError

from tellwright.agents.caller import Caller
from tellwright.content.errors import TellwrightError
from tellwright.evals.suites.cases import Row
from tellwright.inference.local import load_model
from tellwright.inference.server import without_password

_QUIET = 5  # Seconds between reports of progress.


class Heading(BaseModel):
    record: Literal["tellwright-eval"]
    suite: str
    model: str
    fingerprint: str | None
    seed: int


class _Kept(BaseModel):
    key: str
    result: dict[str, Any]


@dataclass
class Session:
    suite: str
    source: str | BaseChatModel  # The model, or its name as `play` takes it.
    notify: Callable[[str], None]
    out: Path | None = None
    jobs: int = 1
    seed: int = 0

    @property
    def name(self) -> str:
        return without_password(self.source) if isinstance(self.source, str) else self.source.get_name()

    @cached_property
    def model(self) -> BaseChatModel | None:
        if isinstance(self.source, str):
            return None if self.source == "none" else load_model(self.source, self.notify)
        return self.source

    def caller(self) -> Caller:
        """In play a model that fails gives way to templates. Here that would pass for a result."""
        if self.model is None:
            raise TellwrightError(f"The {self.suite} suite needs a model for this.")
        return Caller(self.model, abort)

    def run(self, tasks: Mapping[str, Callable[[], Row]], shape: type[Row]) -> dict[str, Row]:
        """Each task's result, by its key."""
        done = {key: it for key, it in self._resume(shape).items() if key in tasks}
        if done:
            self.notify(f"{len(done)} of {len(tasks)} are already in {self.out}.")
        pool, told = ThreadPoolExecutor(self.jobs), monotonic()
        try:
            keys = {pool.submit(task): key for key, task in tasks.items() if key not in done}
            for future in as_completed(keys):
                done[keys[future]] = result = future.result()
                self._keep(_Kept(key=keys[future], result=result.model_dump(exclude_defaults=True)))
                if monotonic() - told > _QUIET or len(done) == len(tasks):
                    self.notify(f"{self.suite}: {len(done)} of {len(tasks)}")
                    told = monotonic()
        finally:
            pool.shutdown(cancel_futures=True)
        return {key: done[key] for key in tasks}

    def _resume(self, shape: type[Row]) -> dict[str, Row]:
        mark = getattr(self.model, "fingerprint", None)
        ours = Heading(
            record="tellwright-eval", suite=self.suite, model=self.name, fingerprint=mark, seed=self.seed
        )
        if self.out is None or not (self.out.is_file() and self.out.stat().st_size):
            self._keep(ours)
            return {}
        theirs, results = read_results(self.out, shape)
        if (theirs.suite, theirs.fingerprint or theirs.model, theirs.seed) != (
            (ours.suite, ours.fingerprint or ours.model, ours.seed)
        ):
            raise TellwrightError(f"{self.out} has results of another suite, model or seed. Name a new file.")
        return results

    def _keep(self, row: BaseModel) -> None:
        if self.out is None:
            return
        try:
            with self.out.open("ab") as file:  # The newline goes first, to close off a torn line.
                file.write(b"\n" * bool(file.tell()) + row.model_dump_json().encode())
        except OSError as error:
            raise TellwrightError(f"Cannot write {self.out}: {error.strerror}") from None


def read_results(path: Path, shape: type[Row]) -> tuple[Heading, dict[str, Row]]:
    try:
        first, *lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
        heading, results = Heading.model_validate_json(first), {}
    except OSError as error:
        raise TellwrightError(f"Cannot read {path}: {error.strerror}") from None
    except ValidationError:
        raise TellwrightError(f"{path} is not a file of eval results. It was left as it is.") from None
    for line in lines:
        try:
            kept = _Kept.model_validate_json(line)
        except ValidationError:  # It was torn, and its case is run again.
            continue
        try:
            results[kept.key] = shape.model_validate(kept.result)
        except ValidationError:
            raise TellwrightError(f"{path} has results of another kind, from {heading.suite}.") from None
    return heading, results


def abort(message: str) -> NoReturn:
    """Takes the place of `notify` where play would carry on without a model or an embedder."""
    raise TellwrightError(message.removesuffix(" Going on with templates."))
