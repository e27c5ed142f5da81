"""Several gold documents as one, each keeping its own entities."""

from collections.abc import Sequence
from dataclasses import replace

from modeling_zar.model.document import Document, Span


def joined(documents: Sequence[Document]) -> Document:
    whole, offset = Document("\n\n".join(one.text for one in documents), language=documents[0].language), 0
    for document in documents:
        first = len(whole.entities)
        whole.entities += [[_moved(span, offset) for span in entity] for entity in document.entities]
        whole.words += [_moved(span, offset) for span in document.words]
        whole.zeros += [
            replace(
                zero,
                predicate=_moved(zero.predicate, offset),
                entity=None if zero.entity is None else first + zero.entity,
                alternatives=tuple(first + one if isinstance(one, int) else one for one in zero.alternatives),
            )
            for zero in document.zeros
        ]
        offset += len(document.text) + 2
    return whole


def _moved(span: Span, offset: int) -> Span:
    return Span(span.start + offset, span.end + offset)
