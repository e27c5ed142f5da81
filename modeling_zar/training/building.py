"""The model that a recipe asks for."""

import os
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import nn
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from ..loading import MODELS, load_config, load_tokenizer, locate
from ..model.checkpoints import cache_first, is_adapter, loading_encoder
from ..model.configuration import ZarConfig, ZarJointConfig
from ..model.errors import InputError
from .recipe import Settings

MIN_WINDOW = 16
_NARROWABLE = ("bert", "roberta", "xlm-roberta")
_OF_AN_EXPORT = ("auto_map", "custom_pipelines")
_VARIANTS = {
    "zar-joint": ("strategy", "cluster_mention"),
    "zar-antecedent": (
        *("head", "layer_b_size", "lstm_size", "token_scheme", "units", "morpheme_scheme"),
        *("search_window", "gamma", "tune_gamma", "train_windows"),
    ),
}
_NOT_IN_THE_WEIGHTS = ("cluster_mention", "search_window", "gamma")


def _variants(settings: Settings, model_type: str) -> dict[str, Any]:
    """The fields of the config that the recipe sets."""
    if model_type not in MODELS:
        raise InputError(f"--model_type must be one of {', '.join(MODELS)}")
    chosen = {}
    for kind, names in _VARIANTS.items():
        for name in names:
            value = getattr(settings, name)
            if value is not None and value is not False and value != []:
                if kind != model_type:
                    raise InputError(f"--{name} is a setting of {kind} models, and this one is {model_type}")
                chosen[name] = value
    if min(chosen.pop("train_windows", [0])) < 0:
        raise InputError("--train_windows must be 0 or more sentences")
    if settings.joined_share and model_type != ZarJointConfig.model_type:
        raise InputError(f"--joined_share is a setting of zar-joint models, and this one is {model_type}")
    chosen.pop("tune_gamma", None)
    if "search_window" in chosen:
        window = str(chosen["search_window"])
        if window != "all" and not window.isdecimal():
            raise InputError("--search_window must be a number of sentences, or all")
        chosen["search_window"] = None if window == "all" else int(window)
    return chosen


def _continued(trained: ZarConfig, name: str, settings: Settings, **changes: Any) -> ZarConfig:
    """A trained model keeps its own shape. Its calibration holds for its old weights only."""
    values = {key: value for key, value in trained.to_dict().items() if key not in _OF_AN_EXPORT}
    chosen = {"model_type": settings.model_type or trained.model_type}
    chosen |= _variants(settings, chosen["model_type"])
    for key, value in chosen.items():
        if key not in _NOT_IN_THE_WEIGHTS and value != values[key]:
            raise InputError(f"{name} was trained with {key} {values[key]}, which cannot change to {value}")
    return type(trained).from_dict(values | chosen | changes | {"calibration": {}, "thresholds": {}})


def build_config(settings: Settings) -> tuple[ZarConfig, PreTrainedTokenizerBase]:
    config, tokenizer = _own_config(settings)
    if settings.teacher:
        _fit_teacher(config, load_config(locate(settings.teacher)), is_new(config, settings))
    return config, tokenizer


def is_new(config: ZarConfig, settings: Settings) -> bool:
    """The model's heads have not been trained."""
    return not (settings.start_from or config.continues_model)


def _fit_teacher(config: Any, teacher: Any, new: bool) -> None:
    """A new student takes the shape of its teacher's heads."""
    if any(getattr(one, "strategy", None) != "end_to_end" for one in (config, teacher)):
        raise InputError("--teacher needs both models to be zar-joint, with the strategy end_to_end")
    if new:
        config.projection_size, config.head_size = teacher._state_size, teacher.head_size
    elif config._state_size != teacher._state_size:
        raise InputError("--teacher has token vectors of another width than the model that is trained further")


