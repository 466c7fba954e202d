"""Converts a SmolLM2 checkpoint to an 8-bit GGUF file, without torch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Importing it teaches numpy to read bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from tellwright.inference.chat import TAUGHT
from tellwright.inference.errors import ModelError

_SMOLLM_VOCABULARY = 49152
_Q8 = gguf.GGMLQuantizationType.Q8_0


def convert(
    name: str,
    fetch: Callable[[str], Path],
    target: Path,
    progress: Callable[[str], None],
    adapter: Path | None = None,
) -> None:
    """Write the checkpoint whose files `fetch` gives to `target`. An adapter is merged into it."""
    config = json.loads(fetch("config.json").read_bytes())
    if (config.get("model_type"), config.get("vocab_size")) != ("llama", _SMOLLM_VOCABULARY):
        raise ModelError(f"{name} is not a SmolLM2 model; name a GGUF file, as in owner/repo/file.gguf")
    weights = fetch("model.safetensors")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(name)
    _add_shape(writer, config)
    _add_tokenizer(writer, config, fetch)
    if template := json.loads(fetch("tokenizer_config.json").read_bytes()).get("chat_template"):
        writer.add_chat_template(TAUGHT + template if adapter else template)
    _add_tensors(writer, config, weights, load_file(adapter) if adapter else {}, progress)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], fetch: Callable[[str], Path]) -> None:
    tokenizer = json.loads(fetch("tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {added["content"] for added in tokenizer["added_tokens"] if added["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_tensors(
    writer: gguf.GGUFWriter,
    config: dict[str, Any],
    weights: Path,
    adapter: dict[str, NDArray[Any]],
    progress: Callable[[str], None],
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(weights, framework="numpy") as checkpoint:
        keys = checkpoint.keys()
        for done, key in enumerate(keys):
            if done % (len(keys) // 4 + 1) == 0:
                progress(f"Converting the model: {done / len(keys):.0%}")
            tensor = checkpoint.get_tensor(key).astype(np.float32)
            if (down := key.replace(".weight", ".lora_A")) in adapter:
                up = adapter[key.replace(".weight", ".lora_B")]
                tensor += up.astype(np.float32) @ adapter[down].astype(np.float32)
            if (layer := key.split(".")[-2]) in heads:
                tensor = _interleave(tensor, heads[layer])
            name = names.get_name(key, try_suffixes=(".weight",))
            if name is None:
                raise ModelError(f"the checkpoint has a tensor that llama.cpp does not know: {key}")
            if tensor.ndim == 1:
                writer.add_tensor(name, tensor)
            else:
                writer.add_tensor(name, gguf.quantize(tensor, _Q8), raw_dtype=_Q8)


def _interleave(tensor: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Reorder each head's rows from two halves to the pairs that llama.cpp's rotary embedding expects."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
