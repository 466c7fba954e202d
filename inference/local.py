"""A GGUF model as a LangChain chat model."""

import hashlib
from collections.abc import Callable
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from tellwright.inference.errors import ModelError
from tellwright.inference.files import Progress, gguf_file

CONTEXT = 768  # Tokens, for a prompt and its reply.

_ROLES = {"system": "system", "human": "user", "ai": "assistant"}


class LocalModel(BaseChatModel):
    """Takes `grammar` (GBNF), `seed`, `temperature`, `max_tokens` and `cancelled` with each call.

    Given `top_logprobs`, it writes one token and reports the likeliest, in the shape of OpenAI's API.
    """

    engine: Any
    fingerprint: str

    @property
    def _llm_type(self) -> str:
        return "tellwright-llama.cpp"

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        *,
        grammar: str = r"root ::= [^\x00]*",
        seed: int = 0,
        temperature: float = 0.7,
        max_tokens: int = 128,
        top_logprobs: int = 0,
        cancelled: Callable[[], bool] = lambda: False,
        **kwargs: Any,
    ) -> ChatResult:
        chat = [(_ROLES[message.type], str(message.text)) for message in messages]
        if top_logprobs:
            likeliest = self.engine.likeliest(chat, top_logprobs, cancelled)
            top = [{"token": token, "logprob": logprob} for token, logprob in likeliest]
            logprobs = {"content": [{**top[0], "top_logprobs": top}]}
            reply = AIMessage(likeliest[0][0], response_metadata={"logprobs": logprobs})
        else:
            reply = AIMessage(self.engine.write(chat, grammar, seed, temperature, max_tokens, cancelled))
        return ChatResult(generations=[ChatGeneration(message=reply)])


def load_model(reference: str, progress: Progress, context: int = CONTEXT) -> LocalModel:
    """The model that a path or hub reference names, fetched if need be. Raises `ModelError`."""
    try:
        from tellwright.inference.engine import Engine

        path = gguf_file(reference, progress)
        engine = Engine(path, context)
        with path.open("rb") as file:  # The last megabyte is weights, so it tells fine-tunes apart.
            size = file.seek(0, 2)
            file.seek(max(size - 2**20, 0))
            fingerprint = f"{size:x}-{hashlib.sha256(file.read()).hexdigest()[:16]}"
    except ModelError:
        raise
    except Exception as error:  # A missing library, a full disk, a damaged checkpoint, a bad chat template.
        raise ModelError(f"{type(error).__name__}: {error}") from error
    return LocalModel(name=reference, engine=engine, fingerprint=fingerprint)
