"""The `zar` command."""

import argparse
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from .console import check_output, open_output, run
from .corpora import jsonl
from .corpora.formats import corpus_files, read_corpus, suffix_of, writer_for
from .inputs import check_inputs, read_inputs
from .loading import load
from .model.errors import InputError
from .model.restoring import DEFAULT_THRESHOLD
from .model.results import Request
from .pretty import render
from .rendering import page

FORMATS = ("pretty", "jsonl", "text", "conllu", "html")
_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".txt": "text", ".conllu": "conllu", ".html": "html"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zar", description="Find, resolve and restore omitted subjects and objects.")
    parser.add_argument("--version", action="version", version=version("modeling-zar"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    resolve = commands.add_parser(
        "resolve", help="resolve Korean, Arabic, Japanese or Spanish text", allow_abbrev=False
    )
    resolve.set_defaults(command=_resolve)
    add = resolve.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="a text, or .jsonl records; default: standard input")
    add("--text", help="the text itself")
    add("--model", help="a folder or a Hub id; default: the bundled model")
    add("--format", choices=FORMATS, help="default: by the extension of --output, or else pretty")
    add("--output", type=Path, metavar="PATH", help="default: standard output")
    add("--overwrite", action="store_true", help="replace the output file if it exists")
    add("--language", help="the language of texts that give none; default: identify it")
    add("--threshold", type=float, help=f"the lowest score that is written back; default: {DEFAULT_THRESHOLD}")
    add("--every-zero", action="store_true", help="write the name at every zero, not once a sentence")
    add("--device", help="cpu, cuda, cuda:1, mps...; default: an accelerator where there is one")

    convert = commands.add_parser("convert", help="convert between corpus formats", allow_abbrev=False)
    convert.set_defaults(command=_convert)
    convert.add_argument("source", type=Path, metavar="IN", help="a corpus file, or a folder of them")
    convert.add_argument("target", type=Path, metavar="OUT", help=".jsonl, .conllu, .conll or .kim")
    convert.add_argument("--no-zeros", action="store_true", help="keep overt mentions only, as CoNLL-2012 does")
    convert.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")

    export = commands.add_parser("export", help="write a complete Hub repository into a folder", allow_abbrev=False)
    export.set_defaults(command=_export)
    export.add_argument("out", type=Path, metavar="OUT")
    export.add_argument("--model", help="a folder or a Hub id; default: the bundled model")
    export.add_argument("--adapter", action="store_true", help="the small PEFT adapter alone")
    export.add_argument("--overwrite", action="store_true", help="replace the model in OUT")

    data = commands.add_parser("data", help="make a corpus").add_subparsers(required=True)
    build = data.add_parser("build", help="the open Korean and Arabic corpus", allow_abbrev=False)
    build.set_defaults(command=_build)
    build.add_argument("folder", type=Path, metavar="DIR", help="the files go to DIR/model-labelled")
    build.add_argument("--upstream", type=Path, metavar="FOLDER", help="read clones here; default: download")
    build.add_argument("--overwrite", action="store_true", help="replace files that exist")
    extend = data.add_parser("extend", help="add OntoNotes' zeros to the CoNLL-2012 files", allow_abbrev=False)
    extend.set_defaults(command=_extend)
    extend.add_argument("conll", type=Path, metavar="CONLL", help="a *_conll file, or a folder of them")
    extend.add_argument("onf", type=Path, metavar="ONF", help="an .onf file, or a folder of them")
    extend.add_argument("out", type=Path, metavar="OUT", help="a folder, which gets the layout of CONLL")
    extend.add_argument("--overwrite", action="store_true", help="replace files that exist")
    return parser


def _resolve(args: argparse.Namespace) -> None:
    if args.text is not None and args.files:
        raise InputError("give files or --text, not both")
    if args.text is None and not args.files and sys.stdin.isatty():
        raise InputError("give a file, --text, or a text on standard input")
    check_inputs(args.files)
    check_output(args.output, args.overwrite, args.files)
    records = read_inputs(args.files) if args.text is None else iter([{"text": Request.parse(args.text).text}])
    records = chain(list(islice(records, 1)), records)  # a bad first record is reported before the model loads
    resolve = load(args.model, device=args.device)
    results = resolve(
        records, language=args.language, threshold=args.threshold, every_zero=args.every_zero, progress=True
    )
    results = chain(list(islice(results, 1)), results)  # nothing is replaced until there is something to write
    chosen = args.format or _FORMAT_OF_SUFFIX.get(args.output.suffix.lower() if args.output else "", "pretty")
    with open_output(args.output, args.overwrite) as file:
        _write(results, chosen, file)


def _write(results: Iterable[dict[str, Any]], chosen: str, file: TextIO) -> None:
    if chosen == "conllu":
        losses = Counter[str]()
        writer_for(".conllu")((jsonl.from_record(result) for result in results), file, losses)
        _report("CoNLL-U cannot hold", losses)
        return
    if chosen == "html":
        file.writelines(page(results))
        return
    colour = file.isatty() and not os.environ.get("NO_COLOR")
    for index, result in enumerate(results):
        if chosen == "jsonl":
            file.write(json.dumps(result, ensure_ascii=False) + "\n")
        elif chosen == "text":
            file.write(result["restored"].removesuffix("\n") + "\n")
        else:
            file.write("\n" * bool(index) + render(result, colour))


def _convert(args: argparse.Namespace) -> None:
    write = writer_for(suffix_of(args.target))
    check_output(args.target, args.overwrite, corpus_files(args.source))
    losses, converted = Counter[str](), io.StringIO()
    documents = list(read_corpus(args.source, losses))
    for document in documents if args.no_zeros else []:
        document.zeros, document.entities = [], [entity for entity in document.entities if len(entity) > 1]
    write(documents, converted, losses)
    with open_output(args.target, args.overwrite) as file:
        file.write(converted.getvalue())
    print(f"Converted {len(documents):,} document{'s' * (len(documents) != 1)} to {args.target}", file=sys.stderr)
    _report(f"{args.target} does not hold", losses)


def _export(args: argparse.Namespace) -> None:
    from .hub.exporting import export

    export(args.out, args.model, args.adapter, args.overwrite)
    print(f"Exported to {args.out}", file=sys.stderr)


def _build(args: argparse.Namespace) -> None:
    from .data.building import build

    print(f"Built {build(args.folder, args.upstream, args.overwrite)}", file=sys.stderr)


def _extend(args: argparse.Namespace) -> None:
    from .corpora.extending import extend

    report = extend(args.conll, args.onf, args.out, args.overwrite)
    print(report.table())
    if report.problems:
        print("\nNot aligned:", *report.problems, sep="\n  ")


def _report(heading: str, losses: Counter[str]) -> None:
    if +losses:
        print(f"{heading}:", *(f"  {count:,} {what}" for what, count in (+losses).items()), sep="\n", file=sys.stderr)


def _dispatch(argv: Sequence[str]) -> None:
    args = _parser().parse_args(argv)
    args.command(args)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_dispatch, argv)
