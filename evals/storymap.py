"""A game as a graph of scenes and endings, and three ways to draw it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from tellwright.content import vocabulary as v
from tellwright.content.bank import skill_bank
from tellwright.content.schema import Game
from tellwright.content.story import Story
from tellwright.evals.proof.stages import Stage, Stages, Step

_LABEL = 48


@dataclass(frozen=True)
class Node:
    kind: Literal["scene", "ending", "unwritten", "anywhere"]
    title: str
    act: str | None = None


@dataclass
class StoryMap:
    title: str
    nodes: dict[Node, str] = field(default_factory=dict)  # With the names that a drawing knows them by.
    links: dict[tuple[Node, Node], dict[str, bool]] = field(default_factory=dict)  # Is each way always open?

    def add(self, node: Node) -> Node:
        self.nodes.setdefault(node, f"n{len(self.nodes)}")
        return node

    def link(self, source: Node, target: Node, label: str, always: bool) -> None:
        if source != target:
            self.links.setdefault((self.add(source), self.add(target)), {})[label] = always

    def arrows(self) -> Iterator[tuple[Node, Node, str, bool]]:
        """One for each pair of nodes, named for its first way."""
        for (source, target), ways in self.links.items():
            first = " ".join(next(iter(ways)).split())
            first = first if len(first) <= _LABEL else f"{first[: _LABEL - 3].rstrip()}..."
            yield (
                source,
                target,
                first + (f" (+{len(ways) - 1})" if len(ways) > 1 else ""),
                any(ways.values()),
            )

    def by_act(self) -> dict[str | None, list[Node]]:
        acts: dict[str | None, list[Node]] = {}
        for node in self.nodes:
            acts.setdefault(node.act, []).append(node)
        return acts


def story_map(game: Game) -> StoryMap:
    stages, drawn = Stages(Story(game, skill_bank())), StoryMap(game.title)
    for act, title in stages.all:
        drawn.add(Node("scene", title, act))
    for title in stages.story.endings:
        drawn.add(Node("ending", title))
    for (act, title), stage in stages.all.items():
        here = Node("scene", title, act)
        for effect in stage.scene.effects:
            if target := _target(stages, stage, effect):
                drawn.link(here, target, "", True)
        for step in stage.steps:
            move = step.move
            targets = [*dict.fromkeys(filter(None, (_target(stages, stage, it) for it in move.effects)))]
            gated = any(it.requires or it.once for it in move.first) or move.reads or move.chancy
            for target in targets:
                source = Node("anywhere", "Anywhere", act) if _roams(step) else here
                drawn.link(source, target, move.label.strip('"'), not gated and len(targets) == 1)
        if stage.can_run_out and (target := _target(stages, stage, v.NextAct(next_act=True))):
            drawn.link(here, target, "", not stage.scene.options)
    return drawn


def _roams(step: Step) -> bool:
    """Whether it is done with a thing or a companion that was brought along."""
    fixtures = {thing.title for thing in step.stage.fixtures}
    return bool(step.move.meets) or not fixtures.issuperset(step.move.sees)


def _target(stages: Stages, stage: Stage, effect: v.Effect) -> Node | None:
    act = stage.chapter.act.title
    match effect:
        case v.Go(go=title):
            return Node("scene" if title in stage.chapter.scenes else "unwritten", title, act)
        case v.NextAct() if later := stages.story.act_after(act):
            return Node("scene", later.scenes[0].title, later.title)
        case v.NextAct():
            return Node("ending", "The End")
        case v.End(ending=title):
            return Node("ending", title)
    return None


def _name(node: Node) -> str:
    return f"{node.title} (unwritten)" if node.kind == "unwritten" else node.title


def mermaid(drawn: StoryMap) -> str:
    def quoted(text: str) -> str:
        return (
            '"'
            + re.sub(r"[^\w ,.'?!()+-]|_", lambda found: f"#{ord(found[0])};", " ".join(text.split()))
            + '"'
        )

    shapes = {"scene": "[{}]", "ending": "([{}])", "unwritten": "[/{}/]", "anywhere": "(({}))"}
    lines = ["flowchart TD"]
    for number, (act, nodes) in enumerate(drawn.by_act().items()):
        boxes = [f"  {drawn.nodes[it]}{shapes[it.kind].format(quoted(_name(it)))}" for it in nodes]
        lines += (
            [f"  subgraph act{number}[{quoted(act)}]", *(f"  {it}" for it in boxes), "  end"]
            if act
            else boxes
        )
    for source, target, label, always in drawn.arrows():
        arrow = ("-->" if always else "-.->") + (f"|{quoted(label)}|" if label else "")
        lines.append(f"  {drawn.nodes[source]} {arrow} {drawn.nodes[target]}")
    return "\n".join(lines)


def dot(drawn: StoryMap) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split())).replace("&", "&amp;") + '"'

    shapes = {"scene": "box", "ending": "doubleoctagon", "unwritten": "parallelogram", "anywhere": "circle"}
    lines = [f"digraph {quoted(drawn.title)} {{"]
    for number, (act, nodes) in enumerate(drawn.by_act().items()):
        boxes = [f"  {drawn.nodes[it]} [label={quoted(_name(it))}, shape={shapes[it.kind]}]" for it in nodes]
        opening = f"  subgraph cluster{number} {{ label={quoted(act or '')}"
        lines += [opening, *(f"  {it}" for it in boxes), "  }"] if act else boxes
    for source, target, label, always in drawn.arrows():
        style = "solid" if always else "dashed"
        lines.append(
            f"  {drawn.nodes[source]} -> {drawn.nodes[target]} [label={quoted(label)}, style={style}]"
        )
    return "\n".join((*lines, "}"))


def text(drawn: StoryMap) -> str:
    ways: dict[Node, list[str]] = {}
    for source, target, label, always in drawn.arrows():
        where = f"the ending {target.title}" if target.kind == "ending" else _name(target)
        ways.setdefault(source, []).append(
            f"    {'to' if always else 'maybe to'} {where}{label and f': {label}'}"
        )
    lines = [drawn.title]
    for act, nodes in drawn.by_act().items():
        lines += [
            "",
            act or "Endings",
            *(line for it in nodes for line in (f"  {_name(it)}", *ways.get(it, ()))),
        ]
    return "\n".join(lines)


DRAWINGS: dict[str, Callable[[StoryMap], str]] = {"mermaid": mermaid, "dot": dot, "text": text}
