"""The tagged corpus of Kim et al. 2021, section 4.1. docs/formats.md says how we read it.

`</p1:가지/>` is a predicate whose subject is omitted, and each `</a1:소녀는/>` is the head word of an antecedent.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

import regex

from ..model.document import HEAD_FINAL, OUTSIDE, Document, Span, Zero, checked_text
from ..model.errors import InputError
from ..model.grammar import Grammar
from ..model.languages import language_of
from ..model.normalizing import PlainText
from ..model.restoring import GRAMMARS
from ..model.units import split_words, word_at
from .files import UTF8, at, numbered_lines

_HEADER = regex.compile(r"#doc(?:\s+(.*))?")
_PIECE = regex.compile(r"\\(?P<escaped>[\\</#])|</(?P<kind>[pa])(?P<number>\d{1,9}):|(?P<close>/>)|[^\\</]+|.")
_SPECIAL = regex.compile(r"\\|<(?=/|$)|/(?=>)|^#")
_BARE = regex.compile(r"\w(?:.*\w)?|.+")


def read(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    name: str | None = None
    lines: list[tuple[int, str]] = []
    for number, line in numbered_lines(path, encoding):
        if header := _HEADER.fullmatch(line.strip()):
            if lines or name is not None:
                yield _document(path, name, lines)
            name, lines = header[1] or "", []
        elif line.strip():
            lines.append((number, line.strip()))
    if lines or name is not None:
        yield _document(path, name, lines)


def _document(path: Path, name: str | None, lines: list[tuple[int, str]]) -> Document:
    pieces: list[str] = []
    tags: list[tuple[str, int, Span, int]] = []  # kind, number, word, line
    length = 0
    for number, line in lines:
        unclosed: list[tuple[str, int, int]] = []
        for piece in _PIECE.finditer(line):
            if piece["kind"]:
                unclosed.append((piece["kind"], int(piece["number"]), length))
            elif piece["close"] and unclosed:
                kind, label, start = unclosed.pop()
                tags.append((kind, label, Span(start, length), number))
            else:
                pieces.append(piece["escaped"] or piece[0])
                length += len(pieces[-1])
        if unclosed:
            raise InputError(f"{path}, line {number}: the tag </{unclosed[0][0]}{unclosed[0][1]}: has no />")
        pieces.append("\n")
        length += 1
    with at(path, lines[0][0] if lines else None):
        text = checked_text("".join(pieces[:-1]))
    document = Document(text, path.stem if name is None else name or None, language_of(text))
    plain, grammar = PlainText(text), GRAMMARS.get(document.language, Grammar())
    predicates: dict[int, Span] = {}
    antecedents: dict[int, set[Span]] = defaultdict(set)
    for kind, label, word, number in sorted(tags, key=lambda tag: tag[0] != "p"):
        with at(path, number):
            if not plain.visible([word]):
                raise InputError(f"the tag </{kind}{label}: holds no word")
            if (kind == "p") == (label in predicates):
                raise InputError(
                    f"there is {'already a' if kind == 'p' else 'no'} predicate </p{label}: in this document"
                )
        if kind == "p":
            predicates[label] = Span(*_BARE.search(text, *word).span())
        else:
            antecedents[label].add(plain.to_original(grammar.noun_of(plain.text, plain.to_plain(word))))
    entities: list[set[Span]] = []
    for mentions in antecedents.values():  # zeros that share an antecedent share an entity
        entities = [e for e in entities if not e & mentions] + [mentions.union(*(e for e in entities if e & mentions))]
    document.entities = sorted(map(sorted, entities))
    entity_of = {mention: index for index, entity in enumerate(document.entities) for mention in entity}
    for label, predicate in sorted(predicates.items(), key=lambda item: item[1]):
        entity = entity_of[min(antecedents[label])] if label in antecedents else None
        document.zeros.append(Zero(predicate, entity=entity, outside=OUTSIDE[-1] if entity is None else None))
    return document


def _tagged(document: Document, losses: Counter[str]) -> str:
    text, words = document.text, split_words(document.text)
    tags: dict[int, list[str]] = defaultdict(list)
    used: set[Span] = set()
    subjects = [zero for zero in document.zeros if zero.role == "subject" and words]
    for label, zero in enumerate(subjects, 1):
        own = word_at(words, zero.predicate.start)
        mentions = [] if zero.entity is None else document.entities[zero.entity]
        heads = {m: word_at(words, m.end - 1 if document.language in HEAD_FINAL else m.start) for m in mentions}
        earlier = {mention: word for mention, word in heads.items() if word < own}
        tags[own].append(f"</p{label}:")
        for head in sorted(set(earlier.values())):
            tags[head].append(f"</a{label}:")
        used |= earlier.keys()
        losses["referents that no earlier word names"] += not earlier and zero.outside != OUTSIDE[-1]
    losses["zero objects"] += len(document.zeros) - len(subjects)
    losses["mentions that are no zero's antecedent"] += len({m for entity in document.entities for m in entity} - used)
    losses["mentions' words beside their heads"] += sum(len(mention.of(text).split()) > 1 for mention in used)
    pieces, done = [], 0
    for index, word in enumerate(words):
        start, end = _BARE.search(text, *word).span()
        before, bare, after = (
            _SPECIAL.sub(r"\\\g<0>", text[a:b]) for a, b in ((word.start, start), (start, end), (end, word.end))
        )
        pieces += [text[done : word.start], before, *tags[index], bare, "/>" * len(tags[index]), after]
        done = word.end
    return "".join(f"{line.strip()}\n" for line in regex.split(r"[\r\n]", "".join(pieces)) if line.strip())


def write(documents: Iterable[Document], file: TextIO, losses: Counter[str]) -> None:
    for document in documents:
        name = "" if document.id is None else " ".join(str(document.id).split())
        losses["documents' other fields"] += bool(document.meta)
        file.write(f"#doc {name}".strip() + f"\n{_tagged(document, losses)}\n")
