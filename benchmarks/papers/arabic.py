"""Aloraini et al.'s tables on our Arabic test set, from raw text.

    python benchmarks/papers/arabic.py --data_dir CORPORA runs/aloraini-joint ...

A model's counts are kept under --results and are not measured again.
"""

import argparse
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import modeling_zar
from figures import Figures, print_table, save_counts
from modeling_zar.console import run
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.corpora.jsonl import from_record
from modeling_zar.scoring.chains import exact_match_counts
from modeling_zar.scoring.zeros import Judge


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--data_dir", type=Path, required=True)
    parser.add_argument("--results", type=Path, default=Path("runs/tables/arabic"))
    args = parser.parse_args(argv)
    documents = list(read_corpus(args.data_dir / "model-labelled/ar-test.jsonl"))
    rows, figures = [], {}
    for model in args.models:
        stored = args.results / f"{model.name}.json"
        if not stored.exists():
            results = modeling_zar.load(model)([document.text for document in documents], language="ar")
            pairs = zip(documents, map(from_record, results), strict=True)
            save_counts(stored, [Judge(gold).from_raw_text(own) | exact_match_counts(gold, own) for gold, own in pairs])
        own = figures[model.name] = Figures(stored)
        chains = [*map(own.value, ("muc", "bcub", "ceafe")), own.with_interval("conll")]
        zeros = [
            own.value("resolution", "precision"),
            own.value("resolution", "recall"),
            own.with_interval("resolution"),
        ]
        rows.append([model.name, *chains, *zeros, own.value("detection")])
    print_table(["System", "MUC", "B3", "CEAF-e", "CoNLL F1", "Zero P", "Zero R", "Zero F1", "Detection F1"], rows)
    differences = [
        [f"{a} - {b}", *(figures[a].minus(figures[b], measure) for measure in ("conll", "resolution"))]
        for b, a in combinations(figures, 2)
    ]
    print_table(["Systems", "CoNLL F1", "Zero F1"], differences)


if __name__ == "__main__":
    raise SystemExit(run(main))
