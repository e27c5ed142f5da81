"""Between per-token labels and predicates with omitted arguments, in both directions."""

import numpy as np
import regex

from .configuration import LABELS
from .document import Span
from .nodes import OBJECT, SUBJECT, Gold, Zeros
from .windows import EncodedText, Window

B_SUBJECT, B_OBJECT, B_BOTH = (LABELS.index(f"B-ZERO_{name}") for name in ("SUBJECT", "OBJECT", "BOTH"))
INSIDE = [B_SUBJECT + 1, B_OBJECT + 1, B_BOTH + 1]
MIN_PROBABILITY = 0.5
MAX_WORD = 24
_SPACED_LETTER = regex.compile(r"[\p{Latin}\p{Hangul}\p{Arabic}--\P{L}]", regex.V1)


def token_labels(gold: Gold, text: EncodedText) -> np.ndarray:
    """The index in `LABELS` of every token of the text."""
    labels = np.zeros(len(text.ids), dtype=np.int64)
    kinds: dict[int, set[int]] = {}
    for span, kind in sorted(gold.zeros):
        first, last = int(text.token_at[span.start]), int(text.token_at[span.end - 1])
        kinds.setdefault(first, set()).add(kind)
        labels[first] = B_BOTH if len(kinds[first]) == 2 else B_SUBJECT if kind == SUBJECT else B_OBJECT
        labels[first + 1 : last + 1] = labels[first] + 1
    return labels


def find_zeros(
    probabilities: np.ndarray,  # [tokens, labels]
    chars: np.ndarray,  # [edges]
    edge_logits: np.ndarray,  # [edges, 2]: a predicate's first character, its last
    text: EncodedText,
    window: Window,
) -> Zeros:
    """The predicate, kind and probability of each zero that the window owns."""
    omitted = probabilities[:, [B_SUBJECT, B_OBJECT]] + probabilities[:, [B_BOTH]]  # [tokens, 2]
    continues = probabilities[:, INSIDE].sum(1) > 0.5
    tokens = text.token_at[chars] - window.start
    found: Zeros = {}
    previous = Span(0, 0)
    for first in np.flatnonzero(omitted.max(1) > MIN_PROBABILITY):
        last = first
        while last + 1 < len(continues) and continues[last + 1]:
            last += 1
        heads = np.flatnonzero(tokens == first)
        if first + window.start < window.owned or not len(heads):
            continue
        head = heads[edge_logits[heads, 0].argmax()]
        tails = np.flatnonzero((tokens <= last) & (chars >= chars[head]))
        tail = tails[edge_logits[tails, 1].argmax()]
        span = _whole_word(Span(int(chars[head]), int(chars[tail]) + 1), text.plain.text)
        previous = span = previous if span.overlaps(previous) else span
        for kind, probability in zip((SUBJECT, OBJECT), omitted[first].tolist(), strict=True):
            if probability > MIN_PROBABILITY:
                found[span, kind] = min(1.0, max(probability, found.get((span, kind), 0.0)))
    return found


def _whole_word(span: Span, text: str) -> Span:
    """In a script with spaces, a predicate does not stop inside a word."""
    start, end = span

    def joined(position: int) -> bool:
        return 0 < position < len(text) and all(_SPACED_LETTER.match(c) for c in text[position - 1 : position + 1])

    while joined(start) and span.start - start < MAX_WORD:
        start -= 1
    while joined(end) and end - span.end < MAX_WORD:
        end += 1
    return Span(start, end)
