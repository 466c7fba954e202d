"""Threshold checks, opposed checks and dice."""

from statistics import mean

from tellwright.content.schema import Character
from tellwright.rules.avatar import AVERAGE
from tellwright.rules.chance import stream
from tellwright.rules.view import View
from tellwright.rules.world import Value, World

SIDES = 20
_PAR = 10  # What the die must add to a value that equals the difficulty.


def needed_roll(value: int, difficulty: int) -> int:
    """The lowest roll that passes."""
    return min(max(difficulty + _PAR - value, 2), SIDES)


class Test(Value):
    """A check that has yet to be made."""

    stat: str
    value: int
    difficulty: int
    dice: bool = False

    @property
    def needed(self) -> int:
        return needed_roll(self.value, self.difficulty)

    @property
    def odds(self) -> float:
        return (SIDES + 1 - self.needed) / SIDES if self.dice else float(self.value >= self.difficulty)


class Check(Value):
    stat: str
    value: int
    difficulty: int
    success: bool
    roll: int | None = None
    doomed: bool = False  # The critic failed it, so nothing was rolled.


def against(view: View, stat: str, difficulty: int) -> Test:
    """The test of an attribute or else of a skill."""
    if stat in view.world.attributes:
        return Test(stat=stat, value=view.world.attributes[stat], difficulty=difficulty)
    return skill_test(view, stat, difficulty)


def skill_test(view: View, skill: str, difficulty: int) -> Test:
    body = mean(view.world.body[part] for part in view.story.skills[skill].body_parts)
    value = view.world.skills.get(skill, 0) + int((body - AVERAGE) / 2)
    return Test(stat=skill, value=value, difficulty=difficulty, dice=True)


def defence(character: Character, stat: str) -> int:
    values = {attribute.name: attribute.value for attribute in character.attributes}
    return values.get(stat, max(values.values()))


def make(test: Test, world: World, seed: int, *, doomed: bool = False) -> Check:
    """A doomed check fails without a roll."""
    roll = stream(seed, "dice", world.rolls).randint(1, SIDES) if test.dice and not doomed else None
    passed = test.value >= test.difficulty if roll is None else roll >= test.needed
    return Check(**test.model_dump(exclude={"dice"}), success=passed and not doomed, roll=roll, doomed=doomed)
