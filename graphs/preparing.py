"""Does beforehand what play would otherwise do on first use."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice

from langchain_core.language_models import BaseChatModel

from tellwright.content.bank import skill_bank
from tellwright.content.chunks import Catalogue
from tellwright.content.errors import TellwrightError
from tellwright.content.schema import Game
from tellwright.content.story import Story
from tellwright.graphs.sampling import rehearsals, set_down
from tellwright.inference.embeddings import default_embeddings
from tellwright.rules.avatar import new_world
from tellwright.stores.index import Index
from tellwright.stores.shelf import shelve

_TURNS_A_LINE = 4  # A model whose lines never pass is not asked for ever.


def prepare_index(game: Game, qdrant: str | None, notify: Callable[[str], None]) -> int:
    """Embeds every chunk, and gives their number."""
    chunks = Catalogue(Story(game)).by_id.values()
    try:
        with closing(Index(default_embeddings(notify), qdrant)) as index:
            index.add({it.id: it.indexed for it in chunks}, {it.id: it.metadata for it in chunks})
    except Exception as error:  # The client raises its own errors, its HTTP library's and OSError.
        raise TellwrightError(f"The index could not be written: {error}") from error
    return len(chunks)


def prepare_lines(game: Game, model: BaseChatModel, lines: int, notify: Callable[[str], None]) -> int:
    """Shelves narration that the gate passed, `lines` of it for each scene, and gives the total."""
    total, story = 0, Story(game, skill_bank())
    for act, title in ((a.title, it.title) for a in game.acts for it in a.scenes if it.narrate):
        view = set_down(story, new_world(story, 0).but(act=act, scene=title))
        turns = islice(rehearsals(view, model, 0, notify), lines * _TURNS_A_LINE)
        passed = (
            call
            for verdicts, steps in turns
            for step in steps
            for call in step.calls
            if step.node in ("narrate", "observe")
            and any(it.text == call.text and not it.faults for it in verdicts)
        )
        kept = list(islice(passed, lines))
        shelve(model, kept)
        total += len(kept)
        notify(f"{title}: {len(kept)} lines")
    return total
