"""The joint model: the encoder's windows give mentions, and `config.strategy` says how zeros join them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedTokenizerBase

from .clusters import ClusterChooser, gold_clusters, pick_loss, picked, shown_clusters
from .configuration import ZarJointConfig
from .decoding import Graph, cluster_mentions, decode, surviving_mentions, to_graph
from .document import Document, Span
from .gaps import GapIdentifier, Gaps, identification_loss, identify
from .linker import Linker, link_losses, right_links
from .markers import MarkedText
from .nodes import MENTION, Gold, Nodes, Zeros
from .passages import Passage
from .predicates import token_labels
from .pretrained import Advance, ZarOutput, ZarPreTrainedModel
from .spans import SpanHead
from .windows import EncodedText, Window

# Mentions outnumber zeros five to one, and zeros are the point.
TAG_WEIGHT, SPAN_WEIGHT, ZERO_LINK_WEIGHT = 1.5, 0.5, 2.0
TEACHER_WEIGHT = 30.0  # on the mean squared error of a token's vector


@dataclass
class _Pass:
    """One window after the encoder."""

    window: Window
    states: Tensor  # [tokens, hidden], without special tokens


@dataclass
class _Found:
    """What outlives the windows of one text."""

    nodes: Nodes | None = None
    contexts: dict[Window, Nodes] = field(default_factory=dict)
    """The nodes in each window's left context, with that window's vectors.

    A vector tells who is meant relative to its window, such as "the first person named here". Without these, a
    zero would be compared with the same mention as the window before saw it, and take someone else.
    """


class ZarForJointCoreference(ZarPreTrainedModel):
    """Finds overt mentions and zeros in raw text, and links both to their antecedents."""

    config_class = ZarJointConfig

    def __init__(self, config: ZarJointConfig) -> None:
        super().__init__(config)
        if config.projection_size:
            self.projection = nn.Linear(config.text_config.hidden_size, config.projection_size)
        self.classifier = nn.Linear(config._state_size, config.num_labels)
        self.span_head = SpanHead(config)
        self.linker = Linker(config)
        if config.strategy != "end_to_end":
            self.identifier = GapIdentifier(config)
        if config.strategy == "pipeline":
            self.chooser = ClusterChooser(config)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        texts: Sequence[EncodedText] | None = None,
        labels: Sequence[Gold] | None = None,
        marked: Sequence[tuple[EncodedText, Gold]] = (),
        taught: Sequence[Tensor] = (),
        **kwargs: Any,
    ) -> ZarOutput:
        """Return per-token `logits` for `input_ids`, or the training `loss` for whole `texts` and their `labels`.

        The `joint` strategy also trains on each text and its labels with the zeros `marked`. In distilling,
        `taught` has the teacher's token vectors for each text.
        """
        if texts is not None and labels is not None:
            return ZarOutput(loss=self._loss(texts, labels, marked, taught))
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **segments).last_hidden_state
        return ZarOutput(logits=self.classifier(self._for_heads(states)))

    def _for_heads(self, states: Tensor) -> Tensor:
        states = states.to(self.classifier.weight.dtype)
        with self._full_precision():
            return self.projection(states) if self.config.projection_size else states

    @torch.no_grad()
    def _resolve(
        self, passages: Sequence[Passage], tokenizer: PreTrainedTokenizerBase, advance: Advance | None = None
    ) -> list[Document]:
        texts = [EncodedText(passage.plain, tokenizer, self.config) for passage in passages]
        if self.config.strategy == "end_to_end":
            found = self._nodes(texts, [passage.zeros for passage in passages], advance)
            graphs = list(map(self._graph, found, texts))
        elif self.config.strategy == "pipeline":
            graphs = list(map(self._pipeline_graph, passages, texts, self._passes(texts, advance)))
        else:
            graphs = self._joint_graphs(passages, texts, tokenizer, advance)
        pairs = zip(graphs, passages, strict=True)
        return [decode(graph, passage.plain, self.config.chain_scores) for graph, passage in pairs]

    @torch.no_grad()
    def _detect(self, passages: Sequence[Passage], tokenizer: PreTrainedTokenizerBase) -> list[Zeros]:
        """The zeros that `end_to_end` finds, for a model that detects none."""
        texts = [EncodedText(passage.plain, tokenizer, self.config) for passage in passages]
        return [
            {key: p for key, p in zip(n.listed(), n.log_probs.exp().tolist(), strict=True) if key[1] != MENTION}
            if n
            else {}
            for n in (found.nodes for found in self._nodes(texts, [None] * len(texts)))
        ]

    def _nodes(
        self,
        texts: Sequence[EncodedText],
        zeros: Sequence[Zeros | None],
        advance: Advance | None = None,
        known: Sequence[list[Span]] | None = None,
    ) -> list[_Found]:
        """Each text's candidate mentions, its `known` mentions, and its given or detected zeros."""
        parts: list[list[tuple[int, Nodes]]] = [[] for _ in texts]
        found = [_Found() for _ in texts]
        given: dict[tuple[int, Window], Zeros] = defaultdict(dict)
        for index, (text, own) in enumerate(zip(texts, zeros, strict=True)):
            for zero, probability in own.items() if own and text.windows else []:
                given[index, text.owner(zero[0].start)][zero] = probability
        for index, one in self._encode(texts, advance):
            with self._full_precision():
                logits, sure = self.classifier(one.states), known[index] if known else []
                own = None if zeros[index] is None else given[index, one.window]
                nodes, _ = self.span_head(one.states, logits, texts[index], one.window, own, known=sure)
                if size := one.window.owned - one.window.start:
                    context = Window(one.window.start, one.window.start, one.window.owned)
                    tags = logits[:size] if self.config.strategy == "end_to_end" else None
                    seen, _ = self.span_head(one.states[:size], tags, texts[index], context, known=sure)
                    found[index].contexts[one.window] = seen
            parts[index].append((one.window.start, nodes))
        for whole, own_parts in zip(found, parts, strict=True):
            if own_parts:
                whole.nodes = Nodes.in_text_order([nodes for _, nodes in sorted(own_parts, key=lambda part: part[0])])
        return found

    def _graph(self, found: _Found, text: EncodedText) -> Graph:
        with self._full_precision():
            return to_graph(found.nodes, self.linker(found.nodes, text, found.contexts)) if found.nodes else []

    def _pipeline_graph(self, passage: Passage, text: EncodedText, passes: list[_Pass]) -> Graph:
        if not passes:
            return []
        with self._full_precision():
            gaps = Gaps(text, _owned_states(passes))
            zeros = identify(gaps, self.identifier(gaps), passage.verbs) if passage.zeros is None else passage.zeros
            nodes = Nodes.in_text_order([self.span_head(one.states, None, text, one.window, {})[0] for one in passes])
            graph = self._graph(_Found(nodes), text)
            clusters = cluster_mentions(graph, surviving_mentions(graph))
            shown = shown_clusters(clusters, nodes.spans[:, 0].tolist(), [span for span, _ in zeros], self.config)
            return graph + picked(zeros, self.chooser(text, gaps, list(zeros), nodes, shown))

    def _joint_graphs(
        self,
        passages: Sequence[Passage],
        texts: Sequence[EncodedText],
        tokenizer: PreTrainedTokenizerBase,
        advance: Advance | None,
    ) -> list[Graph]:
        zeros = [passage.zeros or {} for passage in passages]
        unknown = [index for index, passage in enumerate(passages) if passage.zeros is None and texts[index].windows]
        for index, passes in zip(unknown, self._passes([texts[index] for index in unknown]), strict=True):
            with self._full_precision():
                gaps = Gaps(texts[index], _owned_states(passes))
                zeros[index] = identify(gaps, self.identifier(gaps), passages[index].verbs)
        marked = [MarkedText(passage.plain.text, own) for passage, own in zip(passages, zeros, strict=True)]
        texts = [EncodedText(one.plain, tokenizer, self.config) for one in marked]
        markers = [sorted(one.markers.values()) for one in marked]
        graphs = []
        for index, found in enumerate(self._nodes(texts, [{} for _ in texts], advance, markers)):
            one, whole = marked[index], set(markers[index])
            if nodes := found.nodes:
                found.nodes = nodes.select([span in whole or bool(one.to_unmarked(span)) for span, _ in nodes.listed()])
            graphs.append(one.unmarked(self._graph(found, texts[index]), zeros[index]))
        return graphs

    def _loss(
        self,
        texts: Sequence[EncodedText],
        labels: Sequence[Gold],
        marked: Sequence[tuple[EncodedText, Gold]],
        taught: Sequence[Tensor],
    ) -> Tensor:
        every = self._passes([*texts, *(text for text, _ in marked)])
        losses = [
            TEACHER_WEIGHT * (_owned_states(passes) - own).square().mean(1).sum()
            for passes, own in zip(every, taught, strict=False)
        ]
        with self._full_precision():
            for one in (one for passes in every for one in passes):
                one.states = self.dropout(one.states)
            for text, gold, passes in zip(texts, labels, every, strict=False):
                losses.append(TAG_WEIGHT * self._tag_loss(text, gold, passes))
                if self.config.strategy == "end_to_end":
                    losses.append(self._chain_loss(text, gold, passes)[1])
                    continue
                gaps = Gaps(text, _owned_states(passes))
                losses.append(
                    TAG_WEIGHT * identification_loss(gaps, self.identifier(gaps), list(gold.zeros), gold.verbs)
                )
                if self.config.strategy == "pipeline":
                    nodes, loss = self._chain_loss(text, Gold(gold.mentions), passes)
                    losses += [loss, *(ZERO_LINK_WEIGHT * own for own in self._pick_losses(text, gold, gaps, nodes))]
            for (text, gold), passes in zip(marked, every[len(texts) :], strict=True):
                losses.append(self._chain_loss(text, gold, passes)[1])
        return torch.stack(losses).sum() / sum(len(text.ids) for text in texts)

    def _tag_loss(self, text: EncodedText, gold: Gold, passes: list[_Pass]) -> Tensor:
        """Only `end_to_end` detects zeros by tags. The others have them for `logits`, and do not learn from them."""
        tags = torch.as_tensor(token_labels(gold, text), device=self.device)
        states = torch.cat([one.states for one in passes])
        logits = self.classifier(states if self.config.strategy == "end_to_end" else states.detach())
        targets = torch.cat([tags[one.window.start : one.window.end] for one in passes])
        return functional.cross_entropy(logits, targets, reduction="sum")

    def _chain_loss(self, text: EncodedText, gold: Gold, passes: list[_Pass]) -> tuple[Nodes, Tensor]:
        """The candidates, and the loss of finding and linking them."""
        zeros = dict.fromkeys(gold.zeros, 1.0)
        parts, losses = zip(*(self.span_head(p.states, None, text, p.window, zeros, gold) for p in passes), strict=True)
        nodes = Nodes.in_text_order(list(parts))
        right = right_links(nodes, gold)
        weights = torch.where(nodes.kinds == MENTION, 1.0, ZERO_LINK_WEIGHT)
        linking = sum(link_losses(links, right) @ weights[links.rows] for links in self.linker(nodes, text))
        return nodes, SPAN_WEIGHT * torch.stack(losses).sum() + linking

    def _pick_losses(self, text: EncodedText, gold: Gold, gaps: Gaps, nodes: Nodes) -> list[Tensor]:
        clusters = gold_clusters(nodes, gold)
        shown = shown_clusters(clusters, nodes.spans[:, 0].tolist(), [span for span, _ in gold.zeros], self.config)
        picks = self.chooser(text, gaps, list(gold.zeros), nodes, shown)
        return [pick_loss(pick, clusters, own, gold) for pick, own in zip(picks, gold.zeros.values(), strict=True)]

    def _encode(self, texts: Sequence[EncodedText], advance: Advance | None = None) -> Iterator[tuple[int, _Pass]]:
        """Run the encoder over every window, in no fixed order. Each comes with its text's index."""
        queue = [(index, window) for index, text in enumerate(texts) for window in text.windows]
        for batch, ids, mask in self._batches([texts[index].input_ids(window) for index, window in queue]):
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            for row, own in zip(batch, self._for_heads(states), strict=True):
                index, window = queue[row]
                skip = len(texts[index].prefix)
                yield index, _Pass(window, own[skip : skip + window.end - window.start])
                if advance:
                    advance(texts[index].characters(window))

    def _passes(self, texts: Sequence[EncodedText], advance: Advance | None = None) -> list[list[_Pass]]:
        """Each text's windows, in order."""
        passes: list[list[_Pass]] = [[] for _ in texts]
        for index, one in self._encode(texts, advance):
            passes[index].append(one)
        return [sorted(own, key=lambda one: one.window.owned) for own in passes]

    def _token_states(self, texts: Sequence[EncodedText]) -> list[Tensor]:
        return list(map(_owned_states, self._passes(texts)))


def _owned_states(passes: list[_Pass]) -> Tensor:
    """One vector for each token of a text: [tokens, hidden]."""
    return torch.cat([one.states[one.window.owned - one.window.start :] for one in passes])
