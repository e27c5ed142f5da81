"""Joint learning (Aloraini et al. 2022, 4.2): each zero is written into the text as `*pro*`, a mention like any other.

Markers are known by their offsets, so a `*pro*` that the user typed is only text.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from .decoding import Graph, Node, cluster_mentions, surviving_mentions
from .document import OUTSIDE, Span
from .gaps import gap_words
from .nodes import MENTION, Gold, Zeros
from .normalizing import PlainText
from .units import word_at

MARKER = "*pro*"
_WRITTEN = " " + MARKER


class MarkedText:
    """A plain text with a marker in the gap of each zero. `plain` is that, and `markers` index it."""

    def __init__(self, text: str, zeros: Iterable[tuple[Span, int]]) -> None:
        words = gap_words(text)
        gaps = sorted((words[word_at(words, span.end - 1)].end, kind, span) for span, kind in zeros)
        self._cuts = [cut for cut, _, _ in gaps]
        self._starts = [cut + index * len(_WRITTEN) for index, cut in enumerate(self._cuts)]
        self.plain = PlainText(
            _WRITTEN.join(text[a:b] for a, b in zip([0, *self._cuts], [*self._cuts, len(text)], strict=True))
        )
        self.markers = {
            (span, kind): self.plain.to_plain(Span(start, start + len(_WRITTEN)))
            for (_, kind, span), start in zip(gaps, self._starts, strict=True)
        }

    def to_marked(self, span: Span) -> Span:
        start = span.start + len(_WRITTEN) * bisect_right(self._cuts, span.start)
        return self.plain.to_plain(Span(start, span.end + len(_WRITTEN) * bisect_left(self._cuts, span.end)))

    def to_unmarked(self, span: Span) -> Span | None:
        """None for a span that starts or ends in a marker."""
        start, end = self.plain.to_original(span)
        chars = []
        for char in (start, end - 1):
            before = bisect_right(self._starts, char)
            if before and char < self._starts[before - 1] + len(_WRITTEN):
                return None
            chars.append(char - before * len(_WRITTEN))
        return Span(chars[0], chars[1] + 1)

    def gold(self, gold: Gold) -> Gold:
        """Each zero is a mention of its entity. One with an outside referent is an entity of its own."""
        mentions = {self.to_marked(span): entity for span, entity in gold.mentions.items()}
        for index, (zero, referents) in enumerate(gold.zeros.items()):
            mentions[self.markers[zero]] = referents[0] if referents and isinstance(referents[0], int) else -1 - index
        return Gold(mentions)

    def unmarked(self, graph: Graph, zeros: Zeros) -> Graph:
        """Cluster the marked text's mentions, and give the same clusters as a graph of the text without markers."""
        survivor = surviving_mentions(graph)
        first = cluster_mentions(graph, survivor)
        result: Graph = []
        overt: dict[int, int] = {}  # from `graph` to `result`
        opener: dict[int, int] = {}  # a cluster's first node in `result`
        for index, cluster in first.items():
            if span := self.to_unmarked(graph[index].span):
                overt[index] = len(result)
                result.append(Node(span, MENTION, 1.0, {opener[cluster]: 1.0} if cluster in opener else {}))
                opener.setdefault(cluster, overt[index])
        index_of = {graph[index].span: index for index in first}
        for zero, marker in self.markers.items():
            node = Node(*zero, zeros[zero], {OUTSIDE[-1]: 1.0})
            if (own := index_of.get(marker)) is not None:
                cluster, links = first[own], graph[own].choices
                if cluster == own:  # it starts its cluster
                    node.choices = {opener.get(cluster, OUTSIDE[-1]): max(0.01, 1 - sum(links.values()))}
                else:
                    node.choices = defaultdict(float)
                    for other, probability in links.items():
                        if first[survivor[int(other)]] == cluster:
                            target = overt.get(survivor[int(other)], opener.get(cluster, OUTSIDE[-1]))
                            node.choices[target] += probability
                opener.setdefault(cluster, len(result))
            result.append(node)
        return result
