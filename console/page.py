"""A run as one HTML page that needs nothing else."""

import json
from importlib.resources import files
from typing import Any

from tellwright.console.trace import steps
from tellwright.graphs.turn import NODES, compiled
from tellwright.stores.records import Played


def page(title: str, turns: list[Played]) -> str:
    nodes = [node.__name__ for node in NODES]
    edges = [edge[:2] for edge in compiled().get_graph().edges if {edge.source, edge.target} <= {*nodes}]
    run = json.dumps({"title": title, "nodes": nodes, "edges": edges, "turns": [*map(_turn, turns)]})
    template = (files("tellwright.console") / "data" / "trace.html").read_text("utf-8")
    return template.replace(">RUN<", ">" + run.replace("<", "\\u003c") + "<")  # No text can close the script.


def _turn(turn: Played) -> dict[str, Any]:
    described = zip(turn.steps, steps(turn.steps), strict=True)
    return {
        "label": f"{turn.memory.tick}. {'(the opening)' if turn.command is None else turn.command}",
        "steps": [{"node": step.node, "heading": head, "detail": text} for step, (head, text) in described],
        "blocks": [[span.model_dump() for span in block.spans] for block in turn.blocks],
    }
