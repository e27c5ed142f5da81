"""Counts that add up over documents, and the scores made from them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Count(NamedTuple):
    """The numerators and denominators of precision and recall. An accuracy has both alike."""

    right: float = 0
    predicted: float = 0
    found: float = 0
    gold: float = 0

    @property
    def precision(self) -> float:
        return 100 * self.right / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.found / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


Counts = dict[str, Count]
CONLL = ("muc", "bcub", "ceafe")


def total(documents: Iterable[Mapping[str, Count]]) -> Counts:
    sums: Counts = {}
    for counts in documents:
        for name, count in counts.items():
            sums[name] = Count(*(a + b for a, b in zip(sums.get(name, Count()), count, strict=True)))
    return sums


def scores(counts: Mapping[str, Count]) -> dict[str, dict[str, float]]:
    """Percentages for each measure, and CoNLL F1 where its three parts are there."""
    result = {name: {"precision": c.precision, "recall": c.recall, "f1": c.f1} for name, c in counts.items()}
    if all(name in counts for name in CONLL):
        result["conll"] = {"f1": sum(counts[name].f1 for name in CONLL) / len(CONLL)}
    return result
