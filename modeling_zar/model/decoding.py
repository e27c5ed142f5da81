"""From link probabilities to entities and resolved zeros.

Mentions are clustered by their best link. A zero's probability is then summed by entity, passing through the
earlier zeros that it points at, so its score does not depend on how often the referent was mentioned.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .document import OUTSIDE, ROLES, Document, Span, Zero
from .linker import NEW, NO_LINK_COLUMNS, Links
from .nodes import MENTION, SUBJECT, Nodes
from .normalizing import PlainText

KEPT_CHOICES, MIN_CHOICE = 24, 1e-4


@dataclass
class Node:
    span: Span
    kind: int
    probability: float
    choices: dict[int | str, float] = field(default_factory=dict)
    """The probability of each other node, by index, and of each outside referent. The rest is a new entity's."""


class Graph(list[Node]):
    """The candidate mentions and zeros of one text, in text order."""

    def extend(self, nodes: Nodes, blocks: Iterable[Links]) -> None:  # type: ignore[override]
        for (span, kind), probability in zip(nodes.keys(), nodes.log_probs.exp().tolist(), strict=True):
            self.append(Node(span, kind, probability))
        for links in blocks:
            names = [None, *OUTSIDE, *links.columns.tolist()]
            best = links.log_probs.exp().topk(min(KEPT_CHOICES, NO_LINK_COLUMNS + len(links.columns)))
            for row, values, columns in zip(links.rows.tolist(), best[0].tolist(), best[1].tolist(), strict=True):
                pairs = zip(columns, values, strict=True)
                self[row].choices = {names[c]: p for c, p in pairs if c != NEW and p > MIN_CHOICE}


def decode(graph: Graph, plain: PlainText) -> Document:
    cluster = {}
    for index, node in enumerate(graph):
        if node.kind == MENTION:
            votes = defaultdict(float)
            for other, p in node.choices.items():
                votes[cluster[other]] += p
            cluster[index] = max(votes, key=votes.get) if sum(votes.values()) > 0.5 else index
    beliefs = {}
    zeros = []
    for index, node in enumerate(graph):
        if node.kind != MENTION:
            belief = beliefs[index] = defaultdict(float)
            for other, p in node.choices.items():
                for referent, share in (beliefs[other] if other in beliefs else {cluster.get(other, other): 1}).items():
                    belief[referent] += p * share
            zeros.append((node, max(belief, key=belief.get)))
    members = defaultdict(list)
    for index, root in cluster.items():
        members[root].append(plain.to_original(graph[index].span))
    used = {r for _, r in zeros}
    roots = [r for r in members if len(members[r]) > 1 or r in used]
    document = Document(plain.original, entities=[members[r] for r in roots])
    for node, r in zeros:
        zero = Zero(plain.to_original(node.span), ROLES[node.kind != SUBJECT])
        if isinstance(r, str):
            zero.outside = r
        else:
            zero.entity = roots.index(r)
            zero.antecedent = ([m for m in members[r] if m.end <= zero.predicate.start] or members[r][:1])[-1]
        document.zeros.append(zero)
    return document
