"""From a model's name to a pipeline."""

import os
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, PreTrainedConfig
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.utils import cached_file

from .model.checkpoints import loading_encoder
from .model.configuration import ZarJointConfig
from .model.errors import InputError, ModelError, ZarError, first_line
from .model.modeling import ZarForJointCoreference
from .model.pipeline import TASK, ZeroAnaphoraPipeline

BUNDLED = Path(__file__).parent / "weights" / "base"

AutoConfig.register(ZarJointConfig.model_type, ZarJointConfig)
AutoModelForTokenClassification.register(ZarJointConfig, ZarForJointCoreference)
PIPELINE_REGISTRY.register_pipeline(TASK, ZeroAnaphoraPipeline, pt_model=AutoModelForTokenClassification, type="text")


def load(
    model: str | os.PathLike[str] | None = None, *, device: str | torch.device | None = None, **options: Any
) -> ZeroAnaphoraPipeline:
    """Load the bundled model, a folder or a Hub id.

    `device` is a name such as "cpu" or "cuda:1"; by default an accelerator is used where there is one. `options`
    are the pipeline's defaults. Raises `ModelError` for a model that cannot be loaded.
    """
    name = os.fspath(BUNDLED if model is None else model)
    place = _device(device)
    try:
        config = _config(name)
        has_tokenizer = cached_file(name, "tokenizer_config.json", _raise_exceptions_for_missing_entries=False)
        with loading_encoder(config.encoder_name):
            tokenizer = AutoTokenizer.from_pretrained(
                name if has_tokenizer else config.encoder_name, config=config.text_config
            )
        network = ZarForJointCoreference.from_pretrained(name, config=config)
    except ZarError:
        raise
    except (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"cannot load the model {name}: {first_line(error)}") from error
    return ZeroAnaphoraPipeline(model=network, tokenizer=tokenizer, task=TASK, device=place, **options)


def _config(name: str) -> ZarJointConfig:
    if os.path.exists(name) and not os.path.isfile(os.path.join(name, "config.json")):
        raise ModelError(f"{name} is not a model folder: it has no config.json")
    try:
        values, _ = PreTrainedConfig.get_config_dict(name)
    except OSError as error:
        if os.path.exists(name):
            raise
        raise ModelError(f"{name} is neither a folder nor a model that the Hub gives access to") from error
    if values.get("model_type") != ZarJointConfig.model_type:
        raise ModelError(f"{name} is not a zero anaphora model: its model_type is {values.get('model_type')!r}")
    return ZarJointConfig.from_dict(values)


def _device(name: str | torch.device | None) -> torch.device:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {name} is not available: {first_line(error)}") from error
