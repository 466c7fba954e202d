"""The two line-by-line front ends: plain text for people, and JSON for programs."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from threading import Timer

from tellwright.console.plain import means_quit, menu, paragraph
from tellwright.console.terminal import harmless
from tellwright.console.trace import steps
from tellwright.graphs.playthrough import Event, Playthrough
from tellwright.graphs.results import BlockShown, Paused, Turn
from tellwright.rules.blocks import templated
from tellwright.rules.commands import MAX_LENGTH, tidy

_WIDTH = 100
_IDLE = 0.05  # Seconds without input, after which somebody is taken to be reading.


def play_plain(run: Playthrough, *, stepping: bool = False) -> None:
    live = sys.stdin.isatty()
    if (saved := run.record) and saved.memory.tick:
        where = f"turn {saved.memory.tick}, in {saved.world.scene}"
        _say(harmless(f"Resuming at {where}. Type look to look around."))
    turn = _told(run.stream(None))
    _say(menu(turn, _width()))
    _say("Type a number or a command. help lists them.")
    lines = _typed() if live else _piped()
    for line in lines if stepping else _working_ahead(run, lines):
        if not live:
            print(harmless(f"> {tidy(line)}"))
        if means_quit(line):
            return
        print()
        try:
            earlier, turn = turn, _told([_stepped(run, line, lines)] if stepping else run.stream(line))
        except KeyboardInterrupt:
            if not live:
                raise
            _say("\nCancelled.")
            continue
        moved = turn.turn != earlier.turn or not any(it.kind in ("info", "refusal") for it in turn.blocks[:1])
        if moved or earlier.asks or turn.asks:
            _say(menu(turn, _width()))


def play_json(run: Playthrough) -> None:
    turn = run.begin()
    print(turn.model_dump_json(ensure_ascii=True), flush=True)
    for line in _working_ahead(run, _piped()):
        if means_quit(line):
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


def _told(events: Iterable[Event]) -> Turn:
    """Prints each block as it settles, and then those that only the turn has."""
    shown = 0
    for event in events:
        if isinstance(event, BlockShown):
            _say(paragraph(event.block, _width()))
            shown += 1
    assert isinstance(event, Turn)
    for block in event.blocks[shown:]:
        _say(paragraph(block, _width()))
    return event


def _say(text: str) -> None:
    if text:
        print(text, end="\n\n", flush=True)


def _working_ahead(run: Playthrough, lines: Iterator[str]) -> Iterator[str]:
    """The lines. While one is awaited, the run works ahead; one that is already there starts no such work."""
    while True:
        idle = Timer(_IDLE, run.work_ahead)
        idle.start()
        try:
            line = next(lines, None)
        finally:
            idle.cancel()
            idle.join()
        if line is None:
            return
        yield line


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
