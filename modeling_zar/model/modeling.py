"""The joint model: one encoder pass per window finds mentions and zeros, and one softmax links both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional, init
from transformers import AutoModel, PreTrainedModel
from transformers.utils import ModelOutput

from .checkpoints import is_adapter, load_adapter, load_encoder, loading_encoder
from .configuration import ZarJointConfig
from .decoding import Graph, to_graph
from .document import Span
from .linker import Linker, link_losses, right_links
from .nodes import MENTION, SUBJECT, Gold, Nodes
from .predicates import token_labels
from .spans import SpanHead
from .windows import EncodedText, Window

HEADS = ("classifier", "span_head", "linker")
BATCH_TOKENS, PAD_MULTIPLE = 2048, 16
# Mentions outnumber zeros five to one, and zeros are the point.
TAG_WEIGHT, SPAN_WEIGHT, ZERO_LINK_WEIGHT = 1.5, 0.5, 2.0


@dataclass
class ZarJointOutput(ModelOutput):
    """`logits` is [batch, tokens, labels]: which arguments of the predicate at each token are omitted."""

    loss: Tensor | None = None
    logits: Tensor | None = None


@dataclass
class _Pass:
    """One window after the encoder."""

    text: int
    window: Window
    states: Tensor  # [tokens, hidden], without special tokens


class ZarPreTrainedModel(PreTrainedModel):
    config_class = ZarJointConfig
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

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


class ZarForJointCoreference(ZarPreTrainedModel):
    """Finds overt mentions and zeros in raw text, and links both to their antecedents."""

    def __init__(self, config: ZarJointConfig) -> None:
        super().__init__(config)
        self.encoder = _without_pooler(AutoModel.from_config(config.text_config))
        self.dropout = nn.Dropout(config.head_dropout)
        self.classifier = nn.Linear(config.text_config.hidden_size, config.num_labels)
        self.span_head = SpanHead(config)
        self.linker = Linker(config)
        self.post_init()

    @classmethod
    def from_encoder(cls, config: ZarJointConfig, **kwargs: Any) -> "ZarForJointCoreference":
        """The pretrained encoder that `config` names, with new heads unless it has trained ones. `kwargs` load it."""
        if config.continues_model:
            with loading_encoder(config.encoder_name):
                model = cls.from_pretrained(config.encoder_name, **kwargs)
            config.text_config = model.config.text_config
            model.config = config
            return model
        encoder = _without_pooler(load_encoder(config, **kwargs))
        with torch.device("meta"):
            model = cls(config)
        model.encoder = encoder
        config.text_config = encoder.config
        for name in HEADS:
            getattr(model, name).to_empty(device=encoder.device).apply(model._init_weights)
        return model

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load merged weights as usual, or an adapter, which is merged into the encoder that its config names."""
        if is_adapter(pretrained_model_name_or_path, kwargs):
            return load_adapter(cls, pretrained_model_name_or_path, kwargs)
        return super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        texts: Sequence[EncodedText] | None = None,
        labels: Sequence[Gold] | None = None,
        **kwargs: Any,
    ) -> ZarJointOutput:
        """Return per-token `logits` for `input_ids`, or the training `loss` for whole `texts` and their `labels`."""
        if texts is not None and labels is not None:
            return ZarJointOutput(loss=self._loss(texts, labels))
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **segments).last_hidden_state
        return ZarJointOutput(logits=self.classifier(states.to(self.classifier.weight.dtype)))

    @torch.no_grad()
    def _predict(
        self,
        texts: Sequence[EncodedText],
        predicates: Sequence[list[Span] | None],
        advance: Callable[[int], Any] | None = None,
    ) -> list[Graph]:
        """Score the links of each text. Given `predicates` are its zero subjects; `advance` is told of tokens done."""
        zeros = [None if spans is None else [(span, SUBJECT) for span in spans] for spans in predicates]
        parts: list[list[tuple[int, Nodes]]] = [[] for _ in texts]
        for one in self._encode(texts):
            with self._full_precision():
                logits = self.classifier(one.states)
                nodes, _ = self.span_head(one.states, logits, texts[one.text], one.window, zeros[one.text])
            parts[one.text].append((one.window.start, nodes))
            if advance:
                advance(one.window.end - one.window.owned)
        graphs: list[Graph] = [[] for _ in texts]
        for index, (text, found) in enumerate(zip(texts, parts, strict=True)):
            if found:
                nodes = Nodes.in_text_order([nodes for _, nodes in sorted(found, key=lambda part: part[0])])
                with self._full_precision():
                    graphs[index] = to_graph(nodes, self.linker(nodes, text))
        return graphs

    def _loss(self, texts: Sequence[EncodedText], labels: Sequence[Gold]) -> Tensor:
        tags = [torch.as_tensor(token_labels(gold, text)) for gold, text in zip(labels, texts, strict=True)]
        parts: list[list[Nodes]] = [[] for _ in texts]
        losses = []
        for one in list(self._encode(texts)):
            text, gold, window = texts[one.text], labels[one.text], one.window
            with self._full_precision():
                states = self.dropout(one.states)
                logits = self.classifier(states)
                target = tags[one.text][window.start : window.end].to(logits.device)
                losses.append(TAG_WEIGHT * functional.cross_entropy(logits, target, reduction="sum"))
                nodes, span_loss = self.span_head(states, logits, text, window, list(gold.zeros), gold)
            losses.append(SPAN_WEIGHT * span_loss)
            parts[one.text].append(nodes)
        for text, gold, found in zip(texts, labels, parts, strict=True):
            nodes = Nodes.in_text_order(found)
            right = right_links(nodes, gold)
            weights = torch.where(nodes.kinds == MENTION, 1.0, ZERO_LINK_WEIGHT)
            with self._full_precision():
                losses += [link_losses(links, right) @ weights[links.rows] for links in self.linker(nodes, text)]
        return torch.stack(losses).sum() / sum(len(text.ids) for text in texts)

    def _encode(self, texts: Sequence[EncodedText]) -> Iterator[_Pass]:
        """Run the encoder over every window, in batches of similar length."""
        queue = [(index, window) for index, text in enumerate(texts) for window in text.windows]
        queue.sort(key=lambda item: item[1].end - item[1].start)
        pad = self.config.text_config.pad_token_id or 0
        while queue:
            batch = [queue.pop()]
            rows = [texts[batch[0][0]].input_ids(batch[0][1])]
            # Few distinct lengths let the CPU's matrix kernels be reused.
            length = min(-(-len(rows[0]) // PAD_MULTIPLE) * PAD_MULTIPLE, self.config.window_size)
            while queue and (len(rows) + 1) * length <= BATCH_TOKENS:
                row = texts[queue[-1][0]].input_ids(queue[-1][1])
                if length - len(row) > 32:
                    break
                batch.append(queue.pop())
                rows.append(row)
            ids = torch.tensor([row + [pad] * (length - len(row)) for row in rows], device=self.device)
            mask = torch.tensor([[1] * len(row) + [0] * (length - len(row)) for row in rows], device=self.device)
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            for (index, window), own in zip(batch, states.to(self.classifier.weight.dtype), strict=True):
                skip = len(texts[index].prefix)
                yield _Pass(index, window, own[skip : skip + window.end - window.start])

    def _full_precision(self) -> torch.autocast:
        """The heads are small and sum many logits, so mixed precision is for the encoder alone."""
        return torch.autocast(self.device.type, enabled=False)


def _without_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder
