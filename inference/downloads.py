"""Fetches files from the Hugging Face hub, and tells of its progress in words, never with a bar."""

import re
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, Self

from tellwright.inference.errors import ModelError

_PAUSE = 2.0  # Seconds between reports, since a plain console prints each on its own line.


def headway(message: str) -> tuple[str, int] | None:
    """The task and its percentage, if the message is a report of progress."""
    found = re.fullmatch(r"((?:Downloading|Converting) .+): (\d+)%", message)
    return (found[1], int(found[2])) if found else None


def hub_file(repo: str, name: str, progress: Callable[[str], None]) -> Path:
    """A file of a Hugging Face repository. The network is touched only if it isn't here yet."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repo, name)
    if isinstance(cached, str):
        return Path(cached)
    task = f"Downloading {name} from {repo}"
    progress(f"{task}: 0%")
    try:
        found = hf_hub_download(repo, name, tqdm_class=_meter(task, progress))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and OSError.
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name} could not be downloaded from {repo}: {reason}") from error
    progress(f"{task}: 100%")
    return Path(found)


def _meter(task: str, progress: Callable[[str], None]) -> Any:
    class Meter:
        """What the hub's client uses of a progress bar. Bytes may be received before they are written."""

        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.total, self.n, self._received = total, initial, initial
            self._told, self._told_at = 0, -_PAUSE

        def __enter__(self) -> Self:
            return self

        def update(self, count: int) -> None:
            self.n += count
            self._report()

        def update_transfer(self, count: int) -> None:
            self._received += count
            self._report()

        def _report(self) -> None:
            percent = 100 * max(self.n, self._received) // self.total if self.total else 0
            if self._told < percent < 100 and monotonic() - self._told_at >= _PAUSE:
                self._told, self._told_at = percent, monotonic()
                progress(f"{task}: {percent}%")

        def _ignore(self, *_: object, **__: object) -> None:
            pass

        __exit__ = close = refresh = set_postfix_str = set_transfer_postfix_str = _ignore

    return Meter
