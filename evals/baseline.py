"""What one would write first: LangChain's `ChatLlamaCpp`, given raw state and a long list of rules.

To be fair to it, it has full batches and all the threads, a prefix that stays cached, a reply as short as
the job allows, and no sight of what the player may not know.
"""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tellwright.content.packaged import data
from tellwright.inference.errors import ModelError
from tellwright.rules.view import View
from tellwright.rules.world import Value


class Reply(Value):
    messages: tuple[tuple[str, str], ...]
    text: str
    tokens_in: int  # The whole prompt, cached or not.
    tokens_out: int


class Baseline:
    def __init__(self, path: Path, threads: int) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # The package announces its retirement.
                from langchain_community.chat_models import ChatLlamaCpp

            self._chat = ChatLlamaCpp(
                model_path=str(path), n_ctx=2048, n_batch=512, n_threads=threads, n_gpu_layers=-1,
                model_kwargs={"n_threads_batch": threads, "flash_attn": True}, streaming=False, verbose=False,
            )  # fmt: skip
        except (ImportError, ValueError) as error:
            raise ModelError(f"The baseline cannot load {path}: {error}") from None

    def narrate(
        self, view: View, action: str = "You look around.", result: str = "", seed: int = 0, heat: float = 0.4
    ) -> Reply:
        """Two or three sentences about the moment that left the world as `view` has it."""
        prompts = data("evals", "baseline")
        state = {**_state(view), "action": action, "result": result}
        asked = f"{_json(state)}\n\n{prompts['task']}"
        return self._call(prompts["narrate"], asked, seed=seed, temperature=heat, max_tokens=90)

    def think(self, view: View, keyword: str, skill: str, goals: Sequence[str], seed: int = 0) -> Reply:
        """A thought in the skill's voice and an action for each goal, as JSON."""
        from llama_cpp.llama_grammar import LlamaGrammar

        voice, skills = view.story.skills[skill], [it.title for it in view.skills("action")]
        persona = {"name": voice.title, "summary": voice.summary, "samples": voice.samples}
        state = {**_state(view), "persona": persona, "keyword": keyword, "goals": goals, "skills": skills}
        action = _object(goal={"enum": [*goals]}, skill={"enum": skills}, text={"type": "string"})
        actions = {"type": "array", "items": action, "minItems": len(goals), "maxItems": len(goals)}
        schema = _json(_object(thought={"type": "string"}, actions=actions))
        return self._call(
            data("evals", "baseline")["think"], _json(state), seed=seed, temperature=0.3,
            max_tokens=60 + 50 * len(goals), grammar=LlamaGrammar.from_json_schema(schema, verbose=False),
        )  # fmt: skip

    def _call(self, rules: str, asked: str, **options: Any) -> Reply:
        messages = (("system", rules), ("user", asked))
        try:
            reply = self._chat.invoke(messages, **options)
        except (ValueError, RuntimeError) as error:
            raise ModelError(f"The baseline failed: {error}") from None
        used = reply.response_metadata["token_usage"]
        return Reply(
            messages=messages,
            text=reply.text.strip(),
            tokens_in=used["prompt_tokens"],
            tokens_out=used["completion_tokens"],
        )


def _state(view: View) -> dict[str, Any]:
    def filled(**fields: object) -> dict[str, object]:
        return {name: value for name, value in fields.items() if value}

    story, scene = view.story, view.scene
    return filled(
        tone=scene.prompt or story.game.prompt,
        player=filled(attributes={**view.world.attributes}, inventory=view.world.inventory),
        scene=filled(title=scene.title, narrative=view.narrative, traits=view.traits(scene.traits)),
        characters=[
            filled(name=who.title, summary=who.summary, traits=view.traits(who.traits))
            for who in view.characters
        ],
        things=[
            filled(name=it.title, state=view.state(it), traits=view.traits(it.traits)) for it in view.things
        ],
    )


def _object(**properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": [*properties]}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
