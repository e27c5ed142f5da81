"""Kim et al.'s tables on our Korean test set: accuracy with given zeros at each search window, and speed.

    python benchmarks/papers/korean.py --data_dir CORPORA none svm pointer runs/kim-zbl-at ...

A system's counts are kept under --results and are not measured again; its speed is, on the first documents.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import modeling_zar
import problems
from figures import Figures, print_table, save_counts
from modeling_zar.console import run
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.model.document import Document
from modeling_zar.model.passages import Passage
from modeling_zar.model.search import answers
from modeling_zar.scoring.counts import Counts
from modeling_zar.scoring.zeros import Judge

PAPERS_GAMMA = 0.85
System = Callable[[Sequence[Document], int], dict[str, list[Document]]]
"""From documents and a window to its answers, under the name of their column."""


def _baseline(name: str, folder: Path) -> System:
    training, validation = (list(read_corpus(folder / f"ko-{split}.jsonl")) for split in ("train", "validation"))
    examples = [one for document in training for one in problems.problems(document)]
    held_out = [one for document in validation for one in problems.problems(document, max(problems.WINDOWS))]
    if name == "svm":
        import structural_svm

        choose = structural_svm.train(examples, held_out)
    elif name == "pointer":
        import pointer_network

        lines = [line.split() for document in training for line in document.text.splitlines()]
        choose = pointer_network.train(examples, held_out, lines)
    else:
        choose = _always_none
    return lambda documents, window: {str(window): problems.resolve(choose, documents, window)}


def _always_none(asked: Sequence[problems.Problem]) -> list[int]:
    return [0] * len(asked)


def _model(
    resolve: modeling_zar.ZeroAnaphoraPipeline, documents: Sequence[Document], window: int
) -> dict[str, list[Document]]:
    model, passages = resolve.model, [Passage.of(document, given=True) for document in documents]
    if isinstance(model, modeling_zar.ZarForJointCoreference):
        return {str(window): model._resolve(passages, resolve.tokenizer)}
    model.config.search_window = window
    guesses = model._search(passages, resolve.tokenizer)
    return {
        name: [answers(passage, own, gamma) for passage, own in zip(passages, guesses, strict=True)]
        for name, gamma in ((str(window), model.config.gamma), (f"{window} at {PAPERS_GAMMA}", PAPERS_GAMMA))
    }


def _counts(system: System, documents: Sequence[Document]) -> list[Counts]:
    counts: list[Counts] = [{} for _ in documents]
    for window in problems.WINDOWS:
        for column, predictions in system(documents, window).items():
            for own, gold, predicted in zip(counts, documents, predictions, strict=True):
                own[column] = Judge(gold).with_given_zeros(predicted, window)["accuracy"]
    return counts


def _milliseconds(system: System, documents: Sequence[Document], window: int) -> str:
    start = time.perf_counter()
    system(documents, window)
    zeros = sum(zero.role == "subject" for document in documents for zero in document.zeros)
    return f"{1000 * (time.perf_counter() - start) / zeros:.1f}"


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("systems", nargs="+", help="none, svm, pointer, or a model's folder")
    parser.add_argument("--data_dir", type=Path, required=True)
    parser.add_argument("--results", type=Path, default=Path("runs/tables/korean"))
    parser.add_argument("--timed", type=int, default=4, metavar="N", help="documents to time; 0 for none")
    parser.add_argument("--speed_only", action="store_true", help="for models of --max_steps 1, which are as fast")
    parser.add_argument("--compare", nargs=2, action="append", default=[], metavar="NAME", help="at window 3")
    args = parser.parse_args(argv)
    folder = args.data_dir / "model-labelled"
    documents = list(read_corpus(folder / "ko-test.jsonl"))
    rows, figures = [], {}
    for given in args.systems:
        name = Path(given).name
        stored, times = args.results / f"{name}.json", ["-"] * len(problems.WINDOWS)
        counted = stored.exists() or args.speed_only
        if args.timed or not counted:
            is_baseline = given in ("none", "svm", "pointer")
            system = (
                _baseline(given, folder) if is_baseline else partial(_model, modeling_zar.load(given, device="cpu"))
            )
            if not counted:
                save_counts(stored, _counts(system, documents))
            if args.timed:
                system(documents[:1], 0)  # the first call loads libraries
                times = [_milliseconds(system, documents[: args.timed], window) for window in problems.WINDOWS]
        if args.speed_only:
            rows.append([name, *"-" * (len(problems.WINDOWS) + 1), " / ".join(times)])
            continue
        own = figures[name] = Figures(stored)
        fixed = own.value(column) if (column := f"3 at {PAPERS_GAMMA}") in own.scores else "-"
        rows.append([name, *(own.with_interval(str(w)) for w in problems.WINDOWS), fixed, " / ".join(times)])
    print_table(["System", *(f"Window {w}" for w in problems.WINDOWS), f"3, γ = {PAPERS_GAMMA}", "ms a zero"], rows)
    if args.compare:
        print_table(
            ["Systems", "Difference"], [[f"{a} - {b}", figures[a].minus(figures[b], "3")] for a, b in args.compare]
        )


if __name__ == "__main__":
    raise SystemExit(run(main))
