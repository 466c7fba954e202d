"""Trains a LoRA adapter for the base model on lessons."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

import peft
import torch
import transformers
from safetensors.numpy import load_file, save_file

from tellwright.evals.lessons import Example
from tellwright.evals.packing import Pack, encode, packs
from tellwright.inference.files import BASE_MODEL

_RANK = 16
_SCALE = 2  # The saved matrices include it, so an adapter is applied as weight + B @ A.
_RATE = 6e-4  # At its peak. An adapter that is taught more gets half of it, so that it forgets less.
_WARM_UP = 8  # Steps.
_PACK = 200  # Tokens, at least. Attention costs their square.
_ROUNDED = 16  # Packs are padded to a multiple of it, since every new size has its own kernels built.
_CHECKPOINT = 10  # Steps.
_COMPILED = 50  # Steps, from which compiling the layers repays the minute that it takes.
# A line is to be likelier than a worse one by a margin, in log-probability a token.
_MARGIN, _SHARPNESS = 0.4, 2.5
_CONTEST = 4  # What one such pair weighs, in tokens.


def train(
    stages: Sequence[Sequence[Example]],
    start: Path | None,
    epochs: int,
    adapter: Path,
    progress: Callable[[str], None],
) -> None:
    """Write `adapter`, going on from the adapter `start`. The same call resumes an interrupted one.

    The stages are taught in order, and the last sets the style.
    """
    torch.manual_seed(0)
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(BASE_MODEL)
    encoded, chance = [[encode(example, tokenizer) for example in stage] for stage in stages], Random(0)
    passes = (packs(stage, _PACK, chance) for stage in encoded for _ in range(epochs))
    steps = [step for packed in passes for step in _steps(packed, chance)]
    model = _model()
    weights = {_plain(name): weight for name, weight in model.named_parameters() if weight.requires_grad}
    for name, values in load_file(start).items() if start else ():
        weights[name].data.copy_(torch.from_numpy(values) / _scale(name))
    optimiser = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0)

    checkpoint, done = adapter.with_suffix(".checkpoint"), 0
    job = hashlib.sha256(repr((encoded, start, epochs)).encode()).hexdigest()
    if checkpoint.exists() and (saved := torch.load(checkpoint, weights_only=True))["job"] == job:
        for name, weight in weights.items():
            weight.data.copy_(saved["weights"][name])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]

    threads = max(torch.get_num_threads() // 2, 1)

    def learn(pack: Pack) -> tuple[float, Any]:
        torch.set_num_threads(threads)
        loss = _loss(model, pack)
        return loss.item(), torch.autograd.grad(loss, [*weights.values()])

    if len(steps) - done >= _COMPILED:
        for layer in model.model.layers:
            layer.compile(dynamic=True)
        learn(steps[done][0])  # Two threads can't compile at once.
    began, tokens = perf_counter(), 0
    losses: list[float] = []
    for number, step in enumerate(steps[done:], done + 1):
        optimiser.param_groups[0]["lr"] = (_RATE / 2 if start else _RATE) * min(
            number / _WARM_UP, 1, 1.5 * (1.02 - number / len(steps))
        )
        with ThreadPoolExecutor(len(step)) as pool:
            found, slopes = zip(*pool.map(learn, step), strict=True)
        for weight, *slope in zip(weights.values(), *slopes, strict=True):
            weight.grad = sum(slope)
        tokens += sum(len(pack.tokens) for pack in step)
        losses += found
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
        if number % _CHECKPOINT == 0 or number in (done + 1, len(steps)):
            state = {"job": job, "done": number, "weights": weights, "optimiser": optimiser.state_dict()}
            torch.save(state, partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            mean, speed = sum(losses) / len(losses), tokens / (perf_counter() - began)
            progress(f"Step {number} of {len(steps)}: loss {mean:.2f}, {speed:.0f} tokens a second")
            losses.clear()
    save_file(
        {name: (it.detach() * _scale(name)).half().cpu().numpy() for name, it in weights.items()}, adapter
    )
    checkpoint.unlink()


def _steps(packed: list[Pack], chance: Random) -> list[list[Pack]]:
    """Pairs of like size. Each takes half of the cores, which on a busy machine beats sharing them all."""
    ordered = sorted(packed, key=lambda pack: len(pack.tokens))
    pairs = [ordered[at : at + 2] for at in range(0, len(ordered), 2)]
    return chance.sample(pairs, len(pairs))


def _model() -> Any:
    gpu = torch.cuda.is_available()
    # Half precision is over twice as fast where the hardware has it, and far slower where it does not.
    halves = torch.cuda.is_bf16_supported() if gpu else torch.cpu.get_capabilities().get("avx512_bf16")
    dtype = torch.bfloat16 if halves else torch.float32
    base: Any = transformers.AutoModelForCausalLM.from_pretrained(
        BASE_MODEL, dtype=dtype, attn_implementation="eager"
    )
    kinds = [f"{kind}_proj" for kind in ("q", "k", "v", "o", "gate", "up", "down")]
    lora = peft.LoraConfig(r=_RANK, lora_alpha=_RANK * _SCALE, target_modules=kinds)
    model = peft.inject_adapter_in_model(lora, base).to("cuda" if gpu else "cpu")
    peft.cast_mixed_precision_params(model, dtype)
    return model


def _loss(model: Any, pack: Pack) -> Any:
    spare = -len(pack.tokens) % _ROUNDED
    tokens, paths = pack.tokens + [0] * spare, pack.paths + [(0,)] * spare
    mask = torch.full((len(tokens), len(tokens)), -torch.inf)
    for at, path in enumerate(paths):
        mask[at, list(path)] = 0
    places, targets, weights = (
        torch.tensor(it, device=model.device) for it in zip(*pack.targets, strict=True)
    )
    with torch.autocast(model.device.type, torch.bfloat16, enabled=model.dtype == torch.bfloat16):
        hidden = model.model(
            input_ids=torch.tensor([tokens], device=model.device),
            position_ids=torch.tensor([[len(path) - 1 for path in paths]], device=model.device),
            attention_mask=mask[None, None].to(model.device, model.dtype),
            use_cache=False,
        ).last_hidden_state[0]
        losses = torch.nn.functional.cross_entropy(model.lm_head(hidden[places]), targets, reduction="none")
    leads = [losses[worse].mean() - losses[better].mean() for better, worse in pack.contests]
    contested = sum(torch.nn.functional.softplus(_SHARPNESS * (_MARGIN - lead)) for lead in leads)
    return ((losses * weights).sum() + _CONTEST * contested) / weights.sum()


def _plain(name: str) -> str:
    return name.removesuffix(".default.weight")


def _scale(name: str) -> int:
    return _SCALE if name.endswith("lora_B") else 1
