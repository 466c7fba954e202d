"""Opens run files, and appends to them so that no finished turn is lost."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from shutil import copyfileobj

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from tellwright.content.story import slug
from tellwright.stores.records import Header, Record, Undo
from tellwright.stores.runlog import RunError, RunLog


def runs_folder() -> Path:
    return Path(os.environ.get("TELLWRIGHT_DATA_DIR") or user_data_path("tellwright")) / "runs"


def new_run_path(title: str) -> Path:
    return runs_folder() / f"{slug(title)[:40]}-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(2)}.jsonl"


def saved_runs() -> list[Path]:
    """The runs in the data folder, the latest first. A run that was refused leaves an empty file."""
    begun = (path for path in runs_folder().glob("*.jsonl") if path.lstat().st_size)
    return sorted(begun, key=lambda path: path.lstat().st_mtime_ns, reverse=True)


@contextmanager
def read_run(path: Path) -> Iterator[RunLog]:
    """A run as it stands, even while it is being played."""
    with ExitStack() as stack:
        try:
            log = RunLog(path, stack.enter_context(path.open("rb", buffering=0)))
        except OSError as error:
            raise RunError(f"Cannot read {path}: {error.strerror}") from None
        yield log


def fork_run(path: Path, target: Path, tick: int) -> None:
    """Copy a run to a new file, undone as far as one of its turns."""
    with read_run(path) as log:
        turn = log.turn_at(tick)
        try:
            with path.open("rb") as old, target.open("xb") as new:
                copyfileobj(old, new)
                new.truncate(log.size)
        except OSError as error:
            raise RunError(f"Cannot write {target}: {error.strerror}") from None
    with closing(RunFile(target)) as fork:
        fork.append(Undo(record="undo", to=turn.id))
        if turn.id < log.first_of_game:  # The game as it is now may lack that turn's scene.
            fork.append(log.setup_at(turn.id))


class RunFile:
    """The one writer of a run."""

    def __init__(self, path: Path) -> None:
        with ExitStack() as stack:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._file = stack.enter_context(path.open("ab+", buffering=0))
                lock = path.resolve().with_name(f".{path.resolve().name}.lock")
                stack.enter_context(FileLock(lock, blocking=False, thread_local=False))
                self.log = RunLog(path, self._file)
            except Timeout:
                raise RunError(f"{path} is being played by another process.") from None
            except OSError as error:
                raise RunError(f"Cannot open {path}: {error.strerror}") from None
            self._stack = stack.pop_all()

    def append(self, record: Header | Record) -> None:
        """When this returns, the record is on the disk. If it raises, the run is as it was."""
        log, file = self.log, self._file
        line = record.model_dump_json(exclude_defaults=True, exclude_computed_fields=True).encode() + b"\n"
        try:
            file.truncate(log.size)  # Drops a torn line.
            file.seek(max(log.size - 1, 0))
            gap = b"\n" if file.read(1) not in (b"", b"\n") else b""
            rest = memoryview(gap + line)
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                file.truncate(log.size)
            raise RunError(
                f"Cannot save to {log.path}: {error.strerror}. Every earlier turn is safe."
            ) from None
        log.size, log.torn = log.size + len(gap), False
        log.note(record, len(line))

    def close(self) -> None:
        self._stack.close()
