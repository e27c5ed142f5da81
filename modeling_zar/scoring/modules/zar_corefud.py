"""MUC, B3, CEAF-e, CoNLL F1 and the zero score of CorefUD files."""

from typing import Any

import datasets
import evaluate

from modeling_zar.corpora.treebank import parse_treebanks
from modeling_zar.scoring.counts import scores, total
from modeling_zar.scoring.treebanks import treebank_counts


class ZarCorefud(evaluate.Metric):
    """A prediction or reference is CoNLL-U text, of one document or several. `match` is `head` or `exact`."""

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[str], references: list[str], match: str = "head") -> dict[str, Any]:
        if match not in ("head", "exact"):
            raise ValueError(f"match must be head or exact, not {match!r}")
        gold, predicted = (
            [treebank for text in texts for treebank in parse_treebanks(enumerate(text.split("\n"), 1))]
            for texts in (references, predictions)
        )
        if [len(treebank.layout[1]) for treebank in gold] != [len(treebank.layout[1]) for treebank in predicted]:
            raise ValueError("predictions and references must have the same documents and words")
        return scores(total(treebank_counts(key, answer, match) for key, answer in zip(gold, predicted, strict=True)))
