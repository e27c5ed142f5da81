"""MUC, B3, CEAF-e and CoNLL F1 under exact match."""

from typing import Any

import datasets
import evaluate

from modeling_zar.scoring.chains import chain_counts
from modeling_zar.scoring.counts import CONLL, scores, total

Entities = list[list[list[int]]]


class ZarCoreference(evaluate.Metric):
    """A prediction or reference is one document's entities, each a list of `[start, end]` mentions.

    Singletons are dropped unless `singletons=True`. A repeated mention counts where it first stands.
    """

    def _info(self) -> evaluate.MetricInfo:
        entities = datasets.Sequence(datasets.Sequence(datasets.Sequence(datasets.Value("int64"))))
        features = datasets.Features({"predictions": entities, "references": entities})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(
        self, predictions: list[Entities], references: list[Entities], singletons: bool = False
    ) -> dict[str, Any]:
        def chains(entities: Entities) -> list[list[tuple[int, ...]]]:
            owner = {tuple(span): index for index, entity in reversed(list(enumerate(entities))) for span in entity}
            own = [sorted({s for s in map(tuple, entity) if owner[s] == i}) for i, entity in enumerate(entities)]
            return [chain for chain in own if len(chain) > (not singletons)]

        counts = total(
            chain_counts(chains(reference), chains(prediction), lambda _: False)
            for prediction, reference in zip(predictions, references, strict=True)
        )
        return scores({name: counts[name] for name in CONLL})
