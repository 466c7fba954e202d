"""llama.cpp in this process: decoding, with each agent's prompt prefix kept warm."""

import hashlib
import logging
import os
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from tellwright.inference.chat import MIN_P, TOP_K, Message, Stop, forbidden
from tellwright.inference.errors import Cancelled, ModelError, PromptTooLong
from tellwright.inference.grammar import Free, Grammar
from tellwright.inference.vocabulary import Vocabulary

_LANES = 12
_BATCH = 64  # Cancelling is noticed between batches.
_REPEAT_PENALTY = 2.0  # Taken from the logit of a long word that the reply already has.
_MAX_THREADS = 8
_ALL_LAYERS = 999
_PIECES = 512
_GUESSED = 4  # Tokens, at least. On some CPUs any small batch costs as much as four tokens read singly.

Logits = NDArray[np.float32]


@dataclass
class _Lane:
    """One sequence of the KV cache, and the tokens that are known to be in it."""

    number: int
    tokens: list[int] = field(default_factory=list)
    # The logits after so many of them, where they were a guess.
    foreseen: dict[int, Logits] = field(default_factory=dict)


@dataclass
class _Reply:
    """A reply in the making."""

    asked: object
    grammar: Grammar | Free
    chance: np.random.Generator
    forbidden: list[int]
    likely: Sequence[str]
    tokens: list[int] = field(default_factory=list)
    sampled: list[int] = field(default_factory=list)  # Those of them that the grammar did not fix.


class Engine:
    def __init__(self, path: Path, context: int) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)  # It prints to standard error.
        llama_cpp.llama_backend_init()
        placing = llama_cpp.llama_model_default_params()
        placing.n_gpu_layers = _ALL_LAYERS if llama_cpp.llama_supports_gpu_offload() else 0
        # GCC 12 miscompiles the kernels for Intel's AMX, which then kill the process.
        placing.use_extra_bufts = b"AMX" not in llama_cpp.llama_print_system_info()
        model = llama_cpp.llama_model_load_from_file(os.fsencode(path), placing)
        if not model:
            raise ModelError(f"{path} is not a GGUF model that llama.cpp can load")
        params = llama_cpp.llama_context_default_params()
        params.n_ctx, params.n_seq_max, params.kv_unified = context * _LANES, _LANES, False
        params.n_batch = params.n_ubatch = _BATCH
        params.n_threads = params.n_threads_batch = threads()
        self._llama: Any = llama_cpp.llama_init_from_model(model, params)
        if not self._llama:
            llama_cpp.llama_model_free(model)
            raise ModelError(f"there is not enough memory to run {path}")
        self._batch = llama_cpp.llama_batch_init(_BATCH, 0, 1)
        weakref.finalize(self, _free, self._batch, self._llama, model)
        self._memory: Any = llama_cpp.llama_get_memory(self._llama)
        self._lanes: dict[str, _Lane] = {}
        self._lock = threading.Lock()
        self._interrupted: _Reply | None = None
        # A wrong guess must be forgotten, and by itself.
        self._guesses = not (
            llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model)
        )
        self.context = context
        self.sampled = 0  # Tokens, so far.
        self.vocabulary = Vocabulary(model)
        self.template = self.vocabulary.template
        self.fingerprint = _fingerprint(path)

    def likeliest(self, messages: Sequence[Message], count: int, stop: Stop) -> list[tuple[str, float]]:
        """The likeliest first tokens of the reply, with their log-probabilities."""
        with self._lock:
            logits = self._read(self._lane(messages), self.vocabulary.conversation(messages), stop)
        logs = logits - np.logaddexp.reduce(logits)
        pieces = self.vocabulary.pieces
        return [(pieces[token].decode(errors="replace"), float(logs[token])) for token in _top(logs, count)]

    def write(
        self,
        messages: Sequence[Message],
        gbnf: str,
        seed: int,
        temperature: float,
        limit: int,
        stop: Stop,
        avoid: Sequence[str] = (),
        likely: Sequence[str] = (),
    ) -> str:
        """A reply that follows the grammar, if any. It is cut short after `limit` sampled tokens.

        It comes sooner if it is among the `likely` ones, which have no say in what is sampled.
        One that was stopped goes on where it was if it is asked for again, as when the player picks the
        command that was being worked on ahead.
        """
        vocabulary, asked = self.vocabulary, (tuple(messages), gbnf, seed, temperature, tuple(avoid))
        prompt = vocabulary.conversation(messages)
        with self._lock:
            reply = self._interrupted
            if reply and reply.asked == asked:
                self._interrupted = None
            else:
                grammar = Grammar.parse(vocabulary, gbnf) if gbnf else Free()
                denied = forbidden(avoid, lambda text: vocabulary.tokens(text.encode()))
                reply = _Reply(asked, grammar, np.random.default_rng(seed), denied, likely)
            try:
                ending = self._extend(reply, self._lane(messages), prompt, temperature, limit, stop)
            except Cancelled:
                self._interrupted = reply
                raise
        return (vocabulary.text(reply.tokens) + ending).decode(errors="replace")

    def _extend(
        self, reply: _Reply, lane: _Lane, prompt: list[int], temperature: float, limit: int, stop: Stop
    ) -> bytes:
        """Adds tokens until only fixed text is left, and gives that."""
        pieces, grammar = self.vocabulary.pieces, reply.grammar
        while True:
            forced, finished = grammar.forced()
            if finished or len(reply.sampled) >= limit:
                return forced if finished else b""
            fed = self._feed(forced)
            grammar.accept(fed)
            reply.tokens += fed
            logits = self._read(lane, prompt + reply.tokens, stop, self._guess(reply))
            logits[[token for token in reply.sampled if len(pieces[token]) > 4]] -= _REPEAT_PENALTY
            logits[reply.forbidden] = logits.min()
            token = _sample(logits, grammar, temperature, reply.chance)
            self.sampled += 1
            if token in self.vocabulary.ends:
                return b""
            grammar.accept([token])
            reply.tokens.append(token)
            reply.sampled.append(token)

    def _guess(self, reply: _Reply) -> list[int]:
        """The rest of the first likely reply that begins like this one, once no other is about to differ."""
        so_far = self.vocabulary.text(reply.tokens).decode(errors="replace")
        rests = [it.removeprefix(so_far) for it in reply.likely if it.startswith(so_far)]
        if not self._guesses or len({tuple(rest.split()[:2]) for rest in rests}) != 1:
            return []
        guess = self._feed(rests[0].encode())[:-1]  # Nothing follows the last.
        return guess if len(guess) >= _GUESSED else []

    def _feed(self, text: bytes) -> list[int]:
        """The tokens of fixed text."""
        for spelling in (text, text.removeprefix(b" ")):  # SentencePiece adds a leading space of its own.
            tokens = self.vocabulary.tokens(spelling)
            if self.vocabulary.text(tokens) == text:
                return tokens
        return []

    def _lane(self, messages: Sequence[Message]) -> _Lane:
        """The lane of the prompts that start with this message. A new one takes the stalest."""
        key = messages[0][1]
        if key not in self._lanes and len(self._lanes) == _LANES:
            self._lanes[key] = self._lanes.pop(next(iter(self._lanes)))
        self._lanes[key] = self._lanes.pop(key) if key in self._lanes else _Lane(len(self._lanes))
        return self._lanes[key]

    def _read(self, lane: _Lane, tokens: list[int], stop: Stop, guess: Sequence[int] = ()) -> Logits:
        """The logits after `tokens`, decoding only what the lane doesn't hold.

        A `guess` at the next tokens is read with them. As far as it proves right, the next calls are free.
        """
        if len(tokens) > self.context:
            raise PromptTooLong(f"{len(tokens)} tokens do not fit a context of {self.context}")
        if len(tokens) in lane.foreseen and lane.tokens[: len(tokens)] == tokens:
            return lane.foreseen.pop(len(tokens))
        lane.foreseen.clear()
        shared = min(len(lane.tokens), len(tokens) - 1)
        kept = next((at for at in range(shared) if lane.tokens[at] != tokens[at]), shared)
        del lane.tokens[kept:]
        if not llama_cpp.llama_memory_seq_rm(self._memory, lane.number, kept, -1):
            lane.tokens.clear()  # A recurrent model can only forget everything.
            llama_cpp.llama_memory_seq_rm(self._memory, lane.number, -1, -1)
        batch, wanted = self._batch, [*tokens, *guess][: self.context]
        while chunk := wanted[len(lane.tokens) :][:_BATCH]:
            if stop():
                raise Cancelled
            batch.n_tokens, counts = len(chunk), list(enumerate(chunk, len(lane.tokens) + 1))
            for index, (count, token) in enumerate(counts):
                batch.token[index], batch.pos[index] = token, count - 1
                batch.n_seq_id[index], batch.seq_id[index][0] = 1, lane.number
                batch.logits[index] = count >= len(tokens)
            if code := llama_cpp.llama_decode(self._llama, batch):
                raise ModelError(f"llama.cpp failed to decode (code {code})")
            lane.tokens += chunk
            for index, (count, _) in enumerate(counts):
                if count >= len(tokens):
                    logits = llama_cpp.llama_get_logits_ith(self._llama, index)
                    lane.foreseen[count] = np.ctypeslib.as_array(logits, (self.vocabulary.size,)).copy()
        return lane.foreseen.pop(len(tokens))


