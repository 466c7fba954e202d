"""Can a line be matched to the skill that said it, among five?"""

from collections.abc import Sequence
from functools import cache, partial
from math import comb
from typing import Literal

import numpy as np

from tellwright.agents.state import TurnState
from tellwright.agents.voices import sample
from tellwright.content.errors import TellwrightError
from tellwright.content.schema import Skill
from tellwright.evals.suites.cases import GameCase
from tellwright.evals.suites.figures import Figures, Groups, grouped, rate
from tellwright.evals.suites.lines import Told, writing
from tellwright.evals.suites.running import Session
from tellwright.evals.suites.staging import embedder, play
from tellwright.graphs.starting import first_world
from tellwright.rules import explore
from tellwright.rules.chance import stream
from tellwright.rules.memory import Keyword, Memory
from tellwright.rules.view import View

_RIVALS = 4
_ACTION_SKILLS = 4


class VoiceCase(GameCase):
    scene: str
    thing: str
    voice: str
    job: Literal["observe", "think"]
    held_out: bool = False  # Whether the default model's lessons leave the voice out.

    @property
    def stratum(self) -> str:
        return f"{self.held_out} {self.job}"


def evaluate(cases: Sequence[VoiceCase], session: Session) -> Groups:
    def tell(case: VoiceCase, start: TurnState, seed: int) -> Told:
        take = play(case.story, start, seed, session.caller())
        return Told(case=case.id, arm="voices", lines=take.lines, calls=take.calls)

    seeds = {case.id: session.seed + int(case.id, 16) for case in cases}
    tasks = {case.id: partial(tell, case, _start(case, seeds[case.id]), seeds[case.id]) for case in cases}
    done = session.run(tasks, Told)
    matched = {case.id: _match(case, it.own) for case in cases if (it := done[case.id].lines[0].passed)}

    def figures(group: Sequence[VoiceCase]) -> Figures:
        told = [done[case.id].lines for case in group]
        return {
            "matched": rate(matched[case.id] for case in group if case.id in matched),
            **writing([lines[0] for lines in told]),
            "actions_model_written": rate(bool(line.passed) for lines in told for line in lines[1:]),
        }

    groups = {
        "all": cases,
        **grouped(cases, lambda case: "held_out" if case.held_out else "others"),
        **grouped(cases, lambda case: case.job),
    }
    return {name: figures(group) for name, group in groups.items()}


def _start(case: VoiceCase, seed: int) -> TurnState:
    """A player who has this voice alone, and has noticed all but this thing."""
    story = case.story
    world = first_world(story, seed, case.scene)
    voice, things = story.skills.get(case.voice), [it.title for it in explore.keywords(View(story, world))]
    if voice is None or {"observe": "observation", "think": "thinking"}[case.job] not in voice.functions:
        raise TellwrightError(f'{case.game} has no skill "{case.voice}" that can {case.job}.')
    if case.thing not in things:
        raise TellwrightError(f'"{case.thing}" is not a keyword of "{case.scene}" in {case.game}.')
    acting = [skill.title for skill in story.skills.values() if skill.functions == ("action",)]
    skills = dict.fromkeys((case.voice, *stream(seed, "skills").sample(acting, _ACTION_SKILLS)), 5)
    memory = Memory(keywords=tuple(Keyword(word=it, skills=()) for it in things if it != case.thing))
    command = "look" if case.job == "observe" else f"think {case.thing} with {case.voice}"
    start = TurnState(command, world.but(skills=skills), memory)
    if [line.job for line in play(story, start, seed).lines[:1]] != [case.job]:
        raise TellwrightError(f'"{command}" in "{case.scene}" does not make {case.voice} speak.')
    return start


def _match(case: VoiceCase, own: str) -> float:
    """The share of all line-ups of five in which the true voice is the nearest to the words."""
    line = np.array(embedder().embed_query(own))
    voices = [skill for skill in case.story.skills.values() if skill.samples]
    near = {voice.title: float(line @ _profile(voice)) for voice in voices}
    beaten = sum(score < near[case.voice] for score in near.values())
    return comb(beaten, _RIVALS) / comb(len(voices) - 1, _RIVALS)


@cache
def _profile(voice: Skill) -> np.typing.NDArray[np.float64]:
    texts = [f"{voice.title}. {voice.summary}", *(sample(voice, n, "it") for n in range(len(voice.samples)))]
    centre = np.mean(embedder().embed_documents(texts), axis=0)
    return np.asarray(centre / np.linalg.norm(centre))
