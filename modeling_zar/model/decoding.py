"""From link probabilities to entities and resolved zeros.

Mentions are clustered first. A zero's probability is then summed by entity, passing through the earlier zeros
that it points at, so its score does not depend on how often the referent was mentioned. With `chain_scores`, each
mention counts only as far as it belongs to the entity: the right "he" in the wrong chain gives a wrong name.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .document import OUTSIDE, Document, Span, Zero
from .linker import NEW, Links
from .nodes import MENTION, SUBJECT, Nodes
from .normalizing import PlainText

KEPT_CHOICES, MIN_CHOICE = 24, 1e-4
MIN_LINK = 0.6  # chosen on validation: the probability of having an antecedent at which a mention takes one
FADE = 0.5  # chosen on validation: the power that weakens an earlier link's doubt, or every long chain would score 0

Referent = int | str
"""A node's index, or a name from `OUTSIDE`."""


@dataclass
class Node:
    span: Span
    kind: int
    probability: float
    choices: dict[Referent, float] = field(default_factory=dict)
    """The probability of each link. What is left to 1 is a new entity's."""


Graph = list[Node]
"""The candidate mentions of one text in text order, and its zeros, each after those that it points at."""


def to_graph(nodes: Nodes, blocks: Iterable[Links]) -> Graph:
    graph = [Node(*key, p) for key, p in zip(nodes.listed(), nodes.log_probs.exp().tolist(), strict=True)]
    for links in blocks:
        names = [NEW, *OUTSIDE, *links.columns.tolist()]
        values, columns = links.log_probs.exp().topk(min(KEPT_CHOICES, len(names)))
        for row, own, chosen in zip(links.rows.tolist(), values.tolist(), columns.tolist(), strict=True):
            graph[row].choices = {names[c]: p for c, p in zip(chosen, own, strict=True) if c != NEW and p > MIN_CHOICE}
    return graph


def surviving_mentions(graph: Graph) -> dict[int, int]:
    """For each mention, the one that stands for it: itself, or a likelier span that it crosses."""
    mentions = [index for index, node in enumerate(graph) if node.kind == MENTION]
    crossing: dict[int, list[int]] = defaultdict(list)
    unclosed: list[int] = []
    for index in mentions:
        unclosed = [other for other in unclosed if graph[other].span.end > graph[index].span.start]
        for other in unclosed:
            if graph[other].span.crosses(graph[index].span):
                crossing[index].append(other)
                crossing[other].append(index)
        unclosed.append(index)
    survivor: dict[int, int] = {}
    for index in sorted(mentions, key=lambda index: -graph[index].probability):
        stronger = [other for other in crossing[index] if survivor.get(other) == other]
        survivor[index] = max(stronger, key=lambda other: graph[other].probability, default=index)
    return survivor


def cluster_mentions(graph: Graph, survivor: dict[int, int]) -> dict[int, int]:
    """The first mention of each surviving mention's entity."""
    first: dict[int, int] = {}
    for index in sorted(set(survivor.values())):
        votes: dict[int, float] = defaultdict(float)
        for other, probability in graph[index].choices.items():
            if survivor[int(other)] in first:
                votes[first[survivor[int(other)]]] += probability
        best = max(votes, key=votes.__getitem__, default=index)
        first[index] = best if sum(votes.values()) > MIN_LINK else index
    return first


def _memberships(graph: Graph, survivor: dict[int, int], first: dict[int, int]) -> dict[int, float]:
    """How surely each surviving mention belongs to the entity that it was put in."""
    sure: dict[int, float] = {}
    for index, entity in first.items():
        links = ((survivor[int(other)], probability) for other, probability in graph[index].choices.items())
        within = (p * sure[other] ** FADE for other, p in links if other in sure and first[other] == entity)
        sure[index] = 1.0 if index == entity else sum(within)
    return sure


def _beliefs(graph: Graph, survivor: dict[int, int]) -> dict[int, dict[Referent, float]]:
    """For each zero, the probability of each mention and outside referent."""
    beliefs: dict[int, dict[Referent, float]] = {}
    for index, node in enumerate(graph):
        if node.kind == MENTION:
            continue
        belief: dict[Referent, float] = defaultdict(float)
        for other, probability in node.choices.items():
            if isinstance(other, str) or other in survivor:
                belief[other if isinstance(other, str) else survivor[other]] += probability
            else:
                for referent, share in beliefs[other].items():
                    belief[referent] += probability * share
        beliefs[index] = {referent: p for referent, p in belief.items() if p > MIN_CHOICE}
    return beliefs


