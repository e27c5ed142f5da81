"""What the `zar` commands do. Their arguments are in `zar_cli`."""

import io
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from zar_cli import parser

from .console import check_output, open_output, report_losses, run
from .corpora.formats import corpus_files, read_corpus, suffix_of, writer_for
from .resolving.command import resolve_inputs


def _convert(args: Namespace) -> None:
    write = writer_for(suffix_of(args.target))
    check_output(args.target, args.overwrite, corpus_files(args.source))
    losses, converted = Counter[str](), io.StringIO()
    documents = list(read_corpus(args.source, losses, args.encoding))
    for document in documents if args.no_zeros else []:
        document.zeros, document.entities = [], [entity for entity in document.entities if len(entity) > 1]
    write(documents, converted, losses)
    with open_output(args.target, "w" if args.overwrite else "x") as file:
        file.write(converted.getvalue())
    print(f"Converted {len(documents):,} document{'s' * (len(documents) != 1)} to {args.target}", file=sys.stderr)
    report_losses(f"{args.target} does not hold", losses)


def _export(args: Namespace) -> None:
    from .hub.exporting import export

    export(args.out, args.model, args.adapter, args.overwrite)
    print(f"Exported to {args.out}", file=sys.stderr)


def _build(args: Namespace) -> None:
    from .data.building import build

    print(f"Built {build(args.folder, args.upstream, args.overwrite, extra=args.extra)}", file=sys.stderr)


def _extend(args: Namespace) -> None:
    from .corpora.extending import extend

    report = extend(args.conll, args.onf, args.out, args.overwrite, args.encoding)
    print(report.table())
    if report.problems:
        print("\nNot aligned:", *report.problems, sep="\n  ")


_COMMANDS = {"resolve": resolve_inputs, "convert": _convert, "export": _export, "build": _build, "extend": _extend}


def _dispatch(argv: Sequence[str]) -> int | None:
    args = parser().parse_args(argv)
    return _COMMANDS[args.command](args)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_dispatch, argv)
