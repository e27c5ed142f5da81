"""How far restored text and `score` can be trusted."""

from collections.abc import Iterable, Iterator

from ..model.document import Document, Span, Zero
from ..model.normalizing import PlainText
from ..model.restoring import restore
from .counts import Count
from .zeros import Judge, match_zeros

THRESHOLDS = [round(step / 50, 2) for step in range(50)]


def _names(judge: Judge, zero: Zero, span: Span) -> bool:
    """The span is a mention of the gold zero's entity, by its head side, or is spelled like one."""
    text, entities = judge.gold.text, judge.gold.entities
    mentions = [mention for referent in zero.referents if isinstance(referent, int) for mention in entities[referent]]
    spellings = {one.of(text).strip(", ") for one in mentions}  # AnCora's appositions include their commas
    return span.of(text).strip(", ") in spellings or judge.head_side(span) in map(judge.head_side, mentions)


def name_counts(judge: Judge, predicted: Document, thresholds: Iterable[float]) -> list[Count]:
    """At each threshold: the written names that are right, and the zeros that get theirs, of those that gold would."""
    gold, plain = judge.gold, PlainText(judge.gold.text)
    restorable = restore(gold, plain, 0).written.keys()
    pairs = match_zeros(gold.zeros, predicted.zeros)
    counts: dict[int, Count] = {}  # by how many zeros pass, which many thresholds share
    passing = [(sum(zero.score >= threshold for zero in predicted.zeros), threshold) for threshold in thresholds]
    for number, threshold in dict(passing).items():
        written = restore(predicted, plain, threshold).written
        right = {i for i, j in pairs.items() if j in written and _names(judge, gold.zeros[i], written[j])}
        counts[number] = Count(len(right), len(written), len(right & restorable), len(restorable))
    return [counts[number] for number, _ in passing]


def judged_scores(judge: Judge, predicted: Document) -> Iterator[tuple[float, bool]]:
    """Each predicted zero's score, and whether the zero exists and has that referent."""
    gold = judge.gold
    matches = {j: gold.zeros[i] for i, j in match_zeros(gold.zeros, predicted.zeros).items()}
    for index, zero in enumerate(predicted.zeros):
        if (match := matches.get(index)) is None:
            yield zero.score, False
        elif zero.antecedent:
            yield zero.score, _names(judge, match, zero.antecedent)
        else:  # a corpus may chain zeros that have no overt mention, without saying who they are
            unnamed = match.entity is not None and not gold.entities[match.entity]
            yield zero.score, unnamed or zero.outside in match.referents
