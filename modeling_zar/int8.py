"""The encoder's linear layers in 8-bit integers, on oneDNN's kernels.

torch's stock dynamic quantization has one scale for a whole batch. A few values in a pretrained encoder are many times
larger than the rest, so that scale loses most of the others, and an answer depends on its neighbours. Here each token
has its own scale. Channels that are always large are first evened out against the weights. A feed-forward layer's
spikes, which move with the token, are spread over their neighbours by a rotation.
"""

from functools import cache, reduce
from typing import Any

import torch
from torch import Tensor, nn

from .model.errors import ModelError

LEVELS = 127  # of weights, each way from zero
SAMPLE_TOKENS = 192
ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * 5)  # Hadamard's, of 32 channels


def _products(whole: Tensor, packed: Tensor, scales: Tensor, zero_points: Tensor) -> Tensor:
    return torch.ops.onednn.qlinear_pointwise(
        whole, 1.0, 0, packed, scales, zero_points, None, 1.0, 0, torch.float32, "none", [], ""
    )


@cache
def _input_levels() -> int:
    """All of a byte's, unless the largest products saturate: without VNNI, two of them must fit in 16 bits."""
    size, top = 64, 255
    packed = torch.ops.onednn.qlinear_prepack(torch.full((size, size), LEVELS, dtype=torch.int8), None)
    whole = torch.full((size, size), top, dtype=torch.uint8)
    sums = _products(whole, packed, torch.ones(size), torch.zeros(size, dtype=torch.long))
    return top if bool((sums == size * top * LEVELS).all()) else LEVELS


class Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        """`sample` is [tokens, inputs], and shows which channels are large."""
        super().__init__()
        weight, mean, spread = layer.weight, sample.mean(0), sample.std(0)
        self.rotates = layer.in_features > layer.out_features and not layer.in_features % len(ROTATION)
        self.even = ((weight.norm(dim=0) + 1e-6) / (spread + 0.1 * spread.mean() + 1e-6)).sqrt()  # [inputs]
        self.shift = -mean * self.even
        bias = weight @ mean + (0 if layer.bias is None else layer.bias)
        weight = self._rotated(weight / self.even)
        self.scales = weight.abs().amax(1).clamp(min=1e-12) / LEVELS  # [outputs]
        whole = (weight / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.offsets = torch.stack([whole.sum(1) * self.scales, bias])  # [2, outputs]

    def _save_to_state_dict(self, *args: Any, **kwargs: Any) -> None:
        raise ModelError("an int8 model cannot be saved: load it in float32 for that")

    def _rotated(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, len(ROTATION)) @ ROTATION).view(rows.shape) if self.rotates else rows

    def forward(self, inputs: Tensor) -> Tensor:
        rows = self._rotated(torch.addcmul(self.shift, inputs.flatten(0, -2), self.even))  # [tokens, inputs]
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).clamp_(min=1e-12) / _input_levels()
        whole = rows.sub_(low - step / 2).div_(step).clamp_(max=_input_levels()).to(torch.uint8)
        products = _products(whole, self.packed, self.scales, self.zero_points)
        outputs = products.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], 1), self.offsets)
        return outputs.unflatten(0, inputs.shape[:-1])


@torch.no_grad()
def quantize(encoder: nn.Module, vocabulary: int, window: int) -> None:
    """Replace every linear layer. The large channels are the same for any text, so seeded random tokens show them."""
    layers = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    made: dict[nn.Module, Int8Linear] = {}

    def make(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        made[layer] = Int8Linear(layer, inputs[0].flatten(0, -2))

    hooks = [layer.register_forward_pre_hook(make) for layer in layers.values()]
    ids = torch.randint(vocabulary, (1, min(SAMPLE_TOKENS, window)), generator=torch.Generator().manual_seed(0))
    encoder(input_ids=ids, attention_mask=torch.ones_like(ids))
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        encoder.set_submodule(name, made.get(layer, layer))
