"""The zero anaphora corpus of the National Institute of Korean Language, in the JSON of its 2020 and 2025 releases.

It is written from a description and has not met a real file, so any other shape is refused, with its line.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..model.document import OUTSIDE, ROLES, Document, Span, Zero, checked_text
from ..model.errors import InputError
from .files import UTF8, at, read_text

_NOT_IN_THE_TEXT = ("-1", -1, None)
_OUTSIDE = dict.fromkeys("나 내 저 제 우리 저희 화자 필자".split(), "speaker")
_OUTSIDE |= dict.fromkeys("너 네 너희 당신 여러분 청자 독자".split(), "addressee")
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}
_VALUE = re.compile(r"[^\s,:]")


def _line(source: str, route: tuple[str | int, ...]) -> int:
    """The line of a value. The parser keeps none, so this skips what stands before it, at each depth."""
    decoder = json.JSONDecoder()

    def next_value(offset: int) -> int:
        return found.start() if (found := _VALUE.search(source, offset)) else offset

    def after(offset: int) -> int:
        return next_value(decoder.raw_decode(source, offset)[1])

    offset = next_value(0)
    for step in route:
        offset = next_value(offset + 1)
        while isinstance(step, str) and decoder.raw_decode(source, offset)[0] != step:
            offset = after(after(offset))
        for _ in range(1 if isinstance(step, str) else step):
            offset = after(offset)
    return source.count("\n", 0, offset) + 1


@dataclass
class _Value:
    """A part of the file, which knows where it is."""

    data: Any
    route: tuple[str | int, ...]
    path: Path
    source: str

    def fail(self, problem: str) -> InputError:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.route).lstrip(".")
        line = _line(self.source, self.route)
        return InputError(f"{self.path}, line {line}: not a NIKL shape that we know: {place or 'the file'} {problem}")

    def has(self, key: str) -> bool:
        if not isinstance(self.data, dict):
            raise self.fail("must be an object")
        return key in self.data

    def get(self, key: str, *kinds: type) -> "_Value":
        if not self.has(key):
            raise self.fail(f'has no "{key}"')
        value = _Value(self.data[key], (*self.route, key), self.path, self.source)
        if kinds and type(value.data) not in kinds:
            raise value.fail(f"must be {' or '.join(_KINDS[kind] for kind in kinds)}")
        return value

    def each(self, key: str, optional: bool = False) -> list["_Value"]:
        if optional and (not self.has(key) or self.data[key] is None):
            return []
        own = self.get(key, list)
        return [_Value(item, (*own.route, index), self.path, self.source) for index, item in enumerate(own.data)]


class _Reader:
    def __init__(self, record: _Value, losses: Counter[str]) -> None:
        self.losses, self.sentences, start = losses, dict[str, Span](), 0
        forms = []
        for sentence in record.each("sentence"):
            name, form = str(sentence.get("id", str, int).data), sentence.get("form", str).data
            if name in self.sentences:
                raise sentence.fail(f"repeats the id {name}")
            self.sentences[name] = Span(start, start + len(form))
            forms.append(form)
            start += len(form) + 1
        with at(record.path):
            self.document = Document(checked_text("\n".join(forms)), record.data.get("id"), "ko")
        for chain in record.each("CR", optional=True):
            if mentions := {self.span(mention) for mention in chain.each("mention")}:
                self.document.entities.append(sorted(mentions))
        self.entity_of = {span: index for index, entity in enumerate(self.document.entities) for span in entity}

    def span(self, item: _Value, sentence: str | None = None) -> Span:
        name = sentence if sentence and not item.has("sentence_id") else str(item.get("sentence_id", str, int).data)
        if name not in self.sentences:
            raise item.fail(f"names the sentence {name:.40}, which its document does not have")
        start, end = self.sentences[name]
        span = Span(start + item.get("begin", int).data, start + item.get("end", int).data)
        if not start <= span.start < span.end <= end:
            raise item.fail(f"is empty or outside its sentence of {end - start} characters")
        return span

    def referent(self, antecedent: _Value, restored: str = "") -> int | str:
        """A span is the coreference mention that has its edges or, failing that, the shortest with its end."""
        if antecedent.get("sentence_id").data in _NOT_IN_THE_TEXT:
            form = str(antecedent.data.get("form"))
            return _OUTSIDE.get(form) or _OUTSIDE.get(re.sub(r"(?<=.)[은는이가을를]$", "", restored), OUTSIDE[-1])
        span = self.span(antecedent)
        if span not in self.entity_of:
            if same_head := [mention for mention in self.entity_of if mention.end == span.end]:
                return self.entity_of[max(same_head)]
            self.entity_of[span] = len(self.document.entities)
            self.document.entities.append([span])
        return self.entity_of[span]

    def add(self, predicate: Span, role: str, referents: list[int | str]) -> None:
        first, *rest = sorted(dict.fromkeys(referents or [OUTSIDE[-1]]), key=lambda referent: isinstance(referent, str))
        entity, outside = (None, first) if isinstance(first, str) else (first, None)
        self.document.zeros.append(Zero(predicate, role, entity, outside, tuple(rest)))

    def add_2020(self, item: _Value) -> None:
        predicate, referents = self.span(item.get("predicate")), dict[str, list[int | str]]()
        for antecedent in item.each("antecedent"):
            if (role := antecedent.get("type", str)).data not in ROLES:
                raise role.fail("must be subject or object")
            referents.setdefault(role.data, []).append(self.referent(antecedent))
        for name, own in referents.items():
            self.add(predicate, name, own)

    def add_2025(self, item: _Value, sentence: str) -> None:
        predicate = self.span(item.get("predicate"), sentence)
        for ellipsis in item.each("ellipsis"):
            restored, found = ellipsis.get("restored"), ellipsis.get("antecedent")
            if (role := restored.get("type", str).data) not in ROLES:
                self.losses[f"omitted arguments of type {role:.40}"] += 1
                continue
            named = ellipsis.each("antecedent") if isinstance(found.data, list) else [found]
            form = str(restored.data.get("form"))
            self.add(predicate, role, [self.referent(one, form) for one in named if one.data not in _NOT_IN_THE_TEXT])


def read(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    source = read_text(path, encoding)
    try:
        root = _Value(json.loads(source), (), path, source)
    except json.JSONDecodeError as error:
        hint = ": a .json file is read as NIKL, so name JSON lines .jsonl" if error.msg == "Extra data" else ""
        raise InputError(f"{path}, line {error.lineno}: broken JSON: {error.msg}{hint}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: broken JSON: nested too deeply, or a number is too long") from error
    records = root.each("document")
    if records and not any(one.has("ZA") or one.has("CR") for r in records for one in (r, *r.each("sentence"))):
        raise records[0].fail('has no "ZA" or "CR", nor has any other document')
    for record in records:
        reader = _Reader(record, losses)
        for item in record.each("ZA", optional=True):
            reader.add_2020(item)
        for sentence in record.each("sentence"):
            for item in sentence.each("ZA", optional=True):
                reader.add_2025(item, str(sentence.data["id"]))
        reader.document.zeros.sort(key=lambda zero: (zero.predicate, zero.role != "subject"))
        yield reader.document
