"""The pipeline of Aloraini et al. 2022, 4.1: each zero picks one of the clusters of overt mentions.

A cluster that begins after the zero is shown by its first mention. The outside referents are choices too, since our
corpora have zeros that are not anaphoric.
"""

from bisect import bisect_left
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration import ZarJointConfig
from .decoding import KEPT_CHOICES, MIN_CHOICE, Graph, Node, Referent
from .document import OUTSIDE, Span
from .gaps import Gaps
from .linker import TOKEN_BUCKETS, signed_bucket
from .nodes import KINDS, Gold, Nodes
from .windows import EncodedText


@dataclass
class Pick:
    """One zero's choice."""

    mentions: list[int]
    """The node that shows each candidate cluster."""
    log_probs: Tensor  # [OUTSIDE + mentions]


def shown_clusters(
    cluster_of: Mapping[int, Hashable], starts: list[int], zeros: list[Span], config: ZarJointConfig
) -> list[list[int]]:
    """For each zero, one mention of each cluster that has a mention within reach. `starts` are all nodes' offsets."""
    mentions = sorted(cluster_of)
    first = {cluster_of[index]: index for index in reversed(mentions)}
    shown = []
    for zero in zeros:
        cut = bisect_left(mentions, zero.start, key=starts.__getitem__)
        own = {cluster_of[index]: first[cluster_of[index]] for index in mentions[cut : cut + config.max_postcedents]}
        for index in mentions[max(0, cut - config.max_antecedents) : cut]:
            own[cluster_of[index]] = index if config.cluster_mention == "last" else first[cluster_of[index]]
        shown.append(sorted(own.values()))
    return shown


class ClusterChooser(nn.Module):
    """A feed-forward network on equation 13's concatenation, whose first layer is computed in parts."""

    def __init__(self, config: ZarJointConfig) -> None:
        super().__init__()
        size = config.head_size
        self.gap = nn.Linear(2 * config._state_size, size)
        self.kind = nn.Embedding(len(KINDS), size)
        self.cluster = nn.Linear(size, size)
        self.same_sentence = nn.Embedding(2, size)
        self.distance = nn.Embedding(2 * TOKEN_BUCKETS, size)
        self.score = nn.Linear(size, 1)
        self.outside = nn.Linear(size, len(OUTSIDE))

    def forward(
        self, text: EncodedText, gaps: Gaps, zeros: list[tuple[Span, int]], nodes: Nodes, shown: list[list[int]]
    ) -> list[Pick]:
        starts, ends = nodes.spans.cpu().numpy().T
        tokens, sentences = (nodes.kinds.new_tensor(a) for a in (text.token_at[ends - 1], text.sentence_at[starts]))
        clusters = self.cluster(nodes.vectors)
        kinds = nodes.kinds.new_tensor([kind for _, kind in zeros])
        vectors = self.gap(gaps.vectors[[gaps.after(span) for span, _ in zeros]]) + self.kind(kinds)
        picks = []
        for (span, _), vector, mentions in zip(zeros, vectors, shown, strict=True):
            own = nodes.kinds.new_tensor(mentions)
            same = self.same_sentence((sentences[own] == int(text.sentence_at[span.start])).long())
            distance = self.distance(signed_bucket(int(text.token_at[span.start]) - tokens[own], TOKEN_BUCKETS))
            scores = self.score(functional.silu(vector + clusters[own] + same + distance))[:, 0] + nodes.log_probs[own]
            picks.append(Pick(mentions, torch.cat([self.outside(functional.silu(vector)), scores]).log_softmax(0)))
        return picks


def gold_clusters(nodes: Nodes, gold: Gold) -> dict[int, int]:
    """Each node's gold entity. Any other candidate is a cluster of its own, with a negative number."""
    return {index: gold.mentions.get(span, -1 - index) for index, (span, _) in enumerate(nodes.listed())}


def pick_loss(pick: Pick, cluster_of: Mapping[int, int], referents: list[int | str], gold: Gold) -> Tensor:
    """Equation 24. A zero of an entity with no overt mention may take any outside referent."""
    unmentioned = any(isinstance(r, int) and r not in gold.mentions.values() for r in referents)
    right = [name in referents or unmentioned for name in OUTSIDE]
    right += [cluster_of[index] in referents for index in pick.mentions]
    return -pick.log_probs[right].logsumexp(0) if any(right) else pick.log_probs.new_zeros(())


def picked(zeros: Mapping[tuple[Span, int], float], picks: list[Pick]) -> Graph:
    """The zeros as nodes, to follow the overt mentions in a graph."""
    graph = []
    for ((span, kind), probability), pick in zip(zeros.items(), picks, strict=True):
        names: list[Referent] = [*OUTSIDE, *pick.mentions]
        values, columns = pick.log_probs.exp().topk(min(KEPT_CHOICES, len(names)))
        choices = {names[c]: p for c, p in zip(columns.tolist(), values.tolist(), strict=True) if p > MIN_CHOICE}
        graph.append(Node(span, kind, probability, choices))
    return graph
