"""Gold documents to the joint model's inputs, and a count of the labels that it cannot represent."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from transformers import PreTrainedTokenizerBase

from ..corpora.jsonl import from_record
from ..model.configuration import ZarJointConfig
from ..model.document import Document, Span
from ..model.markers import MarkedText
from ..model.nodes import KIND_OF_ROLE, Gold
from ..model.normalizing import PlainText
from ..model.windows import EncodedText


def gold_labels(document: Document, text: EncodedText, config: ZarJointConfig) -> tuple[Gold, Counter[str]]:
    """The labels within the model's reach, and counts of all and of lost mentions and zeros."""
    edges = [(window, set(text.edges(window).tolist())) for window in text.windows]

    def reachable(span: Span) -> bool:
        return (
            span.start < span.end
            and text.width(span) <= config.max_mention_tokens
            and any(text.owns(window, span.end - 1) and {span.start, span.end - 1} <= own for window, own in edges)
        )

    gold, counts = Gold(verbs=text.plain.visible(document.verbs) or None), Counter[str]()
    for entity, mentions in enumerate(document.entities):
        for span in map(text.plain.to_plain, mentions):
            counts["mentions"] += 1
            if reachable(span) and span not in gold.mentions:
                gold.mentions[span] = entity
            else:
                counts["lost mentions"] += 1
    found = set(gold.mentions.values())
    slots = set()
    for zero in document.zeros:
        counts["zeros"] += 1
        span, kind = text.plain.to_plain(zero.predicate), KIND_OF_ROLE[zero.role]
        referents = [r for r in zero.referents if isinstance(r, str) or r in found or not document.entities[r]]
        if not reachable(span) or (slot := (text.token_at[span.start], kind)) in slots:
            counts["lost zeros"] += 1
            continue
        slots.add(slot)
        gold.zeros[span, kind] = referents  # without one, the zero still teaches detection
        counts["lost zeros"] += not referents
    return gold, counts


@dataclass
class Collator:
    """Rows of JSONL records to the arguments of the model's `forward`."""

    tokenizer: PreTrainedTokenizerBase
    config: ZarJointConfig

    def __call__(self, rows: list[dict[str, Any]]) -> dict[str, Any]:
        documents = [from_record(json.loads(record)) for row in rows for record in row["records"]]
        texts = [EncodedText(PlainText(document.text), self.tokenizer, self.config) for document in documents]
        labels = [gold_labels(document, text, self.config)[0] for document, text in zip(documents, texts, strict=True)]
        marked = list(map(self._marked, texts, labels)) if self.config.strategy == "joint" else []
        return {"texts": texts, "labels": labels, "marked": marked}

    def _marked(self, text: EncodedText, gold: Gold) -> tuple[EncodedText, Gold]:
        marked = MarkedText(text.plain.text, gold.zeros)
        return EncodedText(marked.plain, self.tokenizer, self.config), marked.gold(gold)
