"""The head that finds mentions, exact to the character, and makes a vector of each mention and zero.

A token often holds a noun with its particle or clitic, so edges are scored on characters: each gets its token's
vector, its place in the token and its neighbouring letters. Likely first and last characters are then paired.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration import ZarJointConfig
from .document import Span
from .nodes import KINDS, MENTION, SUBJECT, Gold, Nodes, Zeros, distance_bucket
from .predicates import find_zeros
from .windows import EDGE_REACH, EncodedText, Window

MENTION_FIRST, MENTION_LAST, PREDICATE_FIRST, PREDICATE_LAST = EDGE_KINDS = range(4)
LETTER_BUCKETS, LETTER_SIZE, WIDTH_BUCKETS = 4093, 32, 16
EDGE_PRIOR = -3.0  # few characters are edges: start there, so that early steps do not go to learning it
MIN_EDGE_LOGIT, MIN_MENTION_LOGIT = -5.0, -4.0
PER_TOKEN = 0.4  # at most this many first edges, last edges and mentions for each token, plus a few


def _best(logits: Tensor, floor: float, tokens: int) -> Tensor:
    """A mask of the highest logits above `floor`."""
    keep = torch.zeros_like(logits, dtype=torch.bool)
    keep[logits.topk(min(len(logits), int(PER_TOKEN * tokens) + 4)).indices] = True
    return keep & (logits > floor)


@dataclass
class _Edges:
    chars: Tensor  # [edges], offsets in the plain text
    tokens: Tensor  # [edges], offsets in the window
    vectors: Tensor  # [edges, edge_size]
    logits: Tensor  # [edges, 4]


class SpanHead(nn.Module):
    def __init__(self, config: ZarJointConfig) -> None:
        super().__init__()
        hidden, size = config._state_size, config.head_size
        edge = size * 2 // 3
        self.max_tokens = config.max_mention_tokens
        self.token = nn.Linear(hidden, edge)
        self.place = nn.Embedding(2 * EDGE_REACH, edge)
        self.letter = nn.Embedding(LETTER_BUCKETS, LETTER_SIZE)
        self.letters = nn.Linear(3 * LETTER_SIZE, edge)
        self.edge_scores = nn.Linear(edge, len(EDGE_KINDS))
        self.first = nn.Linear(hidden + edge, 2 * (size // 3))
        self.last = nn.Linear(hidden + edge, 2 * (size // 3))
        self.width = nn.Embedding(WIDTH_BUCKETS, size // 3)
        self.pair_score = nn.Linear(size // 3, 1)
        self.mention = nn.Linear(3 * hidden + 2 * edge, size)
        self.zero = nn.Linear(2 * hidden, 2 * size)
        self.kind = nn.Embedding(len(KINDS), size)
        self.norm = nn.LayerNorm(size)

    def forward(
        self,
        states: Tensor,  # [tokens, hidden], without special tokens
        tag_logits: Tensor | None,  # [tokens, labels]
        text: EncodedText,
        window: Window,
        zeros: Zeros | None = None,
        gold: Gold | None = None,
        known: Sequence[Span] = (),
    ) -> tuple[Nodes, Tensor]:
        """Return the window's nodes and, with `gold`, the summed loss.

        Given `zeros` replace detection by `tag_logits`. `known` spans are mentions whatever their scores.
        """
        edges = self._edges(states, text, window)
        sums = functional.pad(states.cumsum(0), (0, 0, 1, 0))  # [tokens + 1, hidden], for means over spans
        mentions, loss = self._mentions(states, sums, edges, text, window, gold, known)
        if zeros is None and tag_logits is not None:
            predicate_logits = edges.logits[:, PREDICATE_FIRST:].cpu().numpy()
            found = find_zeros(
                tag_logits.softmax(-1).cpu().numpy(), edges.chars.cpu().numpy(), predicate_logits, text, window
            )
        else:
            found = {zero: p for zero, p in (zeros or {}).items() if text.owns(window, zero[0].start)}
        return Nodes.in_text_order([mentions, self._zeros(states, sums, found, text, window)]), loss

    def _edges(self, states: Tensor, text: EncodedText, window: Window) -> _Edges:
        chars = text.edges(window)
        tokens = text.token_at[chars]
        start, end = text.offsets[tokens].T
        places = np.minimum(np.stack([chars - start, end - 1 - chars], 1), EDGE_REACH - 1) + np.array([0, EDGE_REACH])
        around = chars[:, None] + np.array([-1, 0, 1])
        inside = (around >= 0) & (around < len(text.code_points))
        letters = np.maximum(inside * text.code_points.take(around, mode="clip"), ord(" ")) % LETTER_BUCKETS
        offsets, token, place, letter = (
            torch.as_tensor(array, device=states.device) for array in (chars, tokens - window.start, places, letters)
        )
        vectors = functional.silu(
            self.token(states).index_select(0, token)
            + self.place(place).sum(1)
            + self.letters(self.letter(letter).flatten(1))
        )
        return _Edges(offsets, token, vectors, self.edge_scores(vectors) + EDGE_PRIOR)

    def _mentions(
        self,
        states: Tensor,
        sums: Tensor,
        edges: _Edges,
        text: EncodedText,
        window: Window,
        gold: Gold | None,
        known: Sequence[Span],
    ) -> tuple[Nodes, Tensor]:
        owned = edges.tokens >= window.owned - window.start
        is_first = _best(edges.logits[:, MENTION_FIRST], MIN_EDGE_LOGIT, len(states))
        is_last = _best(edges.logits[:, MENTION_LAST], MIN_EDGE_LOGIT, len(states))
        loss = states.new_zeros(())
        if gold is not None:
            targets = self._edge_targets(edges.chars, gold)
            loss = functional.binary_cross_entropy_with_logits(edges.logits, targets, reduction="sum")
            is_first, is_last = is_first | targets[:, MENTION_FIRST].bool(), is_last | targets[:, MENTION_LAST].bool()
        if known:
            sure = self._edge_targets(edges.chars, Gold(dict.fromkeys(known, 0))).bool()
            is_first, is_last = is_first | sure[:, MENTION_FIRST], is_last | sure[:, MENTION_LAST]
        firsts, lasts = is_first.nonzero()[:, 0], (is_last & owned).nonzero()[:, 0]
        first, last, logits = self._pairs(states, edges, firsts, lasts)
        spans = torch.stack([edges.chars[first], edges.chars[last] + 1], 1)
        keep = _best(logits, MIN_MENTION_LOGIT, len(states))
        if gold is not None:
            right = spans.new_tensor([tuple(span) in gold.mentions for span in spans.tolist()]).bool()
            loss = loss + functional.binary_cross_entropy_with_logits(logits, right.to(logits), reduction="sum")
            keep = keep | right
        if known:
            wanted = set(known)
            sure = spans.new_tensor([tuple(span) in wanted for span in spans.tolist()]).bool()
            keep, logits = keep | sure, logits.masked_fill(sure, torch.inf)
        first, last = first[keep], last[keep]
        start, end = edges.tokens[first], edges.tokens[last]
        parts = [states[start], states[end], _mean(sums, start, end), edges.vectors[first], edges.vectors[last]]
        kinds = torch.full_like(first, MENTION)
        vectors = self._finish(self.mention(torch.cat(parts, 1)), kinds)
        return Nodes(spans[keep], kinds, functional.logsigmoid(logits[keep]), vectors), loss

    def _pairs(self, states: Tensor, edges: _Edges, firsts: Tensor, lasts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Every span from one of `firsts` to one of `lasts`: its two edges and its logit."""
        left, query = self.first(torch.cat([states[edges.tokens[firsts]], edges.vectors[firsts]], 1)).chunk(2, 1)
        right, key = self.last(torch.cat([states[edges.tokens[lasts]], edges.vectors[lasts]], 1)).chunk(2, 1)
        widths = edges.tokens[lasts][None] - edges.tokens[firsts][:, None]  # [firsts, lasts]
        i, j = ((firsts[:, None] <= lasts[None]) & (widths < self.max_tokens)).nonzero(as_tuple=True)
        width = self.width(distance_bucket(widths[i, j], WIDTH_BUCKETS))
        logits = (
            self.pair_score(functional.silu(left.index_select(0, i) + right.index_select(0, j) + width))[:, 0]
            + (query @ key.T)[i, j] / key.shape[1] ** 0.5
            + functional.logsigmoid(edges.logits[firsts, MENTION_FIRST])[i]
            + functional.logsigmoid(edges.logits[lasts, MENTION_LAST])[j]
        )
        return firsts[i], lasts[j], logits

    def _zeros(self, states: Tensor, sums: Tensor, found: Zeros, text: EncodedText, window: Window) -> Nodes:
        chars = np.array([span for span, _ in found], dtype=np.int64).reshape(-1, 2)
        tokens = np.minimum(text.token_at[chars - np.array([0, 1])], window.end - 1) - window.start
        start, end = torch.as_tensor(tokens, device=states.device).unbind(1)
        kinds = start.new_tensor([kind for _, kind in found])
        subject, other = self.zero(torch.cat([states[start], _mean(sums, start, end)], 1)).chunk(2, 1)
        vectors = self._finish(torch.where((kinds == SUBJECT)[:, None], subject, other), kinds)
        log_probs = states.new_tensor(list(found.values())).log()
        return Nodes(torch.as_tensor(chars, device=states.device), kinds, log_probs, vectors)

    def _finish(self, vectors: Tensor, kinds: Tensor) -> Tensor:
        return self.norm(functional.silu(vectors) + self.kind(kinds))

    @staticmethod
    def _edge_targets(chars: Tensor, gold: Gold) -> Tensor:
        columns = []
        for spans in (list(gold.mentions), [span for span, _ in gold.zeros]):
            columns.append(torch.isin(chars, chars.new_tensor([span.start for span in spans])))
            columns.append(torch.isin(chars, chars.new_tensor([span.end - 1 for span in spans])))
        return torch.stack(columns, 1).float()


def _mean(sums: Tensor, first: Tensor, last: Tensor) -> Tensor:
    return (sums[last + 1] - sums[first]) / (last + 1 - first)[:, None]
