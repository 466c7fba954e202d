"""Turns a path into commands and a seed, by playing it through the parser with real dice."""

from collections.abc import Iterator
from dataclasses import dataclass

from tellwright.evals.proof.facts import EVERYTHING, each
from tellwright.evals.proof.search import Leg
from tellwright.evals.proof.turns import Turns
from tellwright.rules import checks, explore, talk
from tellwright.rules.avatar import new_world
from tellwright.rules.chance import stream
from tellwright.rules.commands import interpret
from tellwright.rules.intents import Plan, Talk
from tellwright.rules.memory import Memory
from tellwright.rules.resolve import resolve
from tellwright.rules.view import View
from tellwright.rules.world import World

_EFFORT = 5000  # Turns to spend on looking for a seed that works,
_POLISH = 600  # and for a kinder one.
_REPEATS = 40  # Of a command whose dice went wrong and did no harm.


@dataclass(frozen=True)
class Route:
    """What to type into `play --model none` with this seed."""

    seed: int
    commands: tuple[str, ...]


def route(turns: Turns, last: Leg) -> Route | None:
    legs, leg = [last], last
    while leg.before:
        legs.append(leg := leg.before)
    player = _Player(turns, legs[::-1])
    chancy = any(it.step and (it.step.move.chancy or it.step.pooled) for it in legs) or turns.stages.rolled
    best, seed = None, 0
    while player.played < (_POLISH if best else _EFFORT):
        commands = player.play(seed)
        if commands is not None and (best is None or len(commands) < len(best.commands)):
            best = Route(seed, commands)
        if not chancy or (best and len(best.commands) == len(legs) - 2):
            break
        seed += 1
    return best


class _Player:
    def __init__(self, turns: Turns, legs: list[Leg]) -> None:
        self.turns, self.story, self.legs = turns, turns.stages.story, legs
        self.played = 0

    def play(self, seed: int) -> tuple[str, ...] | None:
        self.played += 1
        commands: list[str] = []
        world, _ = self._carry_out(new_world(self.story, seed), Plan(kind="begin"), seed, 0)
        if not self._fits(world, True, self.legs[1]):
            return None
        for earlier, leg in zip(self.legs[1:], self.legs[2:], strict=False):
            for _ in range(_REPEATS):
                idle = None
                for command, after, passed in self._tries(world, leg, seed, len(commands) + 1):
                    if self._fits(after, passed, leg):
                        break
                    if not idle and self._fits(after, passed, earlier._replace(goal=None)):
                        idle = command, after
                else:
                    if not (idle and leg.step and leg.step.move.chancy):
                        return None
                    command, world = idle
                    commands.append(command)
                    continue
                world = after
                commands.append(command)
                break
            else:
                return None
        return tuple(commands)

    def _tries(self, world: World, leg: Leg, seed: int, tick: int) -> Iterator[tuple[str, World, bool]]:
        assert leg.step
        view, memory = View(self.story, world), Memory(tick=tick - 1)
        for command in leg.step.move.spellings(view):
            self.played += 1
            intent = interpret(view, memory, command, seed)
            if isinstance(intent, Talk) and intent.character:
                # Search by meaning breaks ties, so the words alone must pick the topic.
                character = view.chapter.characters[intent.character]
                rivals = {
                    it.title: talk.RELEVANT for it in character.topics if it.title != leg.step.move.topic
                }
                topic = talk.pick_topic(view, character, intent.words, rivals)
                if topic and topic.title == leg.step.move.topic:
                    intent = talk.reply(view, memory, intent, topic, topic.title)
            if isinstance(intent, Plan):
                yield command, *self._carry_out(world, intent, seed, tick)

    def _carry_out(self, world: World, plan: Plan, seed: int, tick: int) -> tuple[World, bool]:
        """As a turn does with no model."""
        check = checks.make(plan.test, world, seed) if plan.test else None
        passed = check.success if check else plan.kind != "blocked"
        branch = plan.success if passed else plan.failure
        if plan.proposal and not passed:
            fitting = explore.penalties(View(self.story, world), plan.proposal.keyword)
            branch = stream(seed, "penalty", tick).sample(fitting, 1)[0] if fitting else branch
        return resolve(self.story, world, plan, branch, check, seed)[0], passed

    def _fits(self, world: World, passed: bool, leg: Leg) -> bool:
        match leg.goal:
            case ("passes" | "fails") as wanted, _ if passed != (wanted == "passes"):
                return False
            case "ending", title if world.ending != title:
                return False
            case "scene", (str(act), str(title)) if title not in world.scenes.get(act, {}):
                return False
        turns, stage = self.turns, leg.state.stage
        if stage is None or world.ended:
            return stage is None and world.ended
        # Only what the step writes, or an earlier one wrote, needs looking at in a long game.
        facts = {
            *each(leg.step.writes & stage.live if leg.step else 0),
            *dict(leg.state.values),
            *turns.stages.rolled,
        }
        known = {fact: turns.facts.value(world, fact) for fact in facts}
        return turns.state(turns.stages.all[world.act, world.scene], known, EVERYTHING) == leg.state
