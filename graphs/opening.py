"""Starts a run in its file, or takes one up again with the game, model and settings of today."""

import secrets
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from tellwright.content.bank import skill_bank
from tellwright.content.errors import TellwrightError
from tellwright.content.loader import DEFAULT_GAME, load_game, stored_game
from tellwright.content.schema import Game, Skill
from tellwright.content.story import Story
from tellwright.content.walk import references, tables
from tellwright.graphs.starting import first_world
from tellwright.rules.avatar import new_world
from tellwright.rules.fit import missing
from tellwright.stores.records import VERSION, Header, Settings, Setup
from tellwright.stores.runfile import RunFile
from tellwright.stores.runlog import RunError, RunLog


def open_run(
    file: RunFile,
    game: Game | None,
    seed: int | None,
    model: str | None,
    changes: dict[str, Any],
    notify: Callable[[str], None],
) -> tuple[Story, int, Settings]:
    """The story, seed and settings to play with. `changes` are the settings that were asked for."""
    log = file.log
    if log.header is None or log.setup is None:
        story = Story(game or load_game(DEFAULT_GAME), skill_bank())
        seed, settings = secrets.randbelow(2**32) if seed is None else seed, _settings(changes)
        first_world(story, seed, settings.scene)  # A scene that isn't there is refused before any is written.
        file.append(
            Header(
                record="tellwright-run", version=VERSION, seed=seed, game=_dump(story.game),
                skills=_skills_used(story, seed), model=model, settings=settings,
            )
        )  # fmt: skip
        return story, seed, settings

    if changes.get("scene", log.setup.settings.scene) != log.setup.settings.scene:
        raise RunError(f"{log.path} has already begun. Only a new run can start in another scene.")
    if seed not in (None, log.header.seed):
        notify(f"This run keeps its own seed, {log.header.seed}.")
    seed, settings = log.header.seed, _settings(log.setup.settings.model_dump() | changes)
    story = story_of(log, log.setup, game)
    if log.head is not None and (lost := missing(story, log.turn(log.head).world)):
        raise RunError(
            f'{log.path} is a run of "{log.title}" that needs {lost}, which this '
            "game does not have. The save is untouched: name no game, and it resumes with its own."
        )
    if log.torn:
        notify(f"The last line of {log.path} was never finished. Going on from the turn before it.")
    edited = game is not None and _dump(game) != log.setup.game
    if edited or (model, settings) != (log.setup.model, log.setup.settings):
        stored = _dump(story.game) if edited else None
        file.append(
            Setup(
                record="setup", game=stored, skills=_skills_used(story, seed), model=model, settings=settings
            )
        )
    return story, seed, settings


def story_of(log: RunLog, setup: Setup, game: Game | None) -> Story:
    """The game that the run holds, unless another is given, with the skills that it was played with."""
    try:
        bank = [*skill_bank(), *map(Skill.model_validate, setup.skills)]
    except ValidationError:
        raise RunError(f"{log.path} has a damaged skill. The file was left as it is.") from None
    return Story(game or stored_game(setup.game or {}, log.path), bank)


def _settings(asked: dict[str, Any]) -> Settings:
    try:
        return Settings(**asked)
    except ValidationError as error:
        fault = error.errors()[0]
        raise TellwrightError(f"{fault['loc'][0]}: {fault['msg']}") from None


def _dump(table: Game | Skill) -> dict[str, Any]:
    return table.model_dump(mode="json", exclude_defaults=True)


def _skills_used(story: Story, seed: int) -> tuple[dict[str, Any], ...]:
    """The bank's skills that this run can meet, so that a later change to the bank leaves it alone."""
    named = {
        name
        for table in tables(story.game)
        for _, kind, name in references(table)
        if kind in ("skill", "stat")
    }
    used = (named | {*new_world(story, seed).skills}) - {skill.title for skill in story.game.skills}
    return tuple(_dump(skill) for title, skill in story.skills.items() if title in used)
