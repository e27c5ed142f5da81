"""What the heads pass to each other: mentions and zeros as the nodes of one graph, and their gold labels."""

from dataclasses import dataclass, field, fields

import torch
from torch import Tensor

from .document import Span

MENTION, SUBJECT, OBJECT = KINDS = range(3)
KIND_OF_ROLE = {"subject": SUBJECT, "object": OBJECT}
Zeros = dict[tuple[Span, int], float]
"""The probability of each predicate and kind."""


@dataclass
class Nodes:
    """Candidate mentions and zeros. A zero's span is its predicate."""

    spans: Tensor  # [nodes, 2], characters of the plain text
    kinds: Tensor  # [nodes]
    log_probs: Tensor  # [nodes], that the mention or zero exists
    vectors: Tensor  # [nodes, head_size]

    def __len__(self) -> int:
        return len(self.kinds)

    @classmethod
    def in_text_order(cls, parts: list["Nodes"]) -> "Nodes":
        """Join nodes by start; of two that start together, zeros and then longer spans come first."""
        spans, kinds, *rest = (torch.cat([getattr(part, f.name) for part in parts]) for f in fields(cls))
        order = torch.argsort(-spans[:, 1], stable=True)
        order = order[torch.argsort(2 * spans[order, 0] + (kinds[order] == MENTION), stable=True)]
        return cls(*(column[order] for column in (spans, kinds, *rest)))

    def select(self, keep: list[bool]) -> "Nodes":
        mask = self.kinds.new_tensor(keep).bool()
        return Nodes(*(getattr(self, f.name)[mask] for f in fields(self)))

    def vectors_in(self, indices: Tensor, other: "Nodes | None") -> Tensor:
        """The vectors of these nodes, each taken from `other` where that has the same node."""
        vectors = self.vectors[indices]
        if not other:
            return vectors
        same = (self.spans[indices][:, None] == other.spans[None]).all(2)  # [indices, other]
        found, match = (same & (self.kinds[indices][:, None] == other.kinds[None])).max(1)
        return torch.where(found[:, None], other.vectors[match], vectors)

    def listed(self) -> list[tuple[Span, int]]:
        return [(Span(*span), kind) for span, kind in zip(self.spans.tolist(), self.kinds.tolist(), strict=True)]


@dataclass
class Gold:
    """The labels of one text that the model can represent, in offsets of the plain text."""

    mentions: dict[Span, int] = field(default_factory=dict)
    """Each mention's entity."""
    zeros: dict[tuple[Span, int], list[int | str]] = field(default_factory=dict)
    """The right referents of each predicate and kind."""
    verbs: list[Span] | None = None
    """The words that the corpus tags as verbs."""


def distance_bucket(distance: Tensor, buckets: int) -> Tensor:
    """Exact up to 4, then two buckets for each doubling."""
    coarse = (2 * torch.log2(distance.clamp(min=1).float())).long()
    return torch.where(distance < 5, distance, coarse + 1).clamp(0, buckets - 1)
