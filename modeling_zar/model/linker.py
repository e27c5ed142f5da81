"""The head that links each mention and zero to an antecedent, with one softmax.

A mention chooses an earlier mention or starts an entity. A zero chooses an earlier mention or zero, a later
mention, or an outside referent. Candidates are bounded, so cost is linear in the length of the text.
"""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration import ZarJointConfig
from .document import OUTSIDE
from .nodes import KINDS, MENTION, Gold, Nodes, distance_bucket
from .windows import EncodedText, Window

NEW = 0  # the first columns of the softmax: a new entity, then the outside referents
NO_LINK_COLUMNS = 1 + len(OUTSIDE)
BLOCK, HEADS, PAIR_SIZE, GRAM_BUCKETS = 128, 8, 64, 509
TOKEN_BUCKETS, SENTENCE_BUCKETS, SPELLING_FEATURES = 21, 9, 5


@dataclass
class Links:
    """The scores of a block of nodes."""

    rows: Tensor  # [rows], node indices
    columns: Tensor  # [columns], node indices
    log_probs: Tensor  # [rows, NO_LINK_COLUMNS + columns]


class _Layout:
    """Where the nodes stand and how they are spelled."""

    def __init__(self, nodes: Nodes, text: EncodedText) -> None:
        spans = nodes.spans.cpu().numpy()
        device = nodes.spans.device
        self.first = torch.as_tensor(text.token_at[spans[:, 0]], device=device)
        self.last = torch.as_tensor(text.token_at[spans[:, 1] - 1], device=device)
        self.sentence = torch.as_tensor(text.sentence_at[spans[:, 0]], device=device)
        self.names = [text.plain.text[start:end].casefold() for start, end in spans.tolist()]
        keys = [(name, name.split()[0], name.split()[-1]) for name in self.names]
        self.keys = nodes.spans.new_tensor([[zlib.crc32(key.encode()) for key in row] for row in keys])  # [nodes, 3]
        latest: dict[str, int] = {}
        namesakes = list(range(len(nodes)))
        for index in (nodes.kinds == MENTION).nonzero()[:, 0].tolist():
            namesakes[index] = latest.get(self.names[index], index)
            latest[self.names[index]] = index
        self.namesake = nodes.spans.new_tensor(namesakes)  # the last mention spelled the same, however far back

    def blocks(self, windows: list[Window]) -> Iterator[tuple[Window, int, int]]:
        """Runs of at most `BLOCK` nodes that start in one window's own tokens."""
        cuts = torch.searchsorted(self.first, self.first.new_tensor([window.end for window in windows])).tolist()
        for window, first, end in zip(windows, [0, *cuts], cuts, strict=False):
            yield from ((window, start, min(start + BLOCK, end)) for start in range(first, end, BLOCK))

    def grams(self, indices: Tensor) -> Tensor:
        """The letter pairs of each node, hashed: [indices, GRAM_BUCKETS]."""
        bags = np.zeros((len(indices), GRAM_BUCKETS), dtype=np.float32)
        for bag, index in zip(bags, indices.tolist(), strict=True):
            points = np.array([ord(letter) for letter in self.names[index]])
            bag[(points[:-1] * 131 + points[1:] if len(points) > 1 else points) % GRAM_BUCKETS] = 1
        return torch.as_tensor(bags, device=indices.device)

    def spelling(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Same string, first word and last word, and the share of each side's letter pairs in the other."""
        mine, theirs = self.grams(rows), self.grams(columns)
        shared = mine @ theirs.T
        shares = torch.stack([shared / mine.sum(1)[:, None], shared / theirs.sum(1)[None]], 2)
        return torch.cat([(self.keys[rows][:, None] == self.keys[columns][None]).float(), shares], 2)


def signed_bucket(distance: Tensor, buckets: int) -> Tensor:
    return distance_bucket(distance.abs(), buckets) + buckets * (distance < 0)


class Linker(nn.Module):
    def __init__(self, config: ZarJointConfig) -> None:
        super().__init__()
        size = config.head_size
        self.before, self.after = config.max_antecedents, config.max_postcedents
        self.head_size = max(1, size // HEADS)
        self.query = nn.Linear(size, HEADS * self.head_size + PAIR_SIZE)
        self.key = nn.Linear(size, HEADS * self.head_size + PAIR_SIZE)
        self.no_link = nn.Linear(size, NO_LINK_COLUMNS)
        self.features = nn.Linear(HEADS + SPELLING_FEATURES, PAIR_SIZE)
        pairs = len(KINDS) ** 2
        self.token_distance = nn.Embedding(pairs * 2 * TOKEN_BUCKETS, PAIR_SIZE)
        self.sentence_distance = nn.Embedding(pairs * 2 * SENTENCE_BUCKETS * 2, PAIR_SIZE)
        self.score = nn.Linear(PAIR_SIZE, 1)

    def forward(
        self, nodes: Nodes, text: EncodedText, contexts: Mapping[Window, Nodes] | None = None
    ) -> Iterator[Links]:
        """`contexts` has the nodes of each window's left context, as that window's own pass saw them."""
        layout = _Layout(nodes, text)
        indices = torch.arange(len(nodes), device=nodes.kinds.device)
        for window, start, end in layout.blocks(text.windows):
            rows = indices[start:end]
            near = indices[max(0, start - self.before) : end + self.after]
            columns = torch.cat([near, layout.namesake[rows]]).unique()
            vectors = nodes.vectors_in(columns, contexts.get(window) if contexts else None)
            is_zero = (nodes.kinds[rows] != MENTION)[:, None]
            no_link = self.no_link(nodes.vectors[rows])
            is_outside = torch.arange(NO_LINK_COLUMNS, device=rows.device) != NEW
            scores = torch.cat([no_link, self._scores(nodes, layout, rows, columns, vectors)], 1)
            allowed = torch.cat([is_zero == is_outside, self._allowed(nodes, layout, rows, columns)], 1)
            yield Links(rows, columns, scores.masked_fill(~allowed, -torch.inf).log_softmax(1))

    def _allowed(self, nodes: Nodes, layout: _Layout, rows: Tensor, columns: Tensor) -> Tensor:
        back = rows[:, None] - columns[None]
        earlier = (back > 0) & ((back <= self.before) | (layout.namesake[rows][:, None] == columns[None]))
        later = (back < 0) & (-back <= self.after)
        overt = (nodes.kinds[columns] == MENTION)[None]
        return torch.where((nodes.kinds[rows] == MENTION)[:, None], earlier & overt, earlier | (later & overt))

    def _scores(self, nodes: Nodes, layout: _Layout, rows: Tensor, columns: Tensor, vectors: Tensor) -> Tensor:
        sizes = [HEADS * self.head_size, PAIR_SIZE]
        query, mine = self.query(nodes.vectors[rows]).split(sizes, 1)
        key, theirs = self.key(vectors).split(sizes, 1)
        heads = (HEADS, self.head_size)
        dots = torch.einsum("rhd,chd->rch", query.unflatten(1, heads), key.unflatten(1, heads)) / self.head_size**0.5

        pair = nodes.kinds[rows][:, None] * len(KINDS) + nodes.kinds[columns][None]  # [rows, columns]
        tokens = signed_bucket(layout.first[rows][:, None] - layout.last[columns][None], TOKEN_BUCKETS)
        sentences = signed_bucket(layout.sentence[rows][:, None] - layout.sentence[columns][None], SENTENCE_BUCKETS)
        own, other = nodes.spans[rows][:, None], nodes.spans[columns][None]
        overlap = (own[..., 0] < other[..., 1]) & (other[..., 0] < own[..., 1])
        hidden = (
            self.features(torch.cat([dots, 4 * layout.spelling(rows, columns).to(dots)], 2))
            + self.token_distance(pair * 2 * TOKEN_BUCKETS + tokens)
            + self.sentence_distance((pair * 2 * SENTENCE_BUCKETS + sentences) * 2 + overlap)
            + mine[:, None]
            + theirs[None]
        )  # [rows, columns, PAIR_SIZE]
        exists = nodes.log_probs * (nodes.kinds == MENTION)
        return (
            self.score(functional.silu(hidden))[..., 0]
            + dots.sum(2) / HEADS**0.5
            + exists[rows][:, None]
            + exists[columns][None]
        )


def right_links(nodes: Nodes, gold: Gold) -> Tensor:
    """Which choices are correct: [nodes, NO_LINK_COLUMNS + nodes].

    A later mention is correct only for a zero whose entity has no earlier one. A zero of an entity that has no
    overt mention at all may take any outside referent, since its label does not say which.
    """
    keys = nodes.listed()
    right = np.zeros((len(keys), NO_LINK_COLUMNS + len(keys)), dtype=bool)
    overt: dict[int | str, list[int]] = {}
    for index, (span, kind) in enumerate(keys):
        if kind == MENTION and span in gold.mentions:
            earlier = overt.setdefault(gold.mentions[span], [])
            right[index, [NO_LINK_COLUMNS + other for other in earlier]] = True
            earlier.append(index)
    dropped: dict[int | str, list[int]] = {}
    for index, key in enumerate(keys):
        for referent in gold.zeros.get(key, []):
            if isinstance(referent, str):
                right[index, 1 + OUTSIDE.index(referent)] = True
                continue
            mentions = overt.get(referent, [])
            others = ([other for other in mentions if other < index] or mentions) + dropped.get(referent, [])
            right[index, [NO_LINK_COLUMNS + other for other in others]] = True
            right[index, 1:NO_LINK_COLUMNS] |= not others
        for referent in gold.zeros.get(key, [])[:1]:
            dropped.setdefault(referent, []).append(index)
    return torch.as_tensor(right, device=nodes.kinds.device)


def link_losses(links: Links, right: Tensor) -> Tensor:
    """Minus the log of the summed probability of each row's correct choices; 0 where none is within reach."""
    own = right[links.rows]
    right = torch.cat([own[:, :NO_LINK_COLUMNS], own[:, NO_LINK_COLUMNS + links.columns]], 1)
    right = right & links.log_probs.isfinite()
    right[:, NEW] = ~right.any(1) & links.log_probs[:, NEW].isfinite()
    losses = -links.log_probs.masked_fill(~right, -1e4).logsumexp(1)
    return losses * right.any(1)
