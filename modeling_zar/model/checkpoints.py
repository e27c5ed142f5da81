"""Loading a pretrained encoder, and an adapter on top of it.

An adapter folder holds our `config.json` beside PEFT's two files. PEFT alone would build the encoder's own class,
so the model is built here from the config, and PEFT then fills in the LoRA matrices and the heads.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from transformers import MODEL_MAPPING, PreTrainedModel
from transformers.utils import find_adapter_config_file, logging

from .configuration import ZarConfig
from .errors import ModelError, first_line

_HUB_OPTIONS = ("cache_dir", "token", "local_files_only", "force_download")
_ADAPTER_OPTIONS = (*_HUB_OPTIONS, "revision", "subfolder")
_ENCODER_OPTIONS = (*_HUB_OPTIONS, "dtype", "attn_implementation")


def _chosen(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: options[name] for name in names if options.get(name) is not None}


@contextmanager
def loading_encoder(name: str | None) -> Iterator[None]:
    """Turn a failed download into one line, and hide the report that the encoder's own heads go unused."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot download or open the encoder {name}: {first_line(error)}") from error
    finally:
        logging.set_verbosity(verbosity)


def cache_first(name: str, file: str, options: dict[str, Any]) -> dict[str, Any]:
    """Options that skip the Hub once `file` is downloaded: without a network, each request is retried for long."""
    if os.path.isdir(name) or options.get("force_download"):
        return options
    if isinstance(try_to_load_from_cache(name, file, cache_dir=options.get("cache_dir")), str):
        return options | {"local_files_only": True}
    hf_hub_download(name, "config.json", **_chosen(options, _HUB_OPTIONS))  # fail on one file, not on each in turn
    return options


def load_encoder(config: ZarConfig, **options: Any) -> PreTrainedModel:
    with loading_encoder(config.encoder_name):
        options = cache_first(str(config.encoder_name), "model.safetensors", options)
        return MODEL_MAPPING[type(config.text_config)].from_pretrained(  # AutoModel asks the Hub regardless
            config.encoder_name, config=config.text_config, **{"dtype": "float32", **options}
        )


def is_adapter(name: Any, options: dict[str, Any]) -> bool:
    return name is not None and find_adapter_config_file(str(name), **_chosen(options, _ADAPTER_OPTIONS)) is not None


def load_adapter(model_class: Any, name: Any, options: dict[str, Any]) -> PreTrainedModel:
    try:
        from peft import PeftModel
    except ImportError as error:
        raise ModelError(f"{name} is an adapter: install peft to load it") from error
    hub = _chosen(options, _ADAPTER_OPTIONS)
    config = options.get("config")
    if not isinstance(config, ZarConfig):
        config = model_class.config_class.from_pretrained(name, **hub)
    model = model_class.from_encoder(config, **_chosen(options, _ENCODER_OPTIONS))
    merged = PeftModel.from_pretrained(model, str(name), torch_device="cpu", **hub).merge_and_unload()
    return merged.requires_grad_(True).eval()
