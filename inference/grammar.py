"""A GBNF grammar, followed token by token through llama.cpp."""

import ctypes
from collections.abc import Sequence
from typing import Any, Self

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from tellwright.inference.errors import ModelError
from tellwright.inference.vocabulary import Vocabulary

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Free:
    """In place of a grammar: it allows anything."""

    def allowed(self, tokens: NDArray[np.intp]) -> NDArray[np.intp]:
        return tokens

    def accept(self, tokens: Sequence[int]) -> None:
        pass

    def forced(self) -> tuple[bytes, bool]:
        return b"", False


class Grammar:
    def __init__(self, vocabulary: Vocabulary, sampler: Any) -> None:
        self._vocabulary = vocabulary
        self._sampler = sampler
        self._probes = np.array([*vocabulary.bytes.values(), *vocabulary.ends])

    @classmethod
    def parse(cls, vocabulary: Vocabulary, gbnf: str) -> Self:
        sampler = llama_cpp.llama_sampler_init_grammar(vocabulary.handle, gbnf.encode(), b"root")
        if not sampler:  # Using it would crash the process.
            raise ModelError("llama.cpp rejected the grammar")
        return cls(vocabulary, sampler)

    def __del__(self) -> None:
        llama_cpp.llama_sampler_free(self._sampler)

    def allowed(self, tokens: NDArray[np.intp]) -> NDArray[np.intp]:
        """Those of the tokens that may come next."""
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"] = tokens
        data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
        array: Any = ctypes.byref(llama_cpp.llama_token_data_array(data, len(tokens), -1, False))
        llama_cpp.llama_sampler_apply(self._sampler, array)
        kept: NDArray[np.intp] = tokens[np.isfinite(candidates["logit"])]
        return kept

    def accept(self, tokens: Sequence[int]) -> None:
        for token in tokens:
            llama_cpp.llama_sampler_accept(self._sampler, token)

    def forced(self) -> tuple[bytes, bool]:
        """The text that must come next, and whether the grammar ends with it.

        It is cut after its last whole word, since the model must choose how a word splits.
        """
        ahead = Grammar(self._vocabulary, llama_cpp.llama_sampler_clone(self._sampler))
        text = b""
        while True:
            tokens = ahead.allowed(self._probes).tolist()
            pieces = {self._vocabulary.pieces[token] for token in tokens}
            if tokens and set(tokens) <= set(self._vocabulary.ends):
                return text, True
            if len(pieces) != 1:
                whole = text[-1:].isalpha() and pieces <= {b" ", b","}
                return text if whole else text.rpartition(b" ")[0], False
            text += pieces.pop()
            ahead.accept(tokens[:1])
