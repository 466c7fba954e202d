"""MiniLM sentence embeddings, computed once for each text."""

import hashlib
import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from langchain_core.embeddings import Embeddings

from tellwright.inference.downloads import hub_file
from tellwright.inference.files import Progress, cache_folder

if TYPE_CHECKING:
    from fastembed import TextEmbedding

_REPO = "Xenova/all-MiniLM-L6-v2"
_FILES = ("onnx/model.onnx", "config.json", "tokenizer_config.json", "tokenizer.json")


@cache  # fastembed lets a process register a model only once.
def _load(folder: Path) -> "TextEmbedding":
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = f"tellwright/{folder}"
    TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=_REPO), dim=384)
    return TextEmbedding(name, cache_dir=str(cache_folder()), threads=1, specific_model_path=str(folder))


class MiniLM(Embeddings):
    """all-MiniLM-L6-v2 on ONNX Runtime. It is loaded when the first text arrives."""

    def __init__(self, progress: Progress) -> None:
        self._folder = [hub_file(_REPO, name, progress) for name in _FILES][-1].parent

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in _load(self._folder).embed(texts, batch_size=1)]

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class CachedEmbeddings(Embeddings):
    """Keeps another model's vectors in an SQLite file, which any number of processes may share."""

    def __init__(self, model: Embeddings, file: Path) -> None:
        self._model = model
        self._file = file

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        keys = {text: hashlib.sha256(text.encode()).digest() for text in texts}
        with closing(sqlite3.connect(self._file, timeout=60)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            query = "SELECT vector FROM vectors WHERE key = ?"
            found = {text: row[0] for text, key in keys.items() for row in db.execute(query, (key,))}
            if new := [text for text in keys if text not in found]:
                for text, vector in zip(new, self._model.embed_documents(new), strict=True):
                    found[text] = np.asarray(vector, np.float32).tobytes()
                rows = [(keys[text], found[text]) for text in new]
                db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        return [np.frombuffer(found[text], np.float32).tolist() for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


def default_embeddings(progress: Progress) -> Embeddings:
    return CachedEmbeddings(MiniLM(progress), cache_folder() / "all-MiniLM-L6-v2.sqlite")
