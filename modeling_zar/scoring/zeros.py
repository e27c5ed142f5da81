"""Detection, resolution and accuracy with given zeros, as docs/evaluation.md defines them."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from ..model.document import HEAD_FINAL, Document, Span, Zero
from ..model.sentences import sentence_index, split_sentences
from .counts import Count, Counts


def match_zeros(gold: list[Zero], predicted: list[Zero]) -> dict[int, int]:
    """Pair zeros of one role whose predicates overlap, one to one: gold index to predicted index."""
    pairs: dict[int, int] = {}
    free = sorted(range(len(predicted)), key=lambda j: predicted[j].predicate.end)
    for i in sorted(range(len(gold)), key=lambda i: gold[i].predicate.end):
        for j in free:
            if gold[i].role == predicted[j].role and gold[i].predicate.overlaps(predicted[j].predicate):
                pairs[i] = j
                free.remove(j)
                break
    return pairs


@dataclass
class Outcome:
    """A gold zero, a predicted one, or a matched pair."""

    role: str
    gold: Zero | None
    predicted: Zero | None
    expected: bool
    """The gold zero has an earlier mention."""
    answered: bool
    """The predicted antecedent comes before the predicate."""
    hit: bool


class Judge:
    """Compares answers with one gold document."""

    def __init__(self, gold: Document) -> None:
        self.gold = gold
        self.head_final = gold.language in HEAD_FINAL

    def head_side(self, mention: Span) -> int:
        return mention.end if self.head_final else mention.start

    def is_earlier(self, mention: Span | None, zero: Zero) -> bool:
        return mention is not None and self.head_side(mention) + (not self.head_final) <= zero.predicate.start

    def earlier_mentions(self, zero: Zero) -> list[Span]:
        entities = [self.gold.entities[referent] for referent in zero.referents if isinstance(referent, int)]
        return [mention for entity in entities for mention in entity if self.is_earlier(mention, zero)]

    def outcomes(self, predicted: Document) -> Iterator[Outcome]:
        pairs = match_zeros(self.gold.zeros, predicted.zeros)
        for index, zero in enumerate(self.gold.zeros):
            sides = {self.head_side(mention) for mention in self.earlier_mentions(zero)}
            match = predicted.zeros[pairs[index]] if index in pairs else None
            antecedent = match.antecedent if match and self.is_earlier(match.antecedent, match) else None
            hit = antecedent is not None and self.head_side(antecedent) in sides
            yield Outcome(zero.role, zero, match, bool(sides), antecedent is not None, hit)
        matched = set(pairs.values())
        for index, zero in enumerate(predicted.zeros):
            if index not in matched:
                yield Outcome(zero.role, None, zero, False, self.is_earlier(zero.antecedent, zero), False)

    def from_raw_text(self, predicted: Document) -> Counts:
        counts = {}
        outcomes = list(self.outcomes(predicted))
        for role, suffix in (("subject", ""), ("object", "_objects")):
            own = [outcome for outcome in outcomes if outcome.role == role]
            gold, found = sum(o.gold is not None for o in own), sum(o.predicted is not None for o in own)
            both, hits = gold + found - len(own), sum(o.hit for o in own)
            counts["detection" + suffix] = Count(both, found, both, gold)
            counts["resolution" + suffix] = Count(
                hits, sum(o.answered for o in own), hits, sum(o.expected for o in own)
            )
        return counts

    def by_distance(self, predicted: Document) -> Counts:
        """The share of subjects resolved, of those with an earlier mention in their own sentence and of the others."""
        sentences = split_sentences(self.gold.text, self.gold.language)
        hits: dict[str, list[bool]] = {"same_sentence": [], "earlier_sentence": []}
        for outcome in self.outcomes(predicted):
            if outcome.gold and outcome.expected and outcome.role == "subject":
                start = sentences[sentence_index(sentences, outcome.gold.predicate.start)].start
                near = any(mention.start >= start for mention in self.earlier_mentions(outcome.gold))
                hits["same_sentence" if near else "earlier_sentence"].append(outcome.hit)
        return {name: Count(sum(own), len(own), sum(own), len(own)) for name, own in hits.items()}

    def with_given_zeros(self, predicted: Document, window: int | None = None) -> Counts:
        """`window` is how many sentences before the zero's own count; None is the whole earlier text."""
        text = self.gold.text
        sentences = [] if window is None else split_sentences(text, self.gold.language)
        words = self.gold.words or [Span(*word.span()) for word in regex.finditer(r"\S+", text)]
        unspaced = self.gold.language == "ja" and not self.gold.words

        def head_word(mention: Span) -> int:
            return mention.end if unspaced else sentence_index(words, self.head_side(mention) - self.head_final)

        answers = {zero.predicate: zero for zero in predicted.zeros if zero.role == "subject"}
        subjects = [zero for zero in self.gold.zeros if zero.role == "subject"]
        right = 0
        for zero in subjects:
            limit = 0
            if window is not None and sentences:
                limit = sentences[max(0, sentence_index(sentences, zero.predicate.start) - window)].start
            heads = {head_word(mention) for mention in self.earlier_mentions(zero) if mention.start >= limit}
            answer = self._answer(predicted, answers.get(zero.predicate), limit)
            right += not heads if answer is None else head_word(answer) in heads
        return {"accuracy": Count(right, len(subjects), right, len(subjects))}

    def _answer(self, predicted: Document, zero: Zero | None, limit: int) -> Span | None:
        """The antecedent or, if that is before the window, its entity's last mention inside; None is "none"."""
        if zero is None or zero.antecedent is None:
            return None
        others = [] if zero.entity is None else predicted.entities[zero.entity][::-1]
        return next((m for m in (zero.antecedent, *others) if m.start >= limit and self.is_earlier(m, zero)), None)
