"""From a model's name to a pipeline."""

import os
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import (
    AutoConfig,
    AutoModelForTokenClassification,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedTokenizerBase,
)
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.utils import cached_file

from .model.checkpoints import cache_first, loading_encoder
from .model.configuration import ZarConfig
from .model.errors import InputError, ModelError, ZarError, first_line
from .model.modeling import ZarForJointCoreference
from .model.pipeline import TASK, ZeroAnaphoraPipeline
from .model.search import ZarForAntecedentSearch
from .precision import checked_dtype, set_dtype

BUNDLED = Path(__file__).parent / "weights" / "base"
BUNDLED_NAMES = ("base", "small", "large")
MODELS: dict[str, Any] = {
    kind.config_class.model_type: kind for kind in (ZarForJointCoreference, ZarForAntecedentSearch)
}

for _model_type, _model in MODELS.items():
    AutoConfig.register(_model_type, _model.config_class)
    AutoModelForTokenClassification.register(_model.config_class, _model)
PIPELINE_REGISTRY.register_pipeline(TASK, ZeroAnaphoraPipeline, pt_model=AutoModelForTokenClassification, type="text")


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    device: str | torch.device | None = None,
    dtype: str | torch.dtype | None = None,
    **options: Any,
) -> ZeroAnaphoraPipeline:
    """Load a bundled model, "base" by default, "small" or "large", a folder or a Hub id.

    `device` is a name such as "cpu" or "cuda:1"; by default an accelerator is used where there is one. `dtype` is
    the encoder's: "float32", "bfloat16" or, on a CPU, "int8"; by default it is bfloat16 on a GPU that has it, and
    float32 elsewhere. `options` are the pipeline's defaults. Raises `ModelError` for a model that cannot be loaded.
    """
    name = locate(model)
    place = _device(device)
    precision = checked_dtype(dtype, place)
    try:
        config = load_config(name)
        tokenizer = load_tokenizer(name, config)
        network = MODELS[config.model_type].from_pretrained(name, config=config, dtype="float32")
    except ZarError:
        raise
    except (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"cannot load the model {name}: {first_line(error)}") from error
    set_dtype(network, precision)
    network.to(place)  # the pipeline leaves a model where it is under `accelerate launch`
    resolve = ZeroAnaphoraPipeline(model=network, tokenizer=tokenizer, task=TASK, device=place, **options)
    if resolve._needs_zeros:
        resolve._detector = cache(partial(load, device=place, dtype=precision))
    return resolve


def locate(model: str | os.PathLike[str] | None) -> str:
    """A folder or a Hub id. A model folder of the user's own comes before a bundled model of the same name."""
    if model in BUNDLED_NAMES and not Path(model, "config.json").is_file():
        return str(BUNDLED.with_name(str(model)))
    return os.fspath(BUNDLED if model is None else model)


def model_file(model: str, name: str) -> Path | None:
    """A file of a model folder or Hub repository, if it has one."""
    found = cached_file(model, name, _raise_exceptions_for_missing_entries=False)
    return Path(found) if found else None


def load_tokenizer(name: str, config: ZarConfig) -> PreTrainedTokenizerBase:
    """The model's own tokenizer or, for an adapter that has none, that of what it is applied to."""
    base = str(config.encoder_name)
    if model_file(name, "tokenizer_config.json"):
        return AutoTokenizer.from_pretrained(name, config=config.text_config)
    if config.continues_model:
        return load_tokenizer(base, load_config(base))
    with loading_encoder(base):
        return AutoTokenizer.from_pretrained(base, config=config.text_config, **cache_first(base, "tokenizer.json", {}))


def load_config(name: str) -> ZarConfig:
    if os.path.exists(name) and not os.path.isfile(os.path.join(name, "config.json")):
        raise ModelError(f"{name} is not a model folder: it has no config.json")
    try:
        values, _ = PreTrainedConfig.get_config_dict(name)
    except OSError as error:
        if os.path.exists(name):
            raise
        raise ModelError(f"{name} is neither a folder nor a model that the Hub gives access to") from error
    if values.get("model_type") not in MODELS:
        raise ModelError(f"{name} is not a zero anaphora model: its model_type is {values.get('model_type')!r}")
    return MODELS[values["model_type"]].config_class.from_dict(values)


def _device(name: str | torch.device | None) -> torch.device:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {name} is not available: {first_line(error)}") from error
