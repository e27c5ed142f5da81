"""Cutting a document into tokens and sentences, for the formats that have rows."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import regex

from ..model.document import Document, Span
from ..model.sentences import split_sentences

_SPACE = r"\s\x1c-\x1f"  # all that `str.strip` removes
_TOKEN = regex.compile(rf"[\w]+|[^{_SPACE}]")


def cut_tokens(document: Document) -> list[Span]:
    """No token is split by a mention's edge, and a predicate is one token unless a mention's edge is inside it."""
    text, predicates = document.text, [zero.predicate for zero in document.zeros]
    plain = [Span(*found.span()) for found in _TOKEN.finditer(text)]
    inner = {offset for span in predicates for offset in range(span.start + 1, span.end)}
    cuts = {edge for span in plain for edge in span if edge not in inner or not text[edge - 1 : edge + 1].isprintable()}
    cuts |= {edge for span in plain for edge in span if " " in text[max(0, edge - 1) : edge + 1]}
    cuts |= {edge for spans in (predicates, *document.entities) for span in spans for edge in span}
    return [span for span in map(Span._make, pairwise(sorted(cuts))) if span.of(text).strip()]


def cut_sentences(document: Document, tokens: list[Span], by_line: bool = False) -> list[list[int]]:
    """The indices of each sentence's tokens. No sentence starts inside a mention."""
    text = document.text
    mentions = [span for entity in document.entities for span in entity]
    inside = {offset for span in mentions for offset in range(span.start + 1, span.end)}
    lines = (Span(*line.span()) for line in regex.finditer(r"\S.*", text))
    starts = {sentence.start for sentence in (lines if by_line else split_sentences(text, document.language))} - inside
    groups: list[list[int]] = []
    for index, span in enumerate(tokens):
        if not groups or span.start in starts:
            groups.append([])
        groups[-1].append(index)
    return groups


def covered(tokens: list[Span], span: Span) -> range:
    """The indices of the tokens that a span touches."""
    first = bisect_right(tokens, span.start, key=lambda token: token.end)
    return range(first, bisect_left(tokens, span.end, key=lambda token: token.start))
