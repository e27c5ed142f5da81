"""Zero identification (Aloraini et al. 2022): a binary classifier of the gap after each word.

The paper tries only gaps after verbs, and so do we where a corpus tags them. On raw text, a second output takes the
tagger's place: a gap's probability is P(verb) x P(zero | verb). Tags train the two apart, and a corpus without tags
trains their product.
"""

import numpy as np
import regex
import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration import ZarJointConfig
from .document import Span
from .nodes import OBJECT, SUBJECT, Zeros
from .predicates import MIN_PROBABILITY
from .units import word_at
from .windows import EncodedText

ZERO_KINDS = (SUBJECT, OBJECT)
PRIOR = -1.5
# Punctuation is a word of its own, as in a treebank. Japanese is cut after each run of hiragana.
_WORD = regex.compile(r"[\w--\p{Hiragana}]*\p{Hiragana}+|[\w--\p{Hiragana}]+|\S", regex.V1)


def gap_words(text: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text)]


class Gaps:
    """The gap after each word of a text. A zero is in the gap after its predicate's last word."""

    def __init__(self, text: EncodedText, states: Tensor) -> None:  # [tokens, hidden]
        self.words = gap_words(text.plain.text)
        first, last = text.token_at[np.array(self.words) - np.array([0, 1])].T
        sizes = last - first + 1
        offsets = np.cumsum(sizes) - sizes
        tokens = np.repeat(first - offsets, sizes) + np.arange(sizes.sum())
        indices, bags = (torch.as_tensor(array, device=states.device) for array in (tokens, offsets))
        before = functional.embedding_bag(indices, states, bags, mode="mean")
        self.vectors = torch.cat([before, functional.pad(before[1:], (0, 0, 0, 1))], 1)  # [words, 2 * hidden]

    def after(self, span: Span) -> int:
        return word_at(self.words, span.end - 1)

    def mask(self, spans: list[Span]) -> Tensor:
        mask = torch.zeros(len(self.words), dtype=torch.bool, device=self.vectors.device)
        mask[[self.after(span) for span in spans]] = True
        return mask


class GapIdentifier(nn.Module):
    def __init__(self, config: ZarJointConfig) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * config._state_size, config.head_size)
        self.scores = nn.Linear(config.head_size, 1 + len(ZERO_KINDS))

    def forward(self, gaps: Gaps) -> Tensor:
        """The logits of "after a verb", then of each kind of zero given that: [words, 3]."""
        return self.scores(functional.silu(self.hidden(gaps.vectors))) + PRIOR


def identify(gaps: Gaps, logits: Tensor, verbs: list[Span] | None) -> Zeros:
    is_verb = logits[:, 0].sigmoid() * (1 if verbs is None else gaps.mask(verbs))
    probabilities = (is_verb[:, None] * logits[:, 1:].sigmoid()).float().cpu().numpy()
    found = np.argwhere(probabilities > MIN_PROBABILITY).tolist()
    return {(gaps.words[word], ZERO_KINDS[kind]): float(probabilities[word, kind]) for word, kind in found}


def identification_loss(gaps: Gaps, logits: Tensor, zeros: list[tuple[Span, int]], verbs: list[Span] | None) -> Tensor:
    """Equation 23, summed."""
    right = torch.stack([gaps.mask([span for span, own in zeros if own == kind]) for kind in ZERO_KINDS], 1)
    verb, zero = logits[:, :1], logits[:, 1:]
    cross_entropy = functional.binary_cross_entropy_with_logits
    if verbs is None:
        product = -torch.stack([-verb.expand_as(zero), -zero, -verb - zero]).logsumexp(0)  # the logit of P x P
        return cross_entropy(product, right.to(logits), reduction="sum")
    is_verb = gaps.mask(verbs)
    tagging = cross_entropy(verb[:, 0], is_verb.to(logits), reduction="sum")
    return tagging + cross_entropy(zero[is_verb], right[is_verb].to(logits), reduction="sum")
