"""Our JSONL corpus format: one document a line, described in docs/formats.md.

The results of `zar resolve` are read too, so that corrected output can be trained on or converted.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from ..model.document import OUTSIDE, ROLES, Document, Span, Zero, checked_list, checked_span, checked_text
from ..model.errors import InputError
from .files import UTF8, Report, at, located, numbered_lines, stop

_FIELDS = ("id", "language", "text", "entities", "zeros", "words", "verbs")
MAX_DEPTH = 100  # far enough below Python's recursion limit that a record can always be written again


def read_records(path: Path, encoding: str = UTF8, report: Report = stop) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each JSON object of a file, with its line number."""
    for number, line in numbered_lines(path, encoding, report):
        if line.strip():
            try:
                record = _parse(line)
            except InputError as error:
                report(located(path, number, error))
            else:
                yield number, record


def _parse(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"broken JSON at column {error.colno}: {error.msg} (expected one object a line)") from error
    except (RecursionError, ValueError) as error:
        raise InputError("broken JSON: nested too deeply, or a number is too long") from error
    if not isinstance(record, dict):
        raise InputError('a line must be a JSON object, such as {"text": "..."}')
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        values = (value for one in level for value in (one.values() if isinstance(one, dict) else one))
        if not (level := [value for value in values if isinstance(value, dict | list)]):
            return record
    raise InputError(f"the JSON is nested too deeply: the limit is {MAX_DEPTH} levels")


def read(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    for number, record in read_records(path, encoding):
        with at(path, number):
            document = from_record(record)
        if "restored" in record:
            losses["results' scores, positions, antecedents and names"] += 1
        yield document


def from_record(record: dict[str, Any]) -> Document:
    text = checked_text(record.get("text"))
    language = record.get("language")
    if language is not None and not isinstance(language, str):
        raise InputError('"language" must be a code such as "ko"')
    entities = []
    for entity in checked_list(record.get("entities", []), "entities"):
        mentions = entity.get("mentions") if isinstance(entity, dict) else entity
        entities.append(sorted(_span(mention, text) for mention in checked_list(mentions, "entities[]")))
    zeros = [_zero(zero, text, len(entities)) for zero in checked_list(record.get("zeros", []), "zeros")]
    words, verbs = ([_span(one, text) for one in checked_list(record.get(key, []), key)] for key in ("words", "verbs"))
    meta = {key: value for key, value in record.items() if key not in _FIELDS}
    if meta.pop("restored", None) is not None and isinstance(meta.get("meta"), dict):  # a result's own fields
        meta = meta.pop("meta") | meta
    return Document(text, record.get("id"), language, entities, zeros, words, meta, verbs)


def _span(value: Any, text: str) -> Span:
    return checked_span([value.get("start"), value.get("end")] if isinstance(value, dict) else value, text)


def _zero(record: Any, text: str, entities: int) -> Zero:
    if not isinstance(record, dict) or "predicate" not in record:
        raise InputError('a zero must be an object with a "predicate"')
    zero = Zero(
        _span(record["predicate"], text),
        record.get("role", "subject"),
        record.get("entity"),
        record.get("outside"),
        tuple(checked_list(record.get("alternatives", []), "alternatives")),
    )
    if record.get("antecedent") is not None:
        zero.antecedent = _span(record["antecedent"], text)
    if isinstance(record.get("score"), float):
        zero.score = record["score"]
    if zero.role not in ROLES:
        raise InputError(f'"role" must be subject or object, not {zero.role!r:.40}')
    if zero.outside is not None and zero.outside not in OUTSIDE:
        raise InputError(f'"outside" must be null or one of {", ".join(OUTSIDE)}, not {zero.outside!r:.40}')
    if zero.entity is None and zero.outside is None:
        raise InputError('a zero needs an "entity" or an "outside" referent')
    for referent in zero.referents:
        if not (type(referent) is int and 0 <= referent < entities) and (
            referent not in OUTSIDE or referent == zero.entity
        ):
            raise InputError(f"a zero refers to entity {referent!r:.40}, but the document has {entities} entities")
    return zero


def to_record(document: Document) -> dict[str, Any]:
    zeros = [
        {"predicate": list(zero.predicate), "role": zero.role, "entity": zero.entity, "outside": zero.outside}
        | ({"alternatives": list(zero.alternatives)} if zero.alternatives else {})
        for zero in document.zeros
    ]
    return {
        "id": document.id,
        "language": document.language,
        **{key: value for key, value in document.meta.items() if key not in _FIELDS},
        "text": document.text,
        "entities": [[list(span) for span in entity] for entity in document.entities],
        "zeros": zeros,
        **({"words": [list(span) for span in document.words]} if document.words else {}),
        **({"verbs": [list(span) for span in document.verbs]} if document.verbs else {}),
    }


def write(documents: Iterable[Document], file: TextIO, losses: Counter[str]) -> None:
    for document in documents:
        file.write(json.dumps(to_record(document), ensure_ascii=False) + "\n")
