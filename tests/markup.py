"""Documents written inline.

`[1 words]` is a mention of entity 1. `{s1 word}` and `{o1 word}` are predicates whose subject or object is entity 1,
or A, R or X for an outside referent. Each `^` is the position of one zero, in order.
"""

import re

import pytest

from modeling_zar.model.document import Document, Span, Zero
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.restoring import restore

OUTSIDE = {"A": "speaker", "R": "addressee", "X": "unspecified"}


def parse(marked, language=None):
    text, unclosed, entities, zeros, positions = "", [], {}, [], []
    for mention, predicate, sign in re.findall(r"\[(\d) |\{([so\dARX,]+) |(.)", marked, re.DOTALL):
        if mention or predicate:
            unclosed.append((mention, predicate, len(text)))
        elif sign in "]}":
            mention, predicate, start = unclosed.pop()
            if mention:
                entities.setdefault(int(mention) - 1, []).append(Span(start, len(text)))
            for role, referent in filter(None, predicate.split(",")):
                entity = None if referent in OUTSIDE else int(referent) - 1
                zero = Zero(Span(start, len(text)), "subject" if role == "s" else "object", entity)
                zero.outside = OUTSIDE.get(referent)
                zeros.append(zero)
        elif sign == "^":
            positions.append(len(text))
        else:
            text += sign
    count = max([-1, *entities, *(zero.entity for zero in zeros if zero.entity is not None)]) + 1
    return Document(text, "d1", language, [sorted(entities.get(i, [])) for i in range(count)], zeros), positions


def document(marked, language=None):
    return parse(marked, language)[0]


def restoration(marked, language, **options):
    parsed = document(marked, language)
    return restore(parsed, PlainText(parsed.text), **options)


def check_positions(marked, language):
    def shown(positions):
        return "".join("^" * positions.count(i) + letter for i, letter in enumerate(parsed.text + " "))

    parsed, expected = parse(marked, language)
    assert shown(restoration(marked, language).positions) == shown(expected)


def check_result(result, text):
    """What holds for every result."""
    assert result["text"] == text
    pieces = [mention for entity in result["entities"] for mention in entity["mentions"]]
    for index, entity in enumerate(result["entities"]):
        assert entity["id"] == index
        spans = [(mention["start"], mention["end"]) for mention in entity["mentions"]]
        assert spans == sorted(spans)
        assert entity["name"] in ([mention["text"] for mention in entity["mentions"]] or [None])
        assert len(spans) + sum(zero["entity"] == index for zero in result["zeros"]) > 1
    for zero in result["zeros"]:
        pieces.append(zero["predicate"])
        assert 0 <= zero["position"] <= len(text)
        assert 0 <= zero["score"] <= 1
        assert (zero["antecedent"] is None) != (zero["outside"] is None)
        if zero["antecedent"]:
            assert zero["antecedent"] in result["entities"][zero["entity"]]["mentions"]
    for piece in pieces:
        assert piece["text"] == text[piece["start"] : piece["end"]] != ""


def check_same_answers(results, expected):
    """The same spans and links, and scores within 1e-4."""
    for result, other in zip(results, expected, strict=True):
        zeros = [zero | {"score": pytest.approx(zero["score"], abs=1e-4)} for zero in other["zeros"]]
        assert result == other | {"zeros": zeros}
