"""A judge of contradiction that shares nothing with the gate: a model of natural language inference."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from tellwright.inference.downloads import hub_file
from tellwright.inference.errors import ModelError
from tellwright.inference.files import Progress

MODEL = "cross-encoder/nli-deberta-v3-small"
_FILES = ("model.safetensors", "tokenizer.json", "tokenizer_config.json", "config.json")

Judge = Callable[[str, str], bool]  # Whether, given these facts, this line contradicts them.


def load_judge(progress: Progress) -> Judge:
    try:
        torch, transformers = import_module("torch"), import_module("transformers")
    except ImportError:
        raise ModelError("the judge needs its extra: uv sync --extra judge") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = [hub_file(MODEL, name, progress) for name in _FILES][-1].parent
    # The facts end with what happened, so it is their start that can be spared.
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, truncation_side="left")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()

    @cache
    def contradicts(facts: str, line: str) -> bool:
        with torch.inference_mode():
            logits = model(
                **tokenizer(facts, line, truncation=True, max_length=512, return_tensors="pt")
            ).logits
        return bool(logits.argmax() == model.config.label2id["contradiction"])

    return contradicts
