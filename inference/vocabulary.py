"""Turns text and conversations into a model's tokens, and back."""

import ctypes
from collections.abc import Sequence
from typing import Any

import llama_cpp
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from tellwright.inference.chat import Message, parts

_PLAIN_TEMPLATE = "{% for m in messages %}{{ m.content }}\n{% if m.role != 'user' %}\n{% endif %}{% endfor %}"


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self.handle = llama_cpp.llama_model_get_vocab(model)
        self.size = llama_cpp.llama_vocab_n_tokens(self.handle)
        self._buffer = ctypes.create_string_buffer(1024)
        self.pieces = [self._piece(token, special=False) for token in range(self.size)]
        self.ends = [token for token in range(self.size) if llama_cpp.llama_vocab_is_eog(self.handle, token)]
        self.bytes = {piece: token for token, piece in enumerate(self.pieces) if len(piece) == 1}
        self._bos = llama_cpp.llama_vocab_bos(self.handle)
        template = llama_cpp.llama_model_chat_template(model, None)
        self.template: str = template.decode() if template else _PLAIN_TEMPLATE
        self._formatter = Jinja2ChatFormatter(
            self.template,
            eos_token=self._piece(llama_cpp.llama_vocab_eos(self.handle), special=True).decode(),
            bos_token=self._piece(self._bos, special=True).decode(),
        )

    def _piece(self, token: int, *, special: bool) -> bytes:
        if token < 0:
            return b""
        size = llama_cpp.llama_token_to_piece(self.handle, token, self._buffer, len(self._buffer), 0, special)
        return self._buffer.raw[: max(size, 0)]

    def tokens(self, text: bytes, *, special: bool = False) -> list[int]:
        """Unless `special`, a control token's name is spelt out like any other text."""
        found = (llama_cpp.llama_token * (len(text) + 8))()
        count = llama_cpp.llama_tokenize(self.handle, text, len(text), found, len(found), False, special)
        return list(found[:count])

    def text(self, tokens: Sequence[int]) -> bytes:
        return b"".join(self.pieces[token] for token in tokens)

    def conversation(self, messages: Sequence[Message]) -> list[int]:
        """The messages in the model's own chat template, or as a plain transcript if it has none."""
        found = parts(messages, self._render)
        tokens = [token for text, special in found for token in self.tokens(text.encode(), special=special)]
        if llama_cpp.llama_vocab_get_add_bos(self.handle) and tokens[:1] != [self._bos]:
            tokens.insert(0, self._bos)
        return tokens

    def _render(self, messages: list[Message]) -> str:
        chat: Any = [{"role": role, "content": text} for role, text in messages]
        try:
            return self._formatter(messages=chat, enable_thinking=False).prompt
        except ValueError:
            if messages[0][0] != "system":
                raise
            # Some templates refuse a system message. The user's first message then carries it.
            (_, system), (role, first), *rest = messages
            return self._render([(role, f"{system}\n\n{first}"), *rest])
