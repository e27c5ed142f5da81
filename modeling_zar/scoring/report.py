"""Scores per language and genre, with bootstrap intervals, as JSON or a table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .baselines import BASELINES
from .counts import Count, Counts, scores, total
from .names import THRESHOLDS

ALL = "all"
HEADLINES = ("resolution", "accuracy", "conll")
RESAMPLES, BINS = 1000, 10
_DISTANCES = ("same_sentence", "earlier_sentence")
_COLUMNS = {
    "detection": "detection",
    "resolution": "resolution",
    "accuracy": "given zeros",
    "muc": "MUC",
    "bcub": "B3",
    "ceafe": "CEAF-e",
    "conll": "CoNLL",
    "zero": "zero score",
    "detection_objects": "obj. det.",
    "resolution_objects": "obj. res.",
}


@dataclass
class Scored:
    """One document's counts. A baseline's are named like `resolution/nearest`."""

    language: str
    genre: str | None
    file: str
    match: str
    counts: Counts
    threshold: float
    names: list[Count]
    """At each of `THRESHOLDS`."""
    judged: list[tuple[float, bool]]
    """Each predicted zero's score, and whether it is right."""


def resampled(documents: list[Counts]) -> Iterator[dict[str, dict[str, float]]]:
    """The scores of each bootstrap sample of whole documents. The samples depend only on how many there are."""
    names = list(documents[0])
    table = np.array([[counts[name] for name in names] for counts in documents], dtype=float)  # [documents, names, 4]
    random = np.random.default_rng(0)
    for _ in range(RESAMPLES):
        sums = table[random.integers(len(table), size=len(table))].sum(0).tolist()
        yield scores({name: Count(*row) for name, row in zip(names, sums, strict=True)})


def intervals(documents: list[Counts]) -> dict[str, list[float]]:
    """95% intervals of the headline figures."""
    draws = [[found[name]["f1"] for name in HEADLINES] for found in resampled(documents)]
    return dict(zip(HEADLINES, np.percentile(draws, [2.5, 97.5], axis=0).T.round(2).tolist(), strict=True))


def calibration_error(judged: list[tuple[float, bool]]) -> float:
    """The gap between score and share of right zeros, in points, averaged over the zeros of ten bands of score."""
    gaps: dict[int, float] = defaultdict(float)
    for score, right in judged:
        gaps[min(int(score * BINS), BINS - 1)] += score - right
    return 100 * sum(map(abs, gaps.values())) / max(1, len(judged))


def _trust(documents: list[Scored], names: Count) -> dict[str, Any]:
    curve = total(dict(zip(map(str, THRESHOLDS), document.names, strict=True)) for document in documents)
    return {
        "threshold": documents[0].threshold,
        "written": names.predicted,
        "restorable": names.gold,
        "precision": round(names.precision, 2),
        "recall": round(names.recall, 2),
        "calibration_error": round(calibration_error([one for own in documents for one in own.judged]), 2),
        "precisions": [round(count.precision, 1) if count.predicted else None for count in curve.values()],
        "recalls": [round(count.recall, 1) for count in curve.values()],
    }


def _group(language: str, genre: str, documents: list[Scored]) -> dict[str, Any]:
    counts = total(document.counts for document in documents)
    found = {name: {key: round(value, 2) for key, value in own.items()} for name, own in scores(counts).items()}
    figures: dict[str, dict[str, Any]] = {name: found[name] for name in _COLUMNS}
    figures["accuracy"] = {"accuracy": found["accuracy"]["f1"]}
    for name, interval in intervals([document.counts for document in documents]).items():
        figures[name]["interval"] = interval
    for name in ("resolution", "accuracy"):
        figures[name]["baselines"] = {baseline: found[f"{name}/{baseline}"]["f1"] for baseline in BASELINES}
    for name in _DISTANCES:
        figures[name] = {"zeros": counts[name].gold, "recall": found[name]["recall"]}
    figures["names"] = _trust(documents, counts["names"])
    return {
        "language": language,
        "genre": genre,
        "files": sorted({document.file for document in documents}),
        "documents": len(documents),
        "subjects": counts["detection"].gold,
        "objects": counts["detection_objects"].gold,
        "match": "/".join(sorted({document.match for document in documents})),
        **figures,
    }


def summarize(documents: list[Scored]) -> list[dict[str, Any]]:
    """One group for each language, followed by its genres where it has several."""
    languages: dict[str, list[Scored]] = defaultdict(list)
    for document in documents:
        languages[document.language].append(document)
    groups = []
    for language, own in languages.items():
        genres = sorted({document.genre or "other" for document in own})
        groups.append(_group(language, ALL if len(genres) > 1 else own[0].genre or ALL, own))
        if len(genres) > 1:
            groups += [_group(language, g, [d for d in own if (d.genre or "other") == g]) for g in genres]
    return groups


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(w) if i < 2 else cell.rjust(w) for i, (cell, w) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )


def table(groups: list[dict[str, Any]]) -> str:
    def value(figure: dict[str, Any]) -> str:
        return f"{figure.get('f1', figure.get('accuracy')):.1f}"

    rows = [["language", "genre", "documents", "subjects", *_COLUMNS.values(), "match"]]
    headlines = [["language", "headline", "model", "95% interval", *BASELINES]]
    trust = [["language", "genre", "same sentence", "earlier", "threshold", "right names", "restored", "score error"]]
    for group in groups:
        names = group["names"]
        recalls = [f"{group[name]['recall']:.1f}" if group[name]["zeros"] else "-" for name in _DISTANCES]
        own = [f"{names[key]:.1f}" for key in ("precision", "recall", "calibration_error")]
        trust.append([group["language"], group["genre"], *recalls, f"{names['threshold']:.2f}", *own])
        cells = ["-" if name.endswith("objects") and not group["objects"] else value(group[name]) for name in _COLUMNS]
        rows.append([*(str(group[key]) for key in rows[0][:4]), *cells, group["match"]])
        if all(row[0] != group["language"] for row in headlines):
            for name in HEADLINES:
                figure = group[name]
                others = [f"{figure['baselines'][b]:.1f}" if "baselines" in figure else "-" for b in BASELINES]
                interval = "{:.1f}-{:.1f}".format(*figure["interval"])
                headlines.append([group["language"], _COLUMNS[name], value(figure), interval, *others])
    return "\n\n".join(map(_aligned, (rows, headlines, trust)))
