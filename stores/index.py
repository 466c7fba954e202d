"""Semantic search in Qdrant."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from langchain_core.embeddings import Embeddings
from qdrant_client import QdrantClient, models

_COLLECTION = "tellwright"
_TIMEOUT = 10  # Seconds.
_UPLOAD = 256  # Points a request.


class Index:
    """A collection in memory, so that any number of processes can use one game, or in the server at `url`.

    A text is added when it is first searched among, from vectors that the embedder has cached. A point's ID
    comes from all that it holds, so games and their edits share a server without meeting.
    """

    def __init__(self, embeddings: Embeddings, url: str | None = None) -> None:
        self._embeddings = embeddings
        self._client = (
            QdrantClient(url=url, timeout=_TIMEOUT, check_compatibility=False)
            if url
            else QdrantClient(":memory:")
        )
        self._points: dict[str, str] = {}

    def nearest(
        self, query: str, among: Mapping[str, str], limit: int, metadata: Mapping[str, Any] | None = None
    ) -> list[tuple[str, float]]:
        """The IDs and cosine scores of the texts nearest to the query. `among` and `metadata` are by ID."""
        if not among:
            return []
        self.add(among, metadata or {})
        only = models.Filter(must=models.HasIdCondition(has_id=[self._points[name] for name in among]))
        vector = self._embeddings.embed_query(query)
        found = self._client.query_points(
            _COLLECTION, vector, query_filter=only, limit=limit, with_payload=["id"]
        )
        return [((point.payload or {})["id"], round(point.score, 4)) for point in found.points]

    def add(self, texts: Mapping[str, str], metadata: Mapping[str, Any]) -> None:
        new = [name for name in texts if name not in self._points]
        for names in (new[at : at + _UPLOAD] for at in range(0, len(new), _UPLOAD)):
            vectors = self._embeddings.embed_documents([texts[name] for name in names])
            if not self._points and not self._client.collection_exists(_COLLECTION):
                shape = models.VectorParams(size=len(vectors[0]), distance=models.Distance.COSINE)
                self._client.create_collection(_COLLECTION, shape)
            payloads = [{"id": it, "text": texts[it], "metadata": metadata.get(it, {})} for it in names]
            ids = [str(uuid5(NAMESPACE_URL, json.dumps(payload))) for payload in payloads]
            self._client.upsert(_COLLECTION, models.Batch(ids=[*ids], vectors=vectors, payloads=payloads))
            self._points.update(zip(names, ids, strict=True))

    def close(self) -> None:
        self._client.close()
