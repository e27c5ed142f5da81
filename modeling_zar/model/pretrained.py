"""What both models share: an encoder under their heads, loading, and batches of rows of tokens."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import init
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from .checkpoints import is_adapter, load_adapter, load_encoder, loading_encoder
from .configuration import ZarConfig
from .document import Document
from .passages import Passage

PAD_MULTIPLE = 16
# A batch's most tokens, and its most padding in all. A batch costs a CPU about as much as 24 more tokens.
CPU_BATCH, ACCELERATOR_BATCH = (2048, 48), (32768, 4096)
Advance = Callable[[int], Any]
"""Is told how many more characters are done."""


@dataclass
class ZarOutput(ModelOutput):
    """`logits` is [batch, tokens, labels], and `config.id2label` names the labels."""

    loss: Tensor | None = None
    logits: Tensor | None = None


class ZarPreTrainedModel(PreTrainedModel):
    config_class: Any = ZarConfig
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: ZarConfig) -> None:
        super().__init__(config)
        self.encoder = _trimmed(AutoModel.from_config(config.text_config), config)
        self.dropout = nn.Dropout(config.head_dropout)

    def post_init(self) -> None:
        self._keep_in_fp32_modules_strict = self._heads()  # `dtype` is for the encoder: see `_full_precision`
        super().post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=0.5 * module.in_features**-0.5)
            init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.3)
        elif isinstance(module, nn.LayerNorm):
            init.ones_(module.weight)
            init.zeros_(module.bias)
        elif isinstance(module, nn.LSTM):
            for parameter in module.parameters():
                init.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)

    @classmethod
    def from_encoder(cls, config: ZarConfig, **kwargs: Any) -> Self:
        """The pretrained encoder that `config` names, with new heads unless it has trained ones. `kwargs` load it."""
        if config.continues_model:
            with loading_encoder(config.encoder_name):
                model = cls.from_pretrained(config.encoder_name, **kwargs)
            config.text_config = model.config.text_config
            model.config = config
            return model
        encoder = _trimmed(load_encoder(config, **kwargs), config)
        with torch.device("meta"):
            model = cls(config)
        model.encoder = encoder
        config.text_config = encoder.config
        for name in model._heads():
            getattr(model, name).to_empty(device=encoder.device).apply(model._init_weights)
        return model

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load merged weights as usual, or an adapter, which is merged into the encoder that its config names."""
        if is_adapter(pretrained_model_name_or_path, kwargs):
            return load_adapter(cls, pretrained_model_name_or_path, kwargs)
        return super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)

    def _resolve(
        self, passages: Sequence[Passage], tokenizer: PreTrainedTokenizerBase, advance: Advance | None = None
    ) -> list[Document]:
        """The entities and zeros of each passage, in offsets of the user's text."""
        raise NotImplementedError

    def _heads(self) -> list[str]:
        return [name for name, _ in self.named_children() if name not in ("encoder", "dropout")]

    def _batches(self, rows: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Rows of similar length, the longest first: their indices, padded ids and attention mask."""
        queue = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        pad = self.config.text_config.pad_token_id or 0
        most, spare = CPU_BATCH if self.device.type == "cpu" else ACCELERATOR_BATCH
        # In half precision each shape compiles its own kernels, so there are few shapes.
        multiple = PAD_MULTIPLE if self.encoder.dtype.itemsize < 4 or torch.is_autocast_enabled(self.device.type) else 1
        while queue:
            batch, padding = [queue.pop()], 0
            length = min(-(-len(rows[batch[0]]) // multiple) * multiple, self.config.window_size)
            while queue and (len(batch) + 1) * length <= most:
                if (padding := padding + max(0, length - multiple + 1 - len(rows[queue[-1]]))) > spare:
                    break
                batch.append(queue.pop())
            ids = torch.tensor([[*rows[i], *[pad] * (length - len(rows[i]))] for i in batch], device=self.device)
            mask = torch.arange(length, device=self.device) < ids.new_tensor([len(rows[i]) for i in batch])[:, None]
            yield batch, ids, mask.long()

    def _full_precision(self) -> torch.autocast:
        """The heads are small and sum many logits, so mixed precision is for the encoder alone."""
        return torch.autocast(self.device.type, enabled=False)


def _trimmed(encoder: PreTrainedModel, config: ZarConfig) -> PreTrainedModel:
    """Without its pooler, and with the first `feed_forward_size` units of each feed-forward layer."""
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    size = config.feed_forward_size
    if not size:
        return encoder
    for layer in encoder.modules():
        if isinstance(layer, nn.Linear) and layer.out_features == encoder.config.intermediate_size:
            layer.weight, layer.bias = (nn.Parameter(own[:size].clone()) for own in (layer.weight, layer.bias))
            layer.out_features = size
        elif isinstance(layer, nn.Linear) and layer.in_features == encoder.config.intermediate_size:
            layer.weight, layer.in_features = nn.Parameter(layer.weight[:, :size].clone()), size
    return encoder
