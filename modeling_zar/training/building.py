"""The model that a recipe asks for."""

import os
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import nn
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from ..loading import load_tokenizer
from ..model.checkpoints import cache_first, loading_encoder
from ..model.configuration import ZarJointConfig
from ..model.errors import InputError
from ..model.modeling import HEADS, ZarForJointCoreference
from .recipe import Settings

MIN_WINDOW = 16
_OF_AN_EXPORT = ("auto_map", "custom_pipelines")


def build_config(settings: Settings) -> tuple[ZarJointConfig, PreTrainedTokenizerBase]:
    name = os.path.abspath(settings.encoder) if os.path.exists(settings.encoder) else settings.encoder
    with loading_encoder(settings.encoder):
        options = cache_first(name, "tokenizer.json", {})
        encoder = AutoConfig.from_pretrained(name, trust_remote_code=False, **options)
        if isinstance(encoder, ZarJointConfig):  # a trained model keeps its own shape
            tokenizer = load_tokenizer(name, encoder)
            values = {key: value for key, value in encoder.to_dict().items() if key not in _OF_AN_EXPORT}
            return ZarJointConfig.from_dict(values | {"encoder_name": name, "continues_model": True}), tokenizer
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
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
    config = ZarJointConfig(
        text_config=encoder,
        encoder_name=name,
        languages=[],
        window_size=min(settings.window_size, tokenizer.model_max_length, positions),
        left_context=settings.left_context,
        head_size=settings.head_size,
    )
    return config, tokenizer


def build_model(config: ZarJointConfig, settings: Settings, bf16: bool = False) -> Any:
    """The whole model for full fine-tuning, or a `PeftModel` with LoRA on every linear layer of the encoder."""
    options = {"attn_implementation": settings.attn_implementation} if settings.attn_implementation else {}
    model = ZarForJointCoreference.from_encoder(config, **options)
    if not settings.lora_rank:
        return model
    if not 0 <= settings.lora_first_layer < config.text_config.num_hidden_layers:
        raise InputError("--lora_first_layer must be one of the encoder's layers, counted from 0")
    linear = {name: m for name, m in model.encoder.named_modules(prefix="encoder") if isinstance(m, nn.Linear)}
    frozen = tuple(f".{layer}." for layer in range(settings.lora_first_layer))
    targets = [name for name in linear if not any(layer in name for layer in frozen)]
    lora = LoraConfig(
        r=settings.lora_rank, lora_alpha=settings.lora_rank, target_modules=targets, modules_to_save=list(HEADS)
    )
    adapted = get_peft_model(model, lora)
    adapted.peft_config["default"].base_model_name_or_path = config.encoder_name
    if bf16:  # spare autocast from converting frozen weights, and LoRA's inputs to float32 and back, at every pass
        for layer in linear.values():
            layer.to(torch.bfloat16)
        for name in targets:
            model.get_submodule(name).cast_input_dtype_enabled = False
    return adapted
