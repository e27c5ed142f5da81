from dataclasses import replace

import pytest

from modeling_zar.model.decoding import Node, decode
from modeling_zar.model.document import Span
from modeling_zar.model.nodes import MENTION, SUBJECT
from modeling_zar.model.normalizing import PlainText

TEXT = PlainText("aa bb cc dd ee ff")


def node(word, kind, choices=None, probability=1.0):
    return Node(Span(3 * word, 3 * word + 2), kind, probability, choices or {})


def test_a_zeros_probability_is_summed_by_entity():
    graph = [node(0, MENTION), node(1, MENTION), node(2, MENTION, {0: 0.9})]
    found = decode([*graph, node(3, SUBJECT, {0: 0.25, 1: 0.4, 2: 0.35}, probability=0.5)], TEXT)
    assert found.entities == [[Span(0, 2), Span(6, 8)]]
    assert (found.zeros[0].antecedent, found.zeros[0].score) == (Span(6, 8), pytest.approx(0.3))


def test_a_zero_inherits_the_doubt_of_the_zero_it_points_at():
    found = decode([node(0, MENTION), node(1, SUBJECT, {0: 0.6, "speaker": 0.4}), node(2, SUBJECT, {1: 1.0})], TEXT)
    assert [(zero.entity, zero.antecedent, zero.score) for zero in found.zeros] == [(0, Span(0, 2), 0.6)] * 2


def test_a_chains_doubt_lowers_the_score_and_changes_no_link():
    graph = [node(0, MENTION), node(1, MENTION, {0: 0.64}), node(2, MENTION, {1: 1.0})]
    graph += [node(3 + index, SUBJECT, {index: 1.0}) for index in range(3)]
    plain, chained = decode(graph, TEXT), decode(graph, TEXT, chain_scores=True)
    assert [zero.score for zero in chained.zeros] == pytest.approx([1, 0.64, 0.8])
    assert [replace(zero, score=1.0) for zero in chained.zeros] == plain.zeros


def test_a_long_chain_of_likely_links_stays_likely():
    graph = [node(0, MENTION), *(node(index, MENTION, {index - 1: 0.95}) for index in range(1, 200))]
    found = decode([*graph, node(200, SUBJECT, {199: 1.0})], PlainText("aa " * 201), chain_scores=True)
    assert found.zeros[0].score > 0.9


def test_a_later_mention():
    assert decode([node(0, SUBJECT, {1: 1.0}), node(1, MENTION)], TEXT).zeros[0].antecedent == Span(3, 5)


def test_an_earlier_mention_is_preferred_to_the_later_one_pointed_at():
    found = decode([node(0, MENTION), node(1, SUBJECT, {2: 1.0}), node(2, MENTION, {0: 1.0})], TEXT)
    assert found.zeros[0].antecedent == Span(0, 2)


def test_outside_zeros_have_an_entity_only_when_they_share_it():
    graph = [node(0, SUBJECT, {"speaker": 1.0}), node(1, SUBJECT, {0: 1.0}), node(2, SUBJECT, {"addressee": 1.0})]
    found = decode(graph, TEXT)
    assert [(zero.entity, zero.outside) for zero in found.zeros] == [
        (0, "speaker"),
        (0, "speaker"),
        (None, "addressee"),
    ]
    assert found.entities == [[]]


def test_mentions_nest_but_never_cross():
    outer, inner, crossing = (Node(Span(*s), MENTION, p) for s, p in (((0, 5), 0.9), ((3, 5), 0.9), ((4, 8), 0.6)))
    zeros = [node(3 + index, SUBJECT, {index: 1.0}) for index in range(3)]
    assert decode([outer, inner, crossing, *zeros], TEXT).entities == [[Span(0, 5)], [Span(3, 5)]]
