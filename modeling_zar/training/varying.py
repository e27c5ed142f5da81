"""Korean gold documents with their text changed: other names, or fewer overt subjects."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from ..model import korean
from ..model.document import Document, Span, Zero
from ..model.grammar import Edit
from ..model.sentences import split_sentences
from ..model.units import _analyser

NAME_DOCUMENTS = 3  # a word that more documents of a file have as a mention is likely a place
_NAME = regex.compile(r"\p{Hangul}{2,4}")
_SUBJECT = regex.compile(r"(?:께서는?|[은는이가]) ")
_LIGHT_VERB = regex.compile(r"[했한하합해]|것|때문|없|보[았였인]|주[었고]|버[렸리]|시작|같|아니|뿐")


def _edited(document: Document, edits: list[Edit]) -> Document:
    def moved(span: Span) -> Span:
        return Span(*(edge + sum(len(e.text) - e.end + e.start for e in edits if e.end <= edge) for edge in span))

    text = document.text
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return Document(
        text,
        language=document.language,
        entities=[[moved(span) for span in entity] for entity in document.entities],
        zeros=[replace(zero, predicate=moved(zero.predicate)) for zero in document.zeros],
    )


def _names(document: Document) -> set[str]:
    if document.language != "ko":
        return set()
    subjects = {zero.entity for zero in document.zeros if zero.role == "subject" and zero.entity is not None}
    spelled = {span.of(document.text) for entity in subjects for span in document.entities[entity]}
    proper = {one.form for one in _analyser().tokenize(document.text) if one.tag == "NNP"}
    return {word for mention in spelled for word in mention.split() if word in proper and _NAME.fullmatch(word)}


def swapped_names(documents: Sequence[Document], seed: int) -> Iterator[Document]:
    """Each document with the rare proper names of its zero subjects replaced by those of other documents."""
    draw, pools = random.Random(seed), defaultdict(list)
    spread = Counter(name for one in documents for name in {s.of(one.text) for own in one.entities for s in own})
    rare = [sorted(name for name in _names(one) if spread[name] <= NAME_DOCUMENTS) for one in documents]
    for name in sorted({name for names in rare for name in names}):
        pools[korean.ends_in_consonant(name)].append(name)
    for document, names in zip(documents, rare, strict=True):
        edits: list[Edit] = []
        edges = {
            edge
            for span in (*itertools.chain(*document.entities), *(z.predicate for z in document.zeros))
            for edge in span
        }
        for name in names:
            other = draw.choice(pools[korean.ends_in_consonant(name)])
            places = [Span(*found.span()) for found in regex.finditer(name, document.text)]
            clear = not any(a < edge < b for a, b in places for edge in edges)
            if (
                clear
                and other not in document.text
                and not any(p.overlaps(Span(*e[:2])) for p in places for e in edits)
            ):
                edits += [Edit(*place, other) for place in places]
        yield _edited(document, edits)


def _own_predicate(document: Document, start: int, end: int) -> Span | None:
    """The word that ends the clause after a subject, if that clause is plain."""
    words = list(regex.compile(r"\S+").finditer(document.text, start, end))
    for index, found in enumerate(words):
        word = found[0].rstrip(".,?!")
        span = Span(found.start(), found.start() + len(word))
        if not word.isalnum() or any(zero.predicate.overlaps(span) for zero in document.zeros):
            return None
        if index == len(words) - 1 or korean._is_connective(word):
            plain = word != "" and not korean._AUXILIARY.match(word) and not _LIGHT_VERB.match(word)
            return span if plain else None
        if korean._SUBJECT_PARTICLE.search(word) or korean._QUOTATIVE.fullmatch(word):
            return None
    return None


def dropped_subjects(document: Document) -> Document:
    """Without the Korean subjects that open a sentence and that the sentence before also refers to."""
    entities, zeros, edits = [list(own) for own in document.entities], list(document.zeros), []
    sentences = split_sentences(document.text, "ko") if document.language == "ko" else []
    mentions = [(span, entity) for entity, own in enumerate(entities) for span in own]
    for before, sentence in itertools.pairwise(sentences):
        for span, entity in mentions:
            particle = _SUBJECT.match(document.text, span.end)
            if span.start != sentence.start or not particle or span == document.entities[entity][0]:
                continue
            references = [*document.entities[entity], *(z.predicate for z in document.zeros if z.entity == entity)]
            spans = [*(other for other, _ in mentions), *(zero.predicate for zero in zeros)]
            alone = sum(other.overlaps(span) for other in spans) == 1
            predicate = _own_predicate(document, particle.end(), sentence.end)
            if alone and predicate and any(map(before.contains, references)):
                entities[entity].remove(span)
                zeros.append(Zero(predicate, entity=entity))
                edits.append(Edit(span.start, particle.end(), ""))
    return _edited(replace(document, entities=entities, zeros=sorted(zeros, key=lambda zero: zero.predicate)), edits)
