"""The two line-by-line front ends: plain text for people, and JSON for programs."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress

from tellwright.console.plain import render
from tellwright.console.terminal import harmless
from tellwright.console.trace import steps
from tellwright.graphs.playthrough import Playthrough
from tellwright.graphs.results import Paused, Turn
from tellwright.rules.blocks import templated
from tellwright.rules.commands import MAX_LENGTH, tidy
from tellwright.rules.words import words

_WIDTH = 100
_QUIT = (("quit",), ("q",), ("exit",))


def play_plain(run: Playthrough, *, stepping: bool = False) -> None:
    live = sys.stdin.isatty()
    turn = run.begin()
    if turn.turn:
        print(
            harmless(f"Resuming at turn {turn.turn}, in {turn.scene}. Type look to look around."), end="\n\n"
        )
    print(render(turn, _width()), end="\n\n")
    print("Type a number or a command. help lists them.", end="\n\n", flush=True)
    lines = _typed() if live else _piped()
    for line in lines:
        if not live:
            print(harmless(f"> {tidy(line)}"))
        if words(tidy(line)) in _QUIT:
            return
        try:
            earlier, turn = turn, _stepped(run, line, lines) if stepping else run.send(line)
        except KeyboardInterrupt:
            if not live:
                raise
            print("\nCancelled.", end="\n\n")
            continue
        moved = turn.turn != earlier.turn or earlier.asks or turn.blocks[0].kind not in ("info", "refusal")
        print(f"\n{render(turn, _width(), menu=bool(moved))}", end="\n\n", flush=True)


def play_json(run: Playthrough) -> None:
    turn = run.begin()
    print(turn.model_dump_json(ensure_ascii=True), flush=True)
    for line in _piped():
        if words(tidy(line)) in _QUIT:
            farewell = {
                "status": "ok",
                "blocks": (templated("info", "Goodbye."),),
                "check": None,
                "recognition": (),
            }
            print(turn.but(**farewell, asks=None, choices=()).model_dump_json(ensure_ascii=True), flush=True)
            return
        turn = run.send(line)
        print(turn.model_dump_json(ensure_ascii=True), flush=True)


def _stepped(run: Playthrough, command: str, lines: Iterator[str]) -> Turn:
    """Pauses after each node, and shows whichever field of the state is asked for."""
    taken, pausing = [], True
    for event in run.stream(command, pausing=True):
        if isinstance(event, Paused) and pausing:
            taken.append(event.step)
            *_, (heading, text) = steps(taken)
            print(harmless(f"{heading}\n{text}"))
            print(
                "Paused. Enter goes on, c finishes the turn, and state or a field's name shows it.",
                flush=True,
            )
            while (asked := tidy(next(lines, "c"))) not in ("", "c"):
                shown = event.state.get(asked, event.state if asked == "state" else [*event.state])
                print(harmless(json.dumps(shown, indent=2, ensure_ascii=False)), flush=True)
            pausing = not asked
    assert isinstance(event, Turn)
    return event


def _width() -> int | None:
    return min(shutil.get_terminal_size().columns - 1, _WIDTH) if sys.stdout.isatty() else None


def _piped() -> Iterator[str]:
    """Each line of standard input. Of an overlong one, only enough is kept to refuse it."""
    while line := sys.stdin.readline(100 * MAX_LENGTH):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(2**16)
        yield line


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives input() a history and line editing.
    while True:
        try:
            yield input("> ")
        except (EOFError, KeyboardInterrupt):
            print()
            return
