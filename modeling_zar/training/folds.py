"""Cross-validation by document: the training files are pooled, and each fold is held out in turn."""

import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev

from ..corpora import jsonl
from ..loading import load
from ..model.document import Document
from ..model.errors import InputError
from .recipe import Recipe
from .validation import validate

REPORT = "cross_validation.json"


def assign_folds(corpora: Sequence[Sequence[Document]], folds: int, seed: int) -> dict[str, int]:
    """Each text's fold. Every corpus is dealt out evenly, and copies of one text stay together."""
    fold_of: dict[str, int] = {}
    for documents in corpora:
        for document in random.Random(seed).sample(documents, len(documents)):
            fold_of.setdefault(document.text, len(fold_of) % folds)
    if not 2 <= folds <= len(fold_of):
        raise InputError(f"--folds must be from 2 to the number of training documents, which is {len(fold_of)}")
    return fold_of


def cross_validate(recipe: Recipe, train: Callable[[Recipe], None]) -> None:
    """Train a model for each fold that has none yet, and score it on the documents that it has not seen."""
    folder, folds = Path(str(recipe.arguments.output_dir)), recipe.settings.folds
    corpora = [corpus.read() for corpus in recipe.train]
    fold_of = assign_folds(corpora, folds, recipe.arguments.seed)
    results = []
    for fold in range(folds):
        print(f"Fold {fold + 1} of {folds}", flush=True)
        own = replace(recipe, arguments=copy(recipe.arguments), train=[], publish_as=None)
        own.arguments.output_dir = str(folder / f"fold-{fold + 1}")
        for corpus, documents in zip(recipe.train, corpora, strict=True):
            if kept := [document for document in documents if fold_of[document.text] != fold]:
                own.train.append(replace(corpus, documents=kept))
        train(own)
        if recipe.arguments.should_save:
            held_out = [document for documents in corpora for document in documents if fold_of[document.text] == fold]
            with open(Path(own.arguments.output_dir, "held-out.jsonl"), "w", encoding="utf-8") as file:
                jsonl.write(held_out, file, Counter())
            resolve = load(own.arguments.output_dir, device=recipe.arguments.device)
            found = validate(resolve.model, resolve.tokenizer, {"held": held_out})
            results.append(
                {key.removeprefix("held_"): value for key, value in found.items() if key.startswith("held_")}
            )
    if recipe.arguments.should_save:
        columns = {name: [result[name] for result in results] for name in results[0]}
        report = {name: {"mean": mean(own), "deviation": stdev(own), "folds": own} for name, own in columns.items()}
        (folder / REPORT).write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
        for name, values in columns.items():
            print(f"{name}: {mean(values):.1f} ± {stdev(values):.1f} over {folds} held-out folds")
