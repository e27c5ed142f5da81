"""Fitting each language's `score` and default threshold on validation documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch.nn import functional

from ..corpora.jsonl import from_record
from ..loading import load, load_config
from ..model.calibration import calibrated, log_odds
from ..model.configuration import ZarJointConfig
from ..model.document import Document
from ..model.results import Request
from ..scoring.counts import total
from ..scoring.names import THRESHOLDS, judged_scores, name_counts
from ..scoring.zeros import Judge

RIGHT_NAMES = 90.0
MIN_ZEROS = 100  # a language with fewer predicted zeros stays as it is


def fit_line(judged: Sequence[tuple[float, bool]]) -> list[float]:
    """The slope and bias of a logistic regression on the log odds, drawn slightly to 1 and 0."""
    inputs = torch.tensor([[log_odds(score), 1.0] for score, _ in judged], dtype=torch.float64)
    right = torch.tensor([hit for _, hit in judged], dtype=torch.float64)
    unchanged = torch.tensor([1.0, 0.0], dtype=torch.float64)
    line = unchanged.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = functional.binary_cross_entropy_with_logits(inputs @ line, right, reduction="sum")
        (value := value + (line - unchanged).square().sum()).backward()
        return value

    optimizer.step(loss)
    return [round(value, 3) for value in line.tolist()]


def choose_threshold(pairs: Sequence[tuple[Judge, Document]]) -> float:
    """The lowest at which `RIGHT_NAMES` percent of the written names are right, or else the most precise."""
    sums = total(dict(zip(map(str, THRESHOLDS), name_counts(*pair, THRESHOLDS), strict=True)) for pair in pairs)
    return max(THRESHOLDS, key=lambda threshold: min(RIGHT_NAMES, sums[str(threshold)].precision))


def calibrate(folder: Path, documents: Iterable[Document], device: torch.device) -> None:
    """Write both into the config of the model in `folder`."""
    resolve, config = load(folder, device=device), load_config(str(folder))
    resolve.model.config.calibration = {}
    if isinstance(config, ZarJointConfig):
        config.chain_scores = resolve.model.config.chain_scores = True
    languages: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        if document.language in config.languages:
            languages[str(document.language)].append(document)
    for language, own in languages.items():
        results = resolve([Request(document.text, language=language) for document in own])
        pairs = list(zip(map(Judge, own), map(from_record, results), strict=True))
        judged = [one for pair in pairs for one in judged_scores(*pair)]
        if len(judged) < MIN_ZEROS:
            print(f"{language} is not calibrated: {len(judged)} zeros were found, and that takes {MIN_ZEROS}")
            continue
        line = config.calibration[language] = fit_line(judged)
        for zero in (zero for _, predicted in pairs for zero in predicted.zeros):
            zero.score = calibrated(zero.score, line)
        config.thresholds[language] = choose_threshold(pairs)
        print(f"{language}: threshold {config.thresholds[language]}, from {len(judged)} zeros")
    config.save_pretrained(folder)
