"""Matching the mentions of two CorefUD documents, by the official scorer's rules.

Singletons are dropped. Zeros are matched first, by their dependencies; then identical mentions; then, under head
match, mentions with one head, by how much of the gold mention they cover.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..corpora.corefud import Mention, read_chains
from ..corpora.treebank import Treebank
from .chains import chain_counts
from .counts import Counts


def _overlap(one: set[Hashable], other: set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def _zero_similarity(gold: Mention, predicted: Mention) -> float:
    parents = _overlap({parent for parent, _ in gold.parents}, {parent for parent, _ in predicted.parents})
    return 10 * _overlap(set(gold.parents), set(predicted.parents)) + parents


def _coverage(gold: Mention, predicted: Mention) -> float:
    return len(set(gold.nodes) & set(predicted.nodes)) / len(gold.nodes)


def _place(mention: Mention) -> tuple[object, ...]:
    return mention.nodes[0], mention.nodes[-1], len(mention.nodes)


def _assign(
    gold: Iterable[Mention],
    predicted: Iterable[Mention],
    group: Callable[[Mention], Hashable],
    similarity: Callable[[Mention, Mention], float],
) -> dict[Mention, Mention]:
    """The best one-to-one match inside each group: predicted to gold."""
    groups: dict[Hashable, tuple[list[Mention], list[Mention]]] = defaultdict(lambda: ([], []))
    for side, mentions in enumerate((gold, predicted)):
        for mention in sorted(mentions, key=_place):
            groups[group(mention)][side].append(mention)
    pairs = {}
    for keys, answers in groups.values():
        if keys and answers:
            table = np.array([[similarity(key, answer) for answer in answers] for key in keys])
            for i, j in zip(*linear_sum_assignment(-table), strict=True):
                if table[i, j] > 0:
                    pairs[answers[j]] = keys[i]
    return pairs


def treebank_counts(gold: Treebank, predicted: Treebank, match: str = "head") -> Counts:
    def identity(mention: Mention) -> Hashable:
        return (mention.nodes, mention.head) if match == "head" else mention.nodes

    def chains(treebank: Treebank) -> list[list[Mention]]:
        distinct = ({identity(m): m for m in own}.values() for own in read_chains(treebank).values())
        return [sorted(own, key=_place) for own in distinct if len(own) > 1]

    keys, answers = chains(gold), chains(predicted)
    free_keys, free_answers = ({mention for chain in side for mention in chain} for side in (keys, answers))
    zeros = ([mention for mention in side if mention.is_zero] for side in (free_keys, free_answers))
    pairs = _assign(next(zeros), next(zeros), lambda mention: mention.head[0], _zero_similarity)
    for group in (identity, *([lambda mention: mention.head] if match == "head" else [])):
        pairs |= _assign(free_keys - set(pairs.values()), free_answers - set(pairs), group, _coverage)

    def counts(matches: dict[Mention, Mention]) -> Counts:
        return chain_counts(
            [[(mention, "gold") for mention in chain] for chain in keys],
            [[(matches[m], "gold") if m in matches else (m, "unmatched") for m in chain] for chain in answers],
            lambda name: name[0].is_zero,
        )

    # For the zero score alone, the official scorer prefers a zero on the very same node to a better dependency.
    same = _assign(free_keys, free_answers, identity, _coverage)
    taken = set(same.values())
    return counts(pairs) | {"zero": counts({m: key for m, key in pairs.items() if key not in taken} | same)["zero"]}
