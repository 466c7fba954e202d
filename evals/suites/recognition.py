"""Does a character know a subject that they have heard before, when it comes in other words?"""

from collections.abc import Sequence

from tellwright.content.loader import DEFAULT_GAME, load_game
from tellwright.content.schema import Thresholds
from tellwright.content.story import Story
from tellwright.evals.suites.cases import Case
from tellwright.evals.suites.figures import Groups, rate, resampled
from tellwright.evals.suites.staging import retriever
from tellwright.rules.talk import subject


class RecognitionCase(Case):
    first: str
    second: str
    same: bool

    @property
    def stratum(self) -> str:
        return str(self.same)


def evaluate(cases: Sequence[RecognitionCase]) -> Groups:
    finder, limit = retriever(Story(load_game(DEFAULT_GAME))), Thresholds().similarity  # Any game would do.
    pairs = [(it.same, bool(finder.recall(subject(it.second), [subject(it.first)], limit))) for it in cases]
    figures = {
        "f1": resampled(_f1, pairs),
        "precision": rate(same for same, said in pairs if said),
        "recall": rate(said for same, said in pairs if same),
    }
    return {"all": figures}


def _f1(pairs: Sequence[tuple[bool, bool]]) -> float:
    return 2 * sum(same and said for same, said in pairs) / max(sum(same + said for same, said in pairs), 1)
