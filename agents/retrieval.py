"""Finds the chunks that bear on a turn, among those that the player may know."""

from collections.abc import Callable, Collection, Iterable, Sequence

from langchain_core.embeddings import Embeddings

from tellwright.content.chunks import Catalogue, Chunk
from tellwright.content.table import Table
from tellwright.rules import talk
from tellwright.rules.knowledge import at_hand, known
from tellwright.rules.view import View
from tellwright.rules.world import Value
from tellwright.stores.index import Index
from tellwright.stores.records import Search

NEAREST = 5


class Hit(Value):
    id: str
    score: float | None = None  # What is at hand is retrieved whether or not it is near.


class Retriever:
    """If the embedder or the `qdrant` server can't be had, it says so once and finds only what is at hand."""

    def __init__(
        self,
        catalogue: Catalogue,
        embeddings: Callable[[], Embeddings] | None,
        notify: Callable[[str], None],
        qdrant: str | None = None,
    ) -> None:
        self._qdrant = qdrant
        self.catalogue = catalogue
        self.searches: list[Search] = []  # Since the node began.
        self._embeddings = embeddings
        self._index: Index | None = None
        self._notify = notify

    def for_turn(self, view: View, query: str, latest: int | None = None) -> tuple[Hit, ...]:
        """The five nearest chunks, best first, and then the rest of the scene and its entities."""
        near = self.nearest(query, known(view, latest), NEAREST)
        related = dict.fromkeys(self.catalogue.of(entity).id for entity in at_hand(view))
        return (*near, *(Hit(id=name) for name in related if name not in {hit.id for hit in near}))

    def nearest(self, query: str, among: Iterable[Table], limit: int) -> list[Hit]:
        return self.search(query, [self.catalogue.of(table) for table in among], limit)

    def search(self, query: str, chunks: Collection[Chunk], limit: int) -> list[Hit]:
        found = self._search(
            query, {c.id: c.indexed for c in chunks}, limit, {c.id: c.metadata for c in chunks}
        )
        return [Hit(id=name, score=score) for name, score in found]

    def recall(self, about: str, heard: Sequence[str], threshold: float) -> str | None:
        """The subject, of those heard before, that this is in other words."""
        among = {f"heard:{old}": talk.in_context(old) for old in heard}
        found = dict(self._search(talk.in_context(about), among, NEAREST, {}))
        scores = {old: found.get(f"heard:{old}", 0.0) for old in heard}
        same = (old for old in heard if talk.same_subject(about, old, scores[old], threshold))
        return max(same, key=scores.__getitem__, default=None)

    def chunk(self, hit: Hit) -> Chunk:
        return self.catalogue.by_id[hit.id]

    def _search(
        self, query: str, among: dict[str, str], limit: int, metadata: dict[str, dict[str, object]]
    ) -> list[tuple[str, float]]:
        found = self._find(query, among, limit, metadata)
        self.searches.append(Search(query=query, found=tuple(found)))
        return found

    def _find(
        self, query: str, among: dict[str, str], limit: int, metadata: dict[str, dict[str, object]]
    ) -> list[tuple[str, float]]:
        if self._embeddings is None:
            return []
        try:
            self._index = self._index or Index(self._embeddings(), self._qdrant)
            return self._index.nearest(query, among, limit, metadata)
        except Exception as error:  # No network, a damaged cache, a full disk: the game goes on.
            self._embeddings = None
            self._notify(f"Search by meaning is off: {error}")
            return []
