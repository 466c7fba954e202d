"""The root of every error that is the input's fault and not the program's."""


class TellwrightError(Exception):
    """A problem that the user can mend. Its message is written for them."""
