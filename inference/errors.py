"""The ways in which a model can let us down."""

from tellwright.content.errors import TellwrightError


class ModelError(TellwrightError):
    """A model could not be fetched, loaded or run."""


class PromptTooLong(ModelError):
    """This prompt does not fit the context. The model itself is sound."""


class Cancelled(Exception):
    """The caller asked for the work to stop."""
