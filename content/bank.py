"""The bundled skill bank."""

from functools import cache

from tellwright.content.packaged import data
from tellwright.content.schema import Skill


@cache
def skill_bank() -> tuple[Skill, ...]:
    return tuple(Skill.model_validate(skill) for skill in data("content", "skills")["skills"])
