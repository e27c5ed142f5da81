"""A model's errors on raw text, written out to be read."""

from collections.abc import Iterator

from ..model.document import Document, Span, Zero
from .zeros import Judge, Outcome

BEFORE, AFTER = 120, 40


def _kind(outcome: Outcome) -> str | None:
    if outcome.predicted is None:
        return "missed zero"
    if outcome.gold is None:
        return "spurious zero"
    if outcome.hit or not (outcome.expected or outcome.answered):
        return None
    return (
        "wrong antecedent"
        if outcome.expected and outcome.answered
        else "no antecedent"
        if outcome.expected
        else "false antecedent"
    )


def _context(text: str, predicate: Span) -> str:
    before, after = text[max(0, predicate.start - BEFORE) : predicate.start], text[predicate.end :][:AFTER]
    return " ".join(f"{before}{{{predicate.of(text)}}}{after}".split())


def _gold_answer(gold: Document, zero: Zero) -> str:
    names = [
        f"({referent})" if isinstance(referent, str) else span.of(gold.text)
        for referent in zero.referents
        for span in ([zero.predicate] if isinstance(referent, str) else gold.entities[referent])
    ]
    return " | ".join(list(dict.fromkeys(names))[:5]) or "(no overt mention)"


def describe_mistakes(gold: Document, predicted: Document) -> Iterator[str]:
    for outcome in Judge(gold).outcomes(predicted):
        zero = outcome.gold or outcome.predicted
        if zero and (kind := _kind(outcome)):
            lines = [f"{gold.id} {list(zero.predicate)} {zero.role}: {kind}", _context(gold.text, zero.predicate)]
            if outcome.gold:
                lines.append(f"gold:  {_gold_answer(gold, outcome.gold)}")
            if answer := outcome.predicted:
                said = answer.antecedent.of(gold.text) if answer.antecedent else f"({answer.outside})"
                lines.append(f"model: {said}  {answer.score:.2f}")
            yield "\n  ".join(lines) + "\n\n"