def _top(logits: Logits, count: int) -> NDArray[np.intp]:
    best = np.argpartition(logits, -count)[-count:]
    return best[np.argsort(-logits[best], kind="stable")]


def _sample(logits: Logits, grammar: Grammar | Free, temperature: float, chance: np.random.Generator) -> int:
    """Masking the whole vocabulary is slow, so it is done only when no likely token is allowed."""
    tokens = grammar.allowed(_top(logits, TOP_K))
    if not len(tokens):
        tokens = grammar.allowed(np.argsort(-logits, kind="stable"))[:TOP_K]
    if not len(tokens):
        raise ModelError("no token fits the grammar")
    if temperature == 0:
        return int(tokens[0])
    behind = logits[tokens].astype(np.float64) - logits[tokens[0]]
    weights = np.exp(behind / temperature) * (behind >= np.log(MIN_P))
    return int(chance.choice(tokens, p=weights / weights.sum()))


def _fingerprint(path: Path) -> str:
    """From pieces all through the file, since a fine-tune may change only some of its layers."""
    digest, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as file:
        for piece in range(_PIECES):
            file.seek(size * piece // _PIECES)
            digest.update(file.read(4096))
    return f"{size:x}-{digest.hexdigest()[:16]}"


def threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Past four, half of what is counted are usually hyperthreads or efficiency cores, which slow the rest.
    return min(cores, max(4, cores // 2), _MAX_THREADS)


def _free(batch: Any, context: Any, model: Any) -> None:
    llama_cpp.llama_batch_free(batch)
    llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)
