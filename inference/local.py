"""A GGUF model, in this process or behind llama.cpp's server, as a LangChain chat model."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from tellwright.inference.chat import TAUGHT
from tellwright.inference.errors import ModelError
from tellwright.inference.files import Progress, gguf_file
from tellwright.inference.server import Server, is_url, without_password

if TYPE_CHECKING:
    from tellwright.inference.engine import Engine

CONTEXT = 768  # Tokens, for a prompt and its reply.

_ROLES = {"system": "system", "human": "user", "ai": "assistant"}


class LocalModel(BaseChatModel):
    """Takes `grammar` (GBNF), `seed`, `temperature`, `max_tokens`, `avoid` (words) and `cancelled`.

    `likely` lists replies that it may well give, which it can then write faster.
    Given `top_logprobs`, it writes one token and reports the likeliest, in the shape of OpenAI's API.
    """

    engine: Any
    fingerprint: str
    taught: bool  # Whether it knows the engine's jobs, and needs no examples.

    @property
    def _llm_type(self) -> str:
        return "tellwright-llama.cpp"

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        *,
        grammar: str = "",
        seed: int = 0,
        temperature: float = 0.7,
        max_tokens: int = 128,
        avoid: Sequence[str] = (),
        likely: Sequence[str] = (),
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
            reply = AIMessage(
                self.engine.write(chat, grammar, seed, temperature, max_tokens, cancelled, avoid, likely)
            )
        return ChatResult(generations=[ChatGeneration(message=reply)])


def load_model(reference: str, progress: Progress, context: int = CONTEXT) -> LocalModel:
    """The model that a path, hub reference or URL names, fetched if need be. Raises `ModelError`."""
    try:
        engine = Server(reference) if is_url(reference) else _in_process(reference, progress, context)
    except ModelError:
        raise
    except Exception as error:  # A missing library, a full disk, a damaged checkpoint, a bad chat template.
        raise ModelError(f"{type(error).__name__}: {error}") from error
    name, taught = without_password(reference), TAUGHT in engine.template
    return LocalModel(name=name, engine=engine, fingerprint=engine.fingerprint, taught=taught)


def _in_process(reference: str, progress: Progress, context: int) -> "Engine":
    from tellwright.inference.engine import Engine

    return Engine(gguf_file(reference, progress), context)
