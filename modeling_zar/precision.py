"""The encoder's number format. The heads stay in float32: they are small, and sum many logits."""

import torch

from .int8 import quantize
from .model.errors import InputError
from .model.pretrained import ZarPreTrainedModel

DTYPES = ("float32", "bfloat16", "int8")


def cpu_has_bfloat16() -> bool:
    """Without AVX-512 or ARM's instructions, bfloat16 is emulated, and many times slower than float32."""
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def checked_dtype(dtype: str | torch.dtype | None, device: torch.device) -> str:
    if dtype is None:
        native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        return "bfloat16" if native else "float32"
    name = str(dtype).removeprefix("torch.")
    if name not in DTYPES:
        raise InputError(f"dtype must be one of {', '.join(DTYPES)}, not {name}")
    if name == "int8" and device.type != "cpu":
        raise InputError(f"int8 runs on a CPU, not on {device}")
    if name == "int8" and not torch.backends.mkldnn.is_available():
        raise InputError("int8 needs a build of torch with oneDNN, which this one is not")
    return name


def set_dtype(model: ZarPreTrainedModel, name: str) -> None:
    if name == "int8":
        quantize(model.encoder, model.config.text_config.vocab_size, model.config.window_size)
    else:
        model.encoder.to(getattr(torch, name))