def _answer(belief: dict[Referent, float], first: dict[int, int], sure: dict[int, float]) -> tuple[Referent, float]:
    """The likeliest entity or outside referent, and its probability, which alone depends on `sure`."""
    sums: dict[Referent, float] = defaultdict(float)
    trusted: dict[Referent, float] = defaultdict(float)
    for referent, probability in belief.items():
        answer, share = (referent, 1.0) if isinstance(referent, str) else (first[referent], sure.get(referent, 1.0))
        sums[answer] += probability
        trusted[answer] += probability * share
    best = max(sums, key=sums.__getitem__, default=OUTSIDE[-1])
    return best, trusted[best]


def _antecedent(graph: Graph, zero: Node, belief: dict[Referent, float], mentions: list[int]) -> Span:
    """The likeliest earlier mention, or else the nearest; without one, the first later one."""
    earlier = bisect_left(mentions, zero.span.start, key=lambda index: graph[index].span.start)
    places = ((bisect_left(mentions, index), index) for index in belief if isinstance(index, int))
    believed = [index for place, index in places if place < earlier and mentions[place] == index]
    return graph[max(believed, key=lambda index: (belief[index], index), default=mentions[max(0, earlier - 1)])].span


def _shared_outside(graph: Graph, answers: dict[int, Referent]) -> dict[int, int]:
    """The first zero of each chain of zeros that have one outside referent."""
    first: dict[int, int] = {}
    for index, answer in answers.items():
        if isinstance(answer, str):
            choices = graph[index].choices
            links = {o: p for o, p in choices.items() if isinstance(o, int) and answers.get(o) == answer}
            linked = sum(links.values()) > choices.get(answer, 0.0)
            first[index] = first[max(links, key=links.__getitem__)] if linked else index
    return first


def _without_commas(span: Span, text: str) -> Span:
    """AnCora's appositions include the commas around them, which are no part of a name."""
    piece = span.of(text)
    start = span.start + len(piece) - len(piece.lstrip(", "))
    return Span(start, start + len(piece.strip(", "))) if piece.strip(", ") else span


def decode(graph: Graph, plain: PlainText, chain_scores: bool = False) -> Document:
    survivor = surviving_mentions(graph)
    first = cluster_mentions(graph, survivor)
    beliefs = _beliefs(graph, survivor)
    sure = _memberships(graph, survivor, first) if chain_scores else {}
    chosen = {index: _answer(belief, first, sure) for index, belief in beliefs.items()}
    answers = {index: answer for index, (answer, _) in chosen.items()}
    chain_of = _shared_outside(graph, answers)
    entity_of = {index: chain_of.get(index, answer) for index, answer in answers.items()}

    mentions: dict[Referent, list[int]] = defaultdict(list)
    references: dict[Referent, int] = defaultdict(int)
    for index, entity in first.items():
        mentions[entity].append(index)
    for referent in (*first.values(), *entity_of.values()):
        references[referent] += 1
    numbers = {entity: n for n, entity in enumerate(sorted(e for e, count in references.items() if count > 1))}

    def original(span: Span) -> Span:
        return plain.to_original(_without_commas(span, plain.text))

    document = Document(plain.original)
    document.entities = [sorted({original(graph[index].span) for index in mentions[entity]}) for entity in numbers]
    for index, answer in answers.items():
        node = graph[index]
        zero = Zero(plain.to_original(node.span), "subject" if node.kind == SUBJECT else "object")
        zero.entity = numbers.get(entity_of[index])
        zero.score = min(1.0, node.probability * chosen[index][1])
        if isinstance(answer, str):
            zero.outside = answer
        else:
            zero.antecedent = original(_antecedent(graph, node, beliefs[index], mentions[answer]))
        document.zeros.append(zero)
    document.zeros.sort(key=lambda zero: (zero.predicate, zero.role != "subject"))
    return document
