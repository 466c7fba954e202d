"""The bundled skill bank."""

from functools import cache
from importlib.resources import files

import tomli

from tellwright.content.schema import Skill


@cache
def skill_bank() -> tuple[Skill, ...]:
    document = (files("tellwright.content") / "data" / "skills.toml").read_text("utf-8")
    return tuple(Skill.model_validate(skill) for skill in tomli.loads(document)["skills"])
