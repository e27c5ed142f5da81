"""MUC, B3, CEAF-e and CorefUD's zero score, over chains whose mentions are already matched."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..model.document import Document
from .counts import Count, Counts
from .zeros import match_zeros

Chains = Sequence[Sequence[Hashable]]


def _chain_of(chains: Chains) -> dict[Hashable, int]:
    return {mention: index for index, chain in enumerate(chains) for mention in chain}


def _muc(chains: Chains, others: Chains) -> tuple[float, float]:
    other = _chain_of(others)
    kept = sum(sum(m in other for m in chain) - len({other[m] for m in chain if m in other}) for chain in chains)
    return kept, sum(len(chain) - 1 for chain in chains)


def _b_cubed(chains: Chains, others: Chains) -> tuple[float, float]:
    other = _chain_of(others)
    shares = (sum(n * n for n in Counter(other[m] for m in c if m in other).values()) / len(c) for c in chains)
    return sum(shares), sum(len(chain) for chain in chains)


def _ceaf_e(gold: Chains, predicted: Chains) -> float:
    sets = [set(chain) for chain in predicted]
    similarity = np.array(
        [[2 * len(other.intersection(chain)) / (len(chain) + len(other)) for other in sets] for chain in gold]
    ).reshape(len(gold), len(predicted))
    return float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())


def _zero_score(gold: Chains, predicted: Chains, is_zero: Callable[[Any], bool]) -> Count:
    chain_of = _chain_of(predicted)
    firsts = {chain[0] for chain in predicted}
    hits, anaphors = 0, 0
    for chain in gold:
        earlier: set[int | None] = set()
        for index, mention in enumerate(chain):
            if index and is_zero(mention):
                anaphors += 1
                hits += mention in chain_of and mention not in firsts and chain_of[mention] in earlier
            earlier.add(chain_of.get(mention))
    answers = sum(is_zero(mention) and mention not in firsts for chain in predicted for mention in chain)
    return Count(hits, answers, hits, anaphors)


def chain_counts(gold: Chains, predicted: Chains, is_zero: Callable[[Any], bool]) -> Counts:
    """Each chain is in its own text order, and a predicted mention equals the gold one that it matches."""
    similarity = _ceaf_e(gold, predicted)
    return {
        "muc": Count(*_muc(predicted, gold), *_muc(gold, predicted)),
        "bcub": Count(*_b_cubed(predicted, gold), *_b_cubed(gold, predicted)),
        "ceafe": Count(similarity, len(predicted), similarity, len(gold)),
        "zero": _zero_score(gold, predicted, is_zero),
    }


def exact_match_counts(gold: Document, predicted: Document) -> Counts:
    """For corpora without trees: mentions match by their offsets and zeros by their predicates."""

    def chains(document: Document, names: Sequence[int]) -> Chains:
        members: list[list[tuple[int, Hashable]]] = [[(m.start, m) for m in entity] for entity in document.entities]
        for zero, name in zip(document.zeros, names, strict=True):
            if zero.entity is not None:
                members[zero.entity].append((zero.predicate.start, name))
        return [[m for _, m in sorted(chain, key=lambda member: member[0])] for chain in members if len(chain) > 1]

    matched = {j: i for i, j in match_zeros(gold.zeros, predicted.zeros).items()}
    names = [matched.get(j, -1 - j) for j in range(len(predicted.zeros))]
    return chain_counts(chains(gold, range(len(gold.zeros))), chains(predicted, names), lambda m: isinstance(m, int))
