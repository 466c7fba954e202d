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
    """Each word's first token, and a long one with no space, lest it be joined to the word before."""
    found = []
    for word in avoid:
        found.append(tokens(f" {word}")[0])
        found += joined if len(word) > 4 and len(joined := tokens(word)) == 1 else ()
    return found
