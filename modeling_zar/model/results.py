"""Requests in, plain JSON out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .document import Document, Span, checked_list, checked_span, checked_text
from .errors import InputError
from .restoring import Restoration

_FIELDS = ("text", "id", "language", "predicates")


@dataclass
class Request:
    text: str
    id: Any = None
    language: str | None = None
    predicates: list[Span] | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    verbs: list[Span] = field(default_factory=list)
    """A corpus's tags, which only evaluation passes."""

    @classmethod
    def parse(cls, record: Any) -> "Request":
        if isinstance(record, cls):
            return record
        if isinstance(record, str):
            return cls(checked_text(record))
        if not isinstance(record, Mapping):
            raise InputError(f'expected a text or a record with "text", not {type(record).__name__}')
        text = checked_text(record.get("text"))
        language, predicates = record.get("language"), record.get("predicates")
        if language is not None and not isinstance(language, str):
            raise InputError('"language" must be a code such as "ko"')
        if predicates is not None:
            predicates = sorted({checked_span(span, text) for span in checked_list(predicates, "predicates")})
            if blank := next((span for span in predicates if span.of(text).isspace()), None):
                raise InputError(f"the predicate {list(blank)} is only white space")
        meta = {key: value for key, value in record.items() if key not in _FIELDS}
        return cls(text, record.get("id"), language, predicates, meta)


def to_result(document: Document, restoration: Restoration) -> dict[str, Any]:
    def piece(span: Span) -> dict[str, Any]:
        return {"start": span.start, "end": span.end, "text": span.of(document.text)}

    zeros = [
        {
            "predicate": piece(zero.predicate),
            "role": zero.role,
            "position": position,
            "antecedent": zero.antecedent and piece(zero.antecedent),
            "entity": zero.entity,
            "outside": zero.outside,
            "score": zero.score,
        }
        for zero, position in zip(document.zeros, restoration.positions, strict=True)
    ]
    entities = [
        {"id": index, "name": name, "mentions": [piece(span) for span in mentions]}
        for index, (name, mentions) in enumerate(zip(restoration.names, document.entities, strict=True))
    ]
    return {
        "id": document.id,
        "text": document.text,
        "language": document.language,
        "zeros": zeros,
        "entities": entities,
        "restored": restoration.text,
        **({"meta": document.meta} if document.meta else {}),
    }
