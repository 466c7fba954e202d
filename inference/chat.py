"""What the engines share: how they sample, and a prompt whose text can never become a control token."""

import re
from collections.abc import Callable, Iterable, Sequence

Message = tuple[str, str]  # role, text
Stop = Callable[[], bool]  # Whether to abandon the call.

TOP_K, MIN_P = 40, 0.08  # How every engine samples.

# A comment in the chat template of a model that was taught the engine's jobs. A server reports it too.
TAUGHT = "{# taught by tellwright, in plain text #}"


def parts(messages: Sequence[Message], render: Callable[[list[Message]], str]) -> list[tuple[str, bool]]:
    """The prompt in pieces, each with whether it is the template's own. That sees only numbered markers.

    Messages with no user among them are plain text for the model to go on with, and take no template.
    """
    if all(role != "user" for role, _ in messages):
        return [(text, False) for _, text in messages]
    marked = [(role, f"\ue000{index}\ue000") for index, (role, _) in enumerate(messages)]
    pieces = enumerate(re.split("\ue000([0-9]+)\ue000", render(marked)))
    return [(messages[int(piece)][1], False) if at % 2 else (piece, True) for at, piece in pieces]


def forbidden(avoid: Iterable[str], tokens: Callable[[str], list[int]]) -> list[int]:
    """Each word's first token, with a space before it and, where it could come with none, without.

    A capital may begin the reply, and a long word may be joined to the one before.
    """
    found = []
    for word in avoid:
        spaced, bare = tokens(f" {word}"), tokens(word)
        found += spaced[:1] + bare[:1] if word.istitle() or (len(word) > 4 and len(bare) == 1) else spaced[:1]
    return found