def _own_config(settings: Settings) -> tuple[ZarConfig, PreTrainedTokenizerBase]:
    if settings.start_from:
        adapter = locate(settings.start_from)
        trained = load_config(adapter)
        if not is_adapter(adapter, {}):
            raise InputError(f"--start_from takes an adapter, and {adapter} is a whole model: pass it as --encoder")
        return _continued(trained, adapter, settings), load_tokenizer(adapter, trained)
    name = os.path.abspath(settings.encoder) if os.path.exists(settings.encoder) else settings.encoder
    with loading_encoder(settings.encoder):
        options = cache_first(name, "tokenizer.json", {})
        encoder = AutoConfig.from_pretrained(name, trust_remote_code=False, **options)
        if isinstance(encoder, ZarConfig):
            tokenizer = load_tokenizer(name, encoder)
        else:
            tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if isinstance(encoder, ZarConfig):
        return _continued(encoder, settings.encoder, settings, encoder_name=name, continues_model=True), tokenizer
    if not tokenizer.is_fast:
        raise InputError(f"{settings.encoder} has no fast tokenizer, which character offsets need")
    if not 0 <= settings.encoder_layers <= encoder.num_hidden_layers:
        raise InputError(f"--encoder_layers: {settings.encoder} has {encoder.num_hidden_layers} layers")
    if settings.window_size < MIN_WINDOW or settings.left_context < 0:
        raise InputError(f"--window_size must be at least {MIN_WINDOW}, and --left_context at least 0")
    encoder.num_hidden_layers = settings.encoder_layers or encoder.num_hidden_layers
    if getattr(encoder, "layer_types", None):
        encoder.layer_types = encoder.layer_types[: encoder.num_hidden_layers]
    for key, value in encoder.to_dict().items():
        if "dropout" in key and isinstance(value, float):
            setattr(encoder, key, settings.encoder_dropout)
    positions = getattr(encoder, "max_position_embeddings", settings.window_size)
    if "roberta" in encoder.model_type or encoder.model_type == "camembert":
        positions -= encoder.pad_token_id + 1  # their positions start after the padding index
    model_type = settings.model_type or ZarJointConfig.model_type
    chosen = _variants(settings, model_type)
    if settings.feed_forward_size:
        if encoder.model_type not in _NARROWABLE or not 0 < settings.feed_forward_size < encoder.intermediate_size:
            raise InputError(
                f"--feed_forward_size must be below the encoder's own, which is a {' or '.join(_NARROWABLE)}"
            )
        chosen["feed_forward_size"] = settings.feed_forward_size
    if model_type == ZarJointConfig.model_type:
        chosen |= {"left_context": settings.left_context, "head_size": settings.head_size}
    size = min(settings.window_size, tokenizer.model_max_length, positions)
    config = MODELS[model_type].config_class(encoder, encoder_name=name, languages=[], window_size=size, **chosen)
    return config, tokenizer


def build_model(config: ZarConfig, settings: Settings, bf16: bool = False) -> Any:
    """The whole model for full fine-tuning or a frozen encoder, or a `PeftModel` with LoRA on its linear layers."""
    options = {"attn_implementation": settings.attn_implementation} if settings.attn_implementation else {}
    model = MODELS[config.model_type].from_encoder(config, **options)
    model.encoder.requires_grad_(not settings.freeze_encoder)
    if not settings.start_from and (settings.freeze_encoder or not settings.lora_rank):
        return model
    linear = {name: m for name, m in model.encoder.named_modules(prefix="encoder") if isinstance(m, nn.Linear)}
    if settings.start_from:
        adapted = PeftModel.from_pretrained(model, locate(settings.start_from), is_trainable=True, torch_device="cpu")
        if settings.freeze_encoder:
            model.encoder.requires_grad_(False)
    else:
        adapted = get_peft_model(model, _lora(model, list(linear), settings))
    adapted.peft_config["default"].base_model_name_or_path = config.encoder_name
    if bf16:  # spare autocast from converting frozen weights, and LoRA's inputs to float32 and back, at every pass
        for layer in linear.values():
            layer.to(torch.bfloat16)
        for module in model.modules():
            if isinstance(module, LoraLayer):
                module.cast_input_dtype_enabled = False
    return adapted


def _lora(model: Any, linear: list[str], settings: Settings) -> LoraConfig:
    if not 0 <= settings.lora_first_layer < model.config.text_config.num_hidden_layers:
        raise InputError("--lora_first_layer must be one of the encoder's layers, counted from 0")
    frozen = tuple(f".{layer}." for layer in range(settings.lora_first_layer))
    targets = [name for name in linear if not any(layer in name for layer in frozen)]
    rank = settings.lora_rank
    return LoraConfig(r=rank, lora_alpha=rank, target_modules=targets, modules_to_save=model._heads())
