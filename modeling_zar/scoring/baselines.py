"""Simple answers that the model has to beat.

A baseline keeps the zeros of a prediction, and chooses their antecedents among the gold mentions.
"""

from collections.abc import Callable
from dataclasses import replace

from ..model.document import Document, Span
from .zeros import Judge

BASELINES: dict[str, Callable[[list[Span]], Span | None]] = {
    "none": lambda earlier: None,
    "nearest": lambda earlier: max(earlier, key=lambda span: (span.end, -span.start), default=None),
    "first": lambda earlier: min(earlier, key=lambda span: (span.start, -span.end), default=None),
}


def baseline(name: str, judge: Judge, predicted: Document) -> Document:
    """Each zero takes no mention, the nearest earlier one, or the first."""
    mentions = [span for entity in judge.gold.entities for span in entity]
    zeros = [
        replace(zero, entity=None, antecedent=BASELINES[name]([m for m in mentions if m.end <= zero.predicate.start]))
        for zero in predicted.zeros
    ]
    return replace(predicted, entities=[], zeros=zeros)
