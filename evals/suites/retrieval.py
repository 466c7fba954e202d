"""Is the chunk that answers a question among the five nearest?"""

from collections.abc import Sequence
from statistics import fmean

from tellwright.agents.retrieval import NEAREST
from tellwright.content.errors import TellwrightError
from tellwright.evals.suites.cases import GameCase
from tellwright.evals.suites.figures import Figures, Groups, grouped, rate, summary
from tellwright.evals.suites.staging import retriever


class RetrievalCase(GameCase):
    question: str
    answer: str  # A chunk's ID.

    @property
    def stratum(self) -> str:
        return self.game


def evaluate(cases: Sequence[RetrievalCase]) -> Groups:
    """All of a game's chunks are searched. A turn searches only those that the player may know."""
    ranks: dict[str, list[int]] = {}
    for game, asked in grouped(cases, lambda case: case.game).items():
        finder = retriever(asked[0].story)
        chunks = finder.catalogue.by_id
        for case in asked:
            if case.answer not in chunks:
                raise TellwrightError(f'{game} has no chunk "{case.answer}". tellwright chunks lists them.')
            found = [hit.id for hit in finder.search(case.question, chunks.values(), len(chunks))]
            ranks.setdefault(game, []).append(found.index(case.answer) + 1)
    every = [rank for found in ranks.values() for rank in found]
    return {"all": _figures(every), **{f"game:{game}": _figures(found) for game, found in ranks.items()}}


def _figures(ranks: Sequence[int]) -> Figures:
    return {
        f"recall_at_{NEAREST}": rate(rank <= NEAREST for rank in ranks),
        "recall_at_1": rate(rank == 1 for rank in ranks),
        "mean_reciprocal_rank": summary(fmean, (1 / rank for rank in ranks)),
    }
