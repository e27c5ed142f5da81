"""Figures with 95% intervals over documents, as Markdown."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from modeling_zar.scoring.counts import Count, Counts, scores, total
from modeling_zar.scoring.report import resampled


def save_counts(path: Path, documents: list[Counts]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(documents), encoding="utf-8")


class Figures:
    """One system's scores. Every system gets the same resamples, so their differences are paired."""

    def __init__(self, path: Path) -> None:
        stored = json.loads(path.read_text(encoding="utf-8"))
        documents = [{name: Count(*count) for name, count in counts.items()} for counts in stored]
        self.scores, self.draws = scores(total(documents)), list(resampled(documents))

    def value(self, measure: str, part: str = "f1") -> str:
        return f"{self.scores[measure][part]:.1f}"

    def with_interval(self, measure: str) -> str:
        low, high = np.percentile([draw[measure]["f1"] for draw in self.draws], [2.5, 97.5])
        return f"{self.value(measure)} ({low:.1f}–{high:.1f})"

    def minus(self, other: "Figures", measure: str) -> str:
        gaps = [a[measure]["f1"] - b[measure]["f1"] for a, b in zip(self.draws, other.draws, strict=True)]
        low, high = np.percentile(gaps, [2.5, 97.5])
        return f"{self.scores[measure]['f1'] - other.scores[measure]['f1']:+.1f} ({low:+.1f} to {high:+.1f})"


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print(f"| {' | '.join(row)} |")
    print()
