"""A run's turns as text: what each node did, and why each line says what it says."""

import json
from collections.abc import Iterable, Iterator
from textwrap import indent, shorten
from typing import Any

from tellwright.stores.records import Call, Played, Step


def summary(turn: Played) -> str:
    seconds = sum(step.seconds for step in turn.steps)
    calls = sum(len(step.calls) for step in turn.steps)
    command = "(the opening)" if turn.command is None else shorten(turn.command, 60)
    return f"{turn.memory.tick:>4}  {command}  ->  {turn.world.scene}  ({seconds:.2f} s, {calls} model calls)"


def detail(turn: Played) -> str:
    nodes = (f"{heading}\n{indent(text, '  ')}".rstrip() for heading, text in steps(turn.steps))
    shown = (f"  [{block.kind}, {block.source}] {block.text}" for block in turn.blocks)
    return "\n\n".join((summary(turn).strip(), *nodes, "\n".join(("shown", *shown))))


def steps(taken: Iterable[Step]) -> Iterator[tuple[str, str]]:
    """A heading for each node, and what it did."""
    state: dict[str, Any] = {}
    for step in taken:
        yield f"{step.node} ({step.seconds * 1000:.0f} ms)", "\n".join(_step(step, state))
        state |= step.update


def _step(step: Step, earlier: dict[str, Any]) -> Iterator[str]:
    for call in step.calls:
        yield from _call(call)
    for key, value in step.update.items():
        match key:
            case "retrieved":
                yield from (f"{hit.get('score', 'here'):>7}  {hit['id']}" for hit in value)
            case "verdicts":
                for verdict in value[len(earlier.get(key, ())) :]:
                    why = f" ({'; '.join(verdict['faults'])})" if verdict["faults"] else ""
                    yield f"{verdict['result']}{why}: {verdict['text']}"
            case "world":
                before = step.update["before"]
                changed = (name for name in {**before, **value} if before.get(name) != value.get(name))
                yield from (
                    f"{name}: {_json(before.get(name))} -> {_json(value.get(name))}" for name in changed
                )
            case "recipes":
                yield from (f"{name}: {_json(part)}" for recipe in value for name, part in recipe.items())
            case "before" | "script" | "drafts" | "lines" | "result":
                pass  # The calls, the verdicts and the blocks shown say the same more plainly.
            case _ if value:
                yield f"{key}: {_json(value)}"


def _call(call: Call) -> Iterator[str]:
    request = call.request
    when = {None: "", "ahead": " while the player read", "ingest": ", prepared by ingest"}[call.prepared]
    yield f"model call ({call.seconds:.2f} s{when}, seed {request.seed}, temperature {request.temperature})"
    for label, text in (*request.messages, ("grammar", request.grammar)):
        yield f"  {label:>9} | " + text.replace("\n", f"\n{'':>11} | ")
    reply = f"error: {call.error}" if call.error else f"yes: {call.yes}" if call.text is None else call.text
    yield f"  {'reply':>9} | {reply}"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
