"""CoNLL-2012, with or without the `*pro*` rows of Aloraini et al. 2022.

- The text is made from the words, one sentence a line. An Arabic token loses its stray marks, and a hyphen at its
  edge joins a clitic to its word, since users' text has them joined.
- A `*pro*` row is a zero of the verb before it, or of the verb after it under Chinese tags. Without tags, the
  predicate is the word before it. It is an object if its parse bit says `OBJ`.
- Word cells and tags stay in `meta`, so that they are written back.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

import regex

from ..model.document import OUTSIDE, Document, Span, Zero, checked_text
from .columns import MARKER, NULL_TAG, PARSE, TAG, WORD, Extent, Part, Row, is_zero, read_parts, serialize
from .files import UTF8, at
from .tokens import covered, cut_sentences, cut_tokens

CELLS, PART = "conll_words", "part"
_ARABIC = regex.compile(r"[\p{Arabic}&&\p{L}]", regex.V1)
_VOWEL_MARKS = regex.compile(r"[\u064b-\u0652\u0670]")
_VERB = regex.compile(r"(?:^|\+)(?:[PIC]V|VERB|VB[DGNPZ]?|V[ACEV])(?:_PASS|_PERFECT|_IMPERFECT|_IMPERATIVE)?(?:\+|$)")
_CHINESE_VERB = regex.compile(r"V[ACEV]")
_ESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CLOSING, _OPENING = regex.compile(r"[.,;:!?)\]»،؛؟]+"), regex.compile(r"[(\[«¿¡]")


def token_of(cell: str) -> tuple[bool, str, bool]:
    """Whether a word cell joins the word before it, its token, and whether it joins the word after it."""
    fields = cell.split("#")
    token = fields[0] if len(fields) >= 4 and fields[0] else cell
    if not _ARABIC.search(token):
        return False, _ESCAPED.get(token, token), False
    token = regex.sub(r"[}`]", "", token).replace("{", "ا")  # `{` is the transliteration's alif wasla
    marked = [token, *fields[3:4]]
    return any(one.startswith("-") for one in marked), token.strip("-"), any(one.endswith("-") for one in marked)


def _lay_out(part: Part) -> tuple[str, list[dict[int, Span]]]:
    """The text, and for each sentence the span of each row that is a word."""
    pieces: list[str] = []
    spans: list[dict[int, Span]] = []
    length = 0
    for rows in part.sentences:
        spans.append({})
        joins = False
        for index, row in enumerate(rows):
            if not is_zero(row):
                left, token, right = token_of(row[WORD])
                gap = "" if joins or left or _CLOSING.fullmatch(token) else " "
                pieces.append((gap if spans[-1] else "\n" * bool(pieces)) + token)
                length += len(pieces[-1])
                spans[-1][index] = Span(length - len(token), length)
                joins = right or bool(_OPENING.fullmatch(token))
    return checked_text("".join(pieces)), spans


def _predicate(text: str, rows: list[Row], spans: dict[int, Span], index: int) -> Span | None:
    verbs = [own for own in spans if _VERB.search(rows[own][TAG])]
    later = [own for own in verbs if own > index and _CHINESE_VERB.fullmatch(rows[own][TAG])]
    if near := later or [own for own in reversed(verbs) if own < index]:
        return spans[near[0]]
    before = [span for own, span in spans.items() if own < index]
    if not before:
        return next(iter(spans.values()), None)
    start = before[-1].start
    for span in reversed(before[:-1]):
        if span.end == start and text[start - 1].isalpha():
            start = span.start
    return Span(start, before[-1].end)


def to_document(part: Part, losses: Counter[str]) -> Document:
    text, spans = _lay_out(part)
    words = [
        (span, rows[index]) for rows, own in zip(part.sentences, spans, strict=True) for index, span in own.items()
    ]
    is_arabic = 2 * sum(bool(_ARABIC.search(span.of(text))) for span, _ in words) > len(words)
    document = Document(text, part.name, "ar" if is_arabic else None, words=[span for span, _ in words])
    document.verbs = [span for span, row in words if _VERB.search(row[TAG])]
    document.meta = {PART: part.number, CELLS: [[row[WORD], row[TAG] if len(row) > PARSE else "-"] for _, row in words]}
    zeros = {}
    for sentence, (rows, own) in enumerate(zip(part.sentences, spans, strict=True)):
        for index in (index for index in range(len(rows)) if index not in own):
            if predicate := _predicate(text, rows, own, index):
                role = "object" if "OBJ" in "".join(rows[index][PARSE:-1][:1]) else "subject"
                zeros[Extent(sentence, index, index)] = Zero(predicate, role, outside=OUTSIDE[-1])
            else:
                losses["zeros in sentences without a word"] += 1
    for extents in sorted(part.chains.values(), key=lambda own: min((s, first, -last) for s, first, last in own)):
        inner = ([spans[s][i] for i in range(first, last + 1) if i in spans[s]] for s, first, last in extents)
        overt = {Span(own[0].start, own[-1].end) for own in inner if own}
        dropped = [zeros[extent] for extent in extents if extent in zeros]
        if len(overt) + len(dropped) < 2:
            losses["entities with one mention"] += len(overt)
            continue
        for zero in dropped:
            zero.entity, zero.outside = len(document.entities), None
        document.entities.append(sorted(overt))
    document.zeros = sorted(zeros.values(), key=lambda zero: zero.predicate)
    annotated = any(cell not in "-*" for _, row in words for cell in row[PARSE:-1])
    losses["documents' parses, lemmas, senses, speakers, names and propositions"] += annotated
    return document


def read(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    for part in read_parts(path, encoding):
        with at(path, part.line):
            document = to_document(part, losses)
        yield document


def _cells(document: Document) -> dict[Span, list[str]]:
    """The word cell and tag of each token: those that were read, or new ones."""
    text, kept = document.text, document.meta.get(CELLS)
    edges = {edge for span in document.words for edge in span}
    if (
        isinstance(kept, list)
        and len(kept) == len(document.words) > 0
        and all(isinstance(own, list) and len(" ".join(map(str, own)).split()) == len(own) == 2 for own in kept)
        and all(edge in edges for entity in document.entities for mention in entity for edge in mention)
    ):
        return {span: list(map(str, own)) for span, own in zip(document.words, kept, strict=True)}
    cells, tokens = {}, cut_tokens(document)
    verbs = {index for verb in document.verbs for index in covered(tokens, verb)[-1:]}
    for index, span in enumerate(tokens):
        token = span.of(text).strip()
        if _ARABIC.search(token):
            token += "-" * bool(_ARABIC.match(text, span.end))
            token = f"{token}#-#{_VOWEL_MARKS.sub('', token).strip('-')}#{token}"
        cells[span] = [token.replace(MARKER, "_pro_"), "VERB" if index in verbs else "-"]
    return cells


def to_part(document: Document, name: str, losses: Counter[str]) -> Part:
    number, cells = document.meta.get(PART), _cells(document)
    part, tokens = Part(name, number if type(number) is int and number >= 0 else 0), list(cells)
    zeros: dict[tuple[int, bool], list[Zero]] = {}  # by token, and by whether they follow it
    for zero in document.zeros:
        for index in covered(tokens, zero.predicate)[-1:]:
            zeros.setdefault((index, not _CHINESE_VERB.fullmatch(cells[tokens[index]][1])), []).append(zero)
        losses["zeros' speaker and addressee, and alternatives"] += zero.outside in OUTSIDE[:2] or bool(
            zero.alternatives
        )

    def add(word: str, tag: str, parse: str) -> Extent:
        part.sentences[-1].append([name, str(part.number), "", word, tag, parse, "-", "-", "-", "-", "*", "-"])
        return Extent(len(part.sentences) - 1, *[len(part.sentences[-1]) - 1] * 2)

    def add_zeros(own: list[Zero]) -> None:
        for zero in own:
            extent = add(MARKER, NULL_TAG, "(NP-SBJ*)" if zero.role == "subject" else "(NP-OBJ*)")
            if zero.entity is not None:
                part.chains.setdefault(zero.entity, []).append(extent)

    places = []
    for group in cut_sentences(document, tokens, by_line=CELLS in document.meta):
        part.sentences.append([])
        for index in group:
            add_zeros(zeros.get((index, False), []))
            places.append(add(cells[tokens[index]][0], cells[tokens[index]][1], "*"))
            add_zeros(zeros.get((index, True), []))
    for entity, mentions in enumerate(document.entities):
        for own in filter(None, (covered(tokens, mention) for mention in mentions)):
            part.chains.setdefault(entity, []).append(places[own[0]]._replace(last=places[own[-1]].last))
    losses["documents' own spacing"] += _lay_out(part)[0] != document.text
    losses["documents' other fields"] += bool(document.meta.keys() - {PART, CELLS})
    return part


def write(documents: Iterable[Document], file: TextIO, losses: Counter[str]) -> None:
    for index, document in enumerate(documents, 1):
        name = "" if document.id is None else "_".join(str(document.id).split()).lstrip("#")
        file.writelines(serialize(to_part(document, name or f"document-{index}", losses)))
