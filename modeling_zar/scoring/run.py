"""`evaluate_zar.py`: score a model on gold files."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from zar_cli import MODEL_HELP

from ..console import check_output, open_output
from ..corpora import corefud, corefud_writer
from ..corpora.files import UTF8
from ..corpora.formats import corpus_files, read_corpus
from ..corpora.jsonl import from_record
from ..corpora.treebank import Treebank, read_treebanks
from ..loading import load
from ..model.configuration import ZarAntecedentConfig
from ..model.document import Document
from ..model.errors import InputError
from ..model.languages import language_code, language_of
from ..model.results import Request
from ..precision import DTYPES
from .baselines import BASELINES, baseline
from .chains import exact_match_counts
from .mistakes import describe_mistakes
from .names import THRESHOLDS, judged_scores, name_counts
from .report import Scored, summarize, table
from .treebanks import treebank_counts
from .zeros import Judge


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Score a model on gold files.", allow_abbrev=False)
    add = parser.add_argument
    add("--model", help=MODEL_HELP)
    add("--data", type=Path, nargs="+", action="extend", required=True, metavar="FILE", help="corpus files or folders")
    add("--json", action="store_true", help="print JSON, not a table")
    add("--window", type=int, metavar="N", help="with given zeros, search N sentences back; default: the whole text")
    add("--errors", type=Path, metavar="PATH", help="write the errors out to read")
    add("--predictions", type=Path, metavar="PATH", help="write CoNLL-U on the gold files' own tokens")
    add("--overwrite", action="store_true", help="replace output files that exist")
    add("--device", help="default: an accelerator where there is one")
    add("--dtype", choices=DTYPES, help="the encoder's; default: float32 on a CPU, bfloat16 on a GPU that has it")
    add("--encoding", default=UTF8, help="of the gold files; default: utf-8")
    return parser


def _gold(path: Path, encoding: str) -> Iterator[tuple[Document, Treebank | None]]:
    for file in corpus_files(path):
        if file.suffix.lower() == ".conllu":
            yield from ((corefud.to_document(one, Counter()), one) for one in read_treebanks(file, encoding))
        else:
            yield from ((document, None) for document in read_corpus(file, encoding=encoding))


def _score(gold: Document, raw: Document, given: Document, file: str, window: int | None, threshold: float) -> Scored:
    judge = Judge(gold)
    counts = judge.from_raw_text(raw) | judge.with_given_zeros(given, window) | exact_match_counts(gold, raw)
    counts |= judge.by_distance(raw)
    counts["names"], *curve = name_counts(judge, raw, [threshold, *THRESHOLDS])
    for name in BASELINES:
        counts[f"resolution/{name}"] = judge.from_raw_text(baseline(name, judge, raw))["resolution"]
        counts[f"accuracy/{name}"] = judge.with_given_zeros(baseline(name, judge, gold), window)["accuracy"]
    genre = gold.meta.get("genre")
    genre, judged = None if genre is None else str(genre), list(judged_scores(judge, raw))
    return Scored(gold.language or "unknown", genre, file, "exact", counts, threshold, curve, judged)


def _predict(resolve: Any, documents: list[Document], given: bool) -> list[Document]:
    requests = [Request(d.text, d.id, d.language, verbs=d.verbs) for d in documents]
    if given:
        for request, document in zip(requests, documents, strict=True):
            request.predicates = sorted({zero.predicate for zero in document.zeros if zero.role == "subject"})
    return [from_record(result) for result in resolve(requests, progress=True)]


def main(argv: Sequence[str]) -> None:
    args = _parser().parse_args(argv)
    files = [file for path in args.data for file in corpus_files(path)]
    for path in (args.errors, args.predictions):
        check_output(path, args.overwrite, files)
    if args.window is not None and args.window < 0:
        raise InputError("--window must be 0 or more")
    sources = [(path.as_posix(), pair) for path in args.data for pair in _gold(path, args.encoding)]
    pairs = [pair for _, pair in sources]
    if not pairs:
        raise InputError("the data holds no document")
    if args.predictions and any(treebank is None for _, treebank in pairs):
        raise InputError("--predictions needs CoNLL-U data: make it with `zar convert`")
    resolve = load(args.model, device=args.device, dtype=args.dtype)
    if isinstance(resolve.model.config, ZarAntecedentConfig) and args.window is not None:
        resolve.model.config.search_window = args.window
    documents = [document for document, _ in pairs]
    for document in documents:
        stated = document.language and language_code(document.language)
        document.language = stated or language_of(document.text, resolve.model.config.languages)
    raw, given = _predict(resolve, documents, given=False), _predict(resolve, documents, given=True)

    scored, written, entities = [], [], 1
    for (source, (gold, treebank)), found, answered in zip(sources, raw, given, strict=True):
        scored.append(_score(gold, found, answered, source, args.window, resolve._threshold(gold.language)))
        if treebank:
            written.append(corefud_writer.annotate(treebank, found, entities, Counter()))
            entities += len(found.entities)
            if treebank.has_trees:
                scored[-1].match = "head"
                scored[-1].counts |= treebank_counts(treebank, written[-1])
    if args.errors:
        with open_output(args.errors, "w") as file:
            file.writelines(line for pair in zip(documents, raw, strict=True) for line in describe_mistakes(*pair))
    if args.predictions:
        with open_output(args.predictions, "w") as file:
            file.writelines(map(corefud_writer.serialize, written))
    groups = summarize(scored)
    report = {"model": args.model, "data": list(map(str, args.data)), "window": args.window, "groups": groups}
    print(json.dumps(report, indent=1, ensure_ascii=False) if args.json else table(groups))
