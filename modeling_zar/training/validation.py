"""Scoring a model in training on the real metrics, and choosing the antecedent model's threshold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from transformers import PreTrainedTokenizerBase

from ..model.configuration import ZarAntecedentConfig
from ..model.document import Document
from ..model.passages import Passage
from ..model.search import Guess, answers
from ..scoring.chains import exact_match_counts
from ..scoring.counts import scores, total
from ..scoring.zeros import Judge

GAMMAS = [round(step / 20, 2) for step in range(1, 20)]


def validate(
    model: Any, tokenizer: PreTrainedTokenizerBase, sets: Mapping[str, Sequence[Document]], tune_gamma: bool = False
) -> dict[str, float]:
    """Each set's figures, and `score`, their mean.

    A joint model's score is 2/3 resolution F1 and 1/3 CoNLL F1, from raw text. An antecedent model's is its accuracy
    with given zeros. That is also given at each of `GAMMAS`, and `tune_gamma` puts the best in the model's config.
    """
    if isinstance(model.config, ZarAntecedentConfig):
        return _with_given_zeros(model, tokenizer, sets, tune_gamma)
    metrics, combined = dict[str, float](), []
    for name, documents in sets.items():
        predictions = model._resolve([Passage.of(document) for document in documents], tokenizer)
        pairs = zip(documents, predictions, strict=True)
        found = scores(total(Judge(gold).from_raw_text(own) | exact_match_counts(gold, own) for gold, own in pairs))
        metrics |= {f"{name}_{m}": round(found[m]["f1"], 2) for m in ("detection", "resolution", "conll")}
        combined.append((2 * found["resolution"]["f1"] + found["conll"]["f1"]) / 3)
    return metrics | {"score": mean(combined)}


def _with_given_zeros(
    model: Any, tokenizer: PreTrainedTokenizerBase, sets: Mapping[str, Sequence[Document]], tune_gamma: bool
) -> dict[str, float]:
    searched: dict[str, list[tuple[Judge, Passage, list[Guess]]]] = {}
    for name, documents in sets.items():
        passages = [Passage.of(document, given=True) for document in documents]
        searched[name] = list(zip(map(Judge, documents), passages, model._search(passages, tokenizer), strict=True))

    def accuracies(gamma: float) -> dict[str, float]:
        window = model.config.search_window
        counts = {
            name: total(
                judge.with_given_zeros(answers(passage, guesses, gamma), window) for judge, passage, guesses in own
            )
            for name, own in searched.items()
        }
        return {f"{name}_accuracy": round(own["accuracy"].f1, 2) for name, own in counts.items()}

    curve = Counter({gamma: round(mean(accuracies(gamma).values()), 2) for gamma in GAMMAS})
    if tune_gamma:
        model.config.gamma = curve.most_common(1)[0][0]
    metrics = accuracies(model.config.gamma)
    own = {"gamma": model.config.gamma, "score": mean(metrics.values())}
    return metrics | own | {f"at_{gamma}": accuracy for gamma, accuracy in curve.items()}


def plot_gamma(entry: Mapping[str, float], path: Path) -> None:
    """Draw a log entry's validation accuracy against the threshold."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(GAMMAS, [entry[f"eval_at_{gamma}"] for gamma in GAMMAS], marker=".")
    axes.axvline(entry["eval_gamma"], color="grey", linestyle="--", label=f"this model's γ: {entry['eval_gamma']}")
    axes.set(xlabel="threshold γ", ylabel="validation accuracy, %", xlim=(0, 1))
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120)
