"""Finds a model's files, and fetches them the first time."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from tellwright.inference.downloads import hub_file
from tellwright.inference.errors import ModelError

BASE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_MODEL = "tellwright-360m"  # The base model with the adapter merged into it.
ADAPTER = Path(__file__).parent / "data" / "adapter.safetensors"

Progress = Callable[[str], None]

_HUB_REFERENCE = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:[/:](?P<file>.+\.gguf))?")


def cache_folder() -> Path:
    """Where converted models, vectors and calibration are kept."""
    folder = Path(os.environ.get("TELLWRIGHT_CACHE_DIR") or user_cache_path("tellwright"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def gguf_file(reference: str, progress: Progress) -> Path:
    """The GGUF file for a path, `owner/repo/file.gguf`, or the `owner/repo` of a model that we convert."""
    if reference == DEFAULT_MODEL:
        return _converted(BASE_MODEL, progress, ADAPTER)
    path = Path(reference).expanduser()
    if path.is_file():
        return path
    hub = _HUB_REFERENCE.fullmatch(reference)
    if hub is None or hub["repo"].endswith(".gguf"):
        raise ModelError(f"there is no file {reference}; a hub model is named owner/repo[/file.gguf]")
    if hub["file"]:
        return hub_file(hub["repo"], hub["file"], progress)
    return _converted(hub["repo"], progress)


def write_gguf(repo: str, adapter: Path | None, target: Path, progress: Progress) -> None:
    """The file takes its name only when it is whole, so an interruption leaves nothing to trip over."""
    from tellwright.inference.convert import convert

    partial = target.with_suffix(".partial")
    convert(repo, lambda name: hub_file(repo, name, progress), partial, progress, adapter)
    with partial.open("rb+") as written:
        os.fsync(written.fileno())
    partial.replace(target)


def _converted(repo: str, progress: Progress, adapter: Path | None = None) -> Path:
    taught = f".{hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]}" if adapter else ""
    target = cache_folder() / f"{repo.replace('/', '--')}{taught}.Q8_0.gguf"
    if not target.exists():
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                write_gguf(repo, adapter, target, progress)
    return target
