"""Lines that `ingest` wrote beforehand, kept by model, prompt and grammar. Deleting them loses only time."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from tellwright.content.errors import TellwrightError
from tellwright.stores.records import Call, Request
from tellwright.stores.runfile import runs_folder


def shelf_file() -> Path:
    return runs_folder().with_name("prepared.sqlite")


def shelve(model: object, calls: Iterable[Call]) -> None:
    rows = [(_key(model, call.request), call.text) for call in calls]
    try:
        shelf_file().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(shelf_file(), timeout=60)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS lines (key BLOB, text TEXT, PRIMARY KEY (key, text))")
            db.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?)", rows)
    except (OSError, sqlite3.Error) as error:
        raise TellwrightError(f"Cannot write {shelf_file()}: {error}") from None


def shelved(model: object, request: Request) -> Call | None:
    """One of the variations that answer the request, picked by its seed."""
    if not shelf_file().exists():
        return None
    try:
        with closing(sqlite3.connect(shelf_file())) as db:
            query = "SELECT text FROM lines WHERE key = ? ORDER BY text"
            found = db.execute(query, (_key(model, request),)).fetchall()
    except sqlite3.Error:
        return None
    if not found:
        return None
    return Call(request=request, text=found[request.seed % len(found)][0], prepared="ingest", seconds=0)


def _key(model: object, request: Request) -> bytes:
    parts = [getattr(model, "fingerprint", None), request.messages, request.grammar, request.temperature]
    return hashlib.sha256(json.dumps(parts).encode()).digest()
