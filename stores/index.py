"""Semantic search in Qdrant."""

from collections.abc import Mapping
from typing import Any

from langchain_core.embeddings import Embeddings
from qdrant_client import QdrantClient, models

_COLLECTION = "chunks"


class Index:
    """An in-memory collection, so that any number of processes can use one game.

    A text is added when it is first searched among, from vectors that the embedder has cached.
    """

    def __init__(self, embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self._client = QdrantClient(":memory:")
        self._points: dict[str, int] = {}

    def nearest(
        self, query: str, among: Mapping[str, str], limit: int, metadata: Mapping[str, Any] | None = None
    ) -> list[tuple[str, float]]:
        """The IDs and cosine scores of the texts nearest to the query. `among` and `metadata` are by ID."""
        if not among:
            return []
        self._add({name: text for name, text in among.items() if name not in self._points}, metadata or {})
        only = models.Filter(must=models.HasIdCondition(has_id=[self._points[name] for name in among]))
        vector = self._embeddings.embed_query(query)
        found = self._client.query_points(
            _COLLECTION, vector, query_filter=only, limit=limit, with_payload=["id"]
        )
        return [((point.payload or {})["id"], round(point.score, 4)) for point in found.points]

    def close(self) -> None:
        self._client.close()

    def _add(self, texts: Mapping[str, str], metadata: Mapping[str, Any]) -> None:
        if not texts:
            return
        vectors = self._embeddings.embed_documents([*texts.values()])
        if not self._points:
            shape = models.VectorParams(size=len(vectors[0]), distance=models.Distance.COSINE)
            self._client.create_collection(_COLLECTION, shape)
        points = []
        for (name, text), vector in zip(texts.items(), vectors, strict=True):
            self._points[name] = len(self._points)
            payload = {"id": name, "content": text, "metadata": metadata.get(name, {})}
            points.append(models.PointStruct(id=self._points[name], vector=vector, payload=payload))
        self._client.upsert(_COLLECTION, points)
