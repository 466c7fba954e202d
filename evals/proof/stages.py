"""Each scene with the moves that can matter there, and the facts that can still matter from there on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tellwright.content import vocabulary as v
from tellwright.content.schema import Exit, Penalty, Region, Rule, Scene, Thing
from tellwright.content.story import Chapter, Story
from tellwright.content.table import Table
from tellwright.content.walk import tables
from tellwright.evals.proof import moves
from tellwright.evals.proof.facts import Facts, Mask, each, mask_of, union
from tellwright.evals.proof.moves import Gate, Move
from tellwright.rules import effects


@dataclass(eq=False)
class Stage:
    chapter: Chapter
    scene: Scene
    steps: "list[Step]" = field(default_factory=list)
    onward: "set[Stage]" = field(default_factory=set)
    live: Mask = 0

    @cached_property
    def fixtures(self) -> list[Thing]:
        """The things that the author put here, shut away or not."""
        doors = filter(None, (way.door for way in self.scene.exits))
        return [self.chapter.things[it] for it in _inside(self.chapter, (*self.scene.things_present, *doors))]

    @cached_property
    def options(self) -> list[Gate]:
        return moves.option_gates(self.chapter, self.scene)

    @cached_property
    def can_run_out(self) -> bool:
        """Whether the scene may come to have no way on, which ends its act."""
        scene = self.scene
        lasting = scene.exits or scene.outcomes or scene.region or scene.transitions.default
        return not lasting and all(it.requires or it.once for it in self.options)


@dataclass(eq=False)
class Step:
    """A move in a scene."""

    stage: Stage
    move: Move
    stops: list[Stage]  # Where the turn may pause to see if there is anything left to do.
    reads: Mask
    writes: Mask
    pooled: Mask  # The things that it may draw by tag.
    leaves: bool
    asked: bool  # Whether it can meet a goal without leaving.
    futile: bool = False  # Whether it parts with a thing that is never worse to have.


class _Roamer(NamedTuple):
    thing: Thing
    place: Mask
    changes: Mask
    always_matters: bool
    effects: list[v.Effect]


class Stages:
    def __init__(self, story: Story) -> None:
        self.story, self.facts = story, Facts(story)
        self.all = {
            (title, scene.title): Stage(chapter, scene)
            for title, chapter in story.chapters.items()
            for scene in chapter.act.scenes
        }
        everything = list(tables(story.game))
        things = [it for it in everything if isinstance(it, Thing)]
        self.keys = {it.key for it in things if it.key} | {
            it.has for it in everything if isinstance(it, v.Carries)
        }
        self._put = {it.put for it in everything if isinstance(it, v.Put)}
        self._bags = {it.into for it in everything if isinstance(it, v.Put) and it.into}
        self._losable = sorted(
            {
                it.skill
                for it in everything
                if isinstance(it, v.ChangeSkill) and (it.to == 0 or it.by < 0)
                if "action" in story.skills[it.skill].functions
            }
        )
        self._joining = {it.companion for it in everything if isinstance(it, v.Join)} | {
            *story.persona.companions
        }
        self._movable = {it.title for it in things if it.portable} | {*story.items} | self._put
        self._movable |= {*self._given(everything)}
        self._roaming = {title: _inside(it, sorted(self._movable)) for title, it in story.chapters.items()}
        packed = [it for bag in things if bag.title in self._movable for it in bag.contains or ()]
        # What may first be found far from where the author put it.
        self._strays = {title: {*self._put, *_inside(it, packed)} for title, it in story.chapters.items()}
        self._carriers = {
            title: [thing for it in self._roaming[title] if self._holds(thing := chapter.things[it])]
            for title, chapter in story.chapters.items()
        }
        self._containers: dict[Stage, list[Thing]] = {}
        first = next(iter(self.all.values()))
        self.start = Stage(first.chapter, first.scene)
        self._arrange()
        steps = [step for stage in (self.start, *self.all.values()) for step in stage.steps]
        self.pools = {step.pooled for step in steps if step.pooled}
        self.always = self._never_guessed(steps)
        self.rolled = {fact: levels for fact in each(self.start.live) if (levels := self.facts.rolled(fact))}
        self._mark_the_futile(steps, everything)

    def containers(self, stage: Stage) -> list[Thing]:
        """Those that might be in sight."""
        if stage not in self._containers:
            found = (*filter(self._holds, stage.fixtures), *self._carriers[stage.chapter.act.title])
            self._containers[stage] = [*{it.title: it for it in found}.values()]
        return self._containers[stage]

    def props(self, stage: Stage) -> list[Thing]:
        """The things that can keep a scene open when its options have run out."""
        left = (it.put for it in tables(stage.scene) if isinstance(it, v.Put))
        return [*stage.fixtures, *(stage.chapter.things[title] for title in left)]

    def gated_by(self, gates: Iterable[Gate]) -> Mask:
        facts = self.facts
        return union(
            facts.read_by(it.requires) | (facts.bit("used", it.once) if it.once else 0) for it in gates
        )

    def doors_shown_by(self, stage: Stage, title: str) -> list[Gate]:
        return [
            Gate(way.requires) for way in stage.scene.exits if way.door == title and not way.locked_reason
        ]

    def _holds(self, thing: Thing) -> bool:
        return thing.contains is not None or thing.title in self._bags

    def _given(self, found: Iterable[Table]) -> Iterator[str]:
        for table in found:
            if isinstance(table, v.Give | v.GiveTagged | v.Put):
                yield from (name for _, name in self.facts.changed(table))

    def _sight(self, stage: Stage, things: Iterable[Thing]) -> Mask:
        """All that can decide whether the things are in sight."""
        facts, mask = self.facts, 0
        for thing in (*things, *self.containers(stage)):
            mask |= facts.bit("place", thing.title) | facts.read_by(thing.requires)
            mask |= self.gated_by(self.doors_shown_by(stage, thing.title))
            mask |= facts.bit("state", thing.title) if thing.opens and self._holds(thing) else 0
        return mask

    def _next_act(self, stage: Stage) -> list[Stage]:
        act = self.story.act_after(stage.chapter.act.title)
        return [self.all[act.title, act.scenes[0].title]] if act else []

    def _targets(self, stage: Stage, found: Iterable[object]) -> Iterator[Stage]:
        for effect in found:
            if isinstance(effect, v.Go) and (key := (stage.chapter.act.title, effect.go)) in self.all:
                yield self.all[key]
            elif isinstance(effect, v.NextAct):
                yield from self._next_act(stage)

    def _step(self, stage: Stage, move: Move) -> Step:
        facts = self.facts
        entered = [*dict.fromkeys(self._targets(stage, move.effects))]
        entered += self._next_act(stage) if stage.can_run_out else []
        for it in entered:
            onward = [*self._targets(it, it.scene.effects), *(self._next_act(it) if it.can_run_out else ())]
            entered += [later for later in dict.fromkeys(onward) if later not in entered]
        done = [*move.effects, *(effect for it in entered for effect in it.scene.effects)]
        stops = [it for it in dict.fromkeys((stage, *entered)) if it.can_run_out]
        pooled = facts.written_by(it for it in done if isinstance(it, v.GiveTagged))
        writes = facts.written_by(done) | union(facts.bit("used", key) for key in move.spends)
        writes |= union(
            facts.bit("visited", name) for it in entered for name in (it.scene.title, it.scene.place)
        )
        reads = self.gated_by((*move.first, *move.every)) | union(facts.bit(*it) for it in move.reads)
        reads |= self._sight(stage, (stage.chapter.things[it] for it in move.sees)) if move.sees else 0
        reads |= facts.bit("companion", move.meets) if move.meets else 0
        reads |= union(self.gated_by(it.options) | self._sight(it, self.props(it)) for it in stops)
        writes |= facts.bit("asked", move.topic) if move.topic else 0
        leaves = any(isinstance(effect, effects.Move) for effect in move.effects)
        return Step(stage, move, stops, reads, writes, pooled, leaves, self._is_questioned(move))

    def _on_thing(self, stage: Stage, thing: Thing) -> Iterator[Move]:
        yield from moves.authored_on(self.story, thing)
        first_found = thing.title in self._strays[stage.chapter.act.title] or any(
            it is thing for it in stage.fixtures
        )
        for move in moves.built_in_on(thing, thing.title in self._movable, self.containers(stage)):
            taking = isinstance(move.effects[0], v.Give)
            yield replace(move, questioned=taking and first_found and thing.title in self.keys)
        if stage.scene.outcomes:
            yield from moves.on_keyword(stage.chapter, stage.scene, thing, self._losable)

    def _own_moves(self, stage: Stage) -> Iterator[Move]:
        chapter, present = stage.chapter, stage.scene.characters_present
        yield from moves.in_scene(self.story, chapter, stage.scene)
        for title in dict.fromkeys((*present, *sorted(self._joining))):
            yield from moves.with_character(self.story, chapter.characters[title], title in present)
        for thing in stage.fixtures:
            yield from self._on_thing(stage, thing)

    def _is_questioned(self, move: Move) -> bool:
        gifts = (it for it in move.effects if isinstance(it, v.Give | v.GiveTagged))
        return move.questioned or not (
            isinstance(move.source, Thing) or self.keys.isdisjoint(self._given(gifts))
        )

    def _arrange(self) -> None:
        waiting = {self.start: [self._step(self.start, moves.opening(self.start.scene))]}
        waiting |= {it: [self._step(it, move) for move in self._own_moves(it)] for it in self.all.values()}
        roamers = {title: self._roamers(chapter) for title, chapter in self.story.chapters.items()}
        carried = {act: [effect for it in found for effect in it.effects] for act, found in roamers.items()}
        gains: dict[Stage, Mask] = {}
        for stage, steps in waiting.items():
            done = [effect for step in steps for effect in step.move.effects]
            done += (*stage.scene.effects, *carried[stage.chapter.act.title])
            stage.onward = {*self._targets(stage, done), *self._next_act(stage) * stage.can_run_out}
            first = [it.name for it in self.story.persona.inventory] if stage is self.start else []
            gained = _inside(stage.chapter, (*first, *self._given(done)))
            gains[stage] = union(self.facts.bit("place", title) for title in gained)
        self._choose_steps(waiting, roamers, self._brought(gains))

    def _brought(self, gains: dict[Stage, Mask]) -> dict[Stage, Mask]:
        """The things that may have been brought to each scene from elsewhere."""
        stages, grown = [*gains], True
        while grown:
            grown = False
            for stage in stages:
                for later in stage.onward:
                    grown |= bool(gains[stage] & ~gains[later])
                    gains[later] |= gains[stage]
            stages.reverse()
        at_home = {it: union(self.facts.bit("place", thing.title) for thing in it.fixtures) for it in stages}
        return {it: gains[it] & ~at_home[it] for it in stages} | {self.start: 0}

    def _choose_steps(
        self, waiting: dict[Stage, list[Step]], roamers: dict[str, list[_Roamer]], brought: dict[Stage, Mask]
    ) -> None:
        """Keep a step if it leaves, meets a goal or changes a live fact. What a kept step reads is live."""
        stages, grown = [*waiting], True
        while grown:
            grown = False
            stages.reverse()
            for stage in stages:
                before = stage.live
                stage.live |= union(later.live for later in stage.onward)
                for it in roamers[stage.chapter.act.title]:
                    if (it.always_matters or it.changes & stage.live) and brought[stage] & it.place:
                        brought[stage] ^= it.place
                        waiting[stage] += [
                            self._step(stage, move) for move in self._on_thing(stage, it.thing)
                        ]
                steps, waiting[stage] = waiting[stage], []
                for step in steps:
                    if step.leaves or step.asked or step.writes & stage.live:
                        stage.steps.append(step)
                        stage.live |= step.reads | (step.pooled if step.pooled & stage.live else 0)
                    else:
                        waiting[stage].append(step)
                grown |= stage.live != before

    def _never_guessed(self, steps: list[Step]) -> Mask:
        """What never changes, and what no list of guesses covers."""
        facts = self.facts
        closing = union(self.gated_by(it.options) for it in self.all.values() if it.can_run_out)
        return ~union(step.writes for step in steps) | mask_of(
            fact
            for fact, (kind, _) in enumerate(facts.names)
            if facts.rolled(fact)
            or (kind == "place" and facts.initial[fact].held > 1)
            or (kind == "counter" and closing >> fact & 1)
        )

    def _mark_the_futile(self, steps: list[Step], everything: list[Table]) -> None:
        """Having a thing can be worse if a condition says "not", or if one rule's opening shuts another."""
        gated = (it for it in everything if isinstance(it, Rule | Exit | Region | Thing))
        denied = (
            it for table in gated for wait in table.requires for it in tables(wait) if isinstance(it, v.Not)
        )
        burdens = self.facts.read_by(denied) | union(self.pools)
        for step in steps:
            move = step.move
            shuts = len(move.first) > 1 or isinstance(move.source, Scene | Penalty)
            burdens |= (
                step.reads if step.stops else self.gated_by((*move.every, *(move.first if shuts else ())))
            )
        for step in steps:
            parts = step.move.undoes and isinstance(step.move.effects[0], v.Put)
            step.futile = parts and not step.writes & burdens

    def _roamers(self, chapter: Chapter) -> list[_Roamer]:
        """The things that can be brought along."""
        facts, found = self.facts, []
        for title in self._roaming[chapter.act.title]:
            thing, bit = chapter.things[title], facts.bit("place", title)
            authored = [*moves.authored_on(self.story, thing)]
            done = [effect for move in authored for effect in move.effects]
            changes = bit | facts.bit("state", title) | facts.written_by(done)
            changes |= union(facts.bit("used", key) for move in authored for key in move.spends)
            always = any(map(self._is_questioned, authored)) or any(
                isinstance(it, effects.Move) for it in done
            )
            always |= title in self.keys and title in self._strays[chapter.act.title]
            found.append(_Roamer(thing, bit, changes, always, done))
        return found


def _inside(chapter: Chapter, titles: Iterable[str]) -> list[str]:
    """The things, and all that the author put in them."""
    found = [*dict.fromkeys(titles)]
    seen = {*found}
    for title in found:
        for inner in chapter.things[title].contains or ():
            if inner not in seen:
                seen.add(inner)
                found.append(inner)
    return found
