"""Zero detection, resolution, and accuracy with given zeros."""

import json
from typing import Any

import datasets
import evaluate

from modeling_zar.corpora.jsonl import from_record
from modeling_zar.scoring.counts import scores, total
from modeling_zar.scoring.zeros import Judge


class ZarZeros(evaluate.Metric):
    """`predictions` are results and `references` are corpus records, each as a JSON string.

    With `given=True` the results were made from given predicates, and the figure is `accuracy`, optionally within
    `window` sentences.
    """

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(
        self, predictions: list[str], references: list[str], given: bool = False, window: int | None = None
    ) -> dict[str, Any]:
        pairs = [
            (Judge(from_record(json.loads(reference))), from_record(json.loads(prediction)))
            for prediction, reference in zip(predictions, references, strict=True)
        ]
        if given:
            return {"accuracy": total(judge.with_given_zeros(found, window) for judge, found in pairs)["accuracy"].f1}
        return scores(total(judge.from_raw_text(found) for judge, found in pairs))
