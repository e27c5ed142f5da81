"""The `zar` command's arguments.

Importing the package imports torch, so this stands outside it: help and a mistyped flag are answered at once.
"""

import argparse
from importlib.metadata import version
from pathlib import Path

MODEL_HELP = "base (the default), small, large, a folder or a Hub id"
_FORMATS = ("pretty", "jsonl", "text", "conllu", "html")
_DTYPES = ("float32", "bfloat16", "int8")


def parser() -> argparse.ArgumentParser:
    zar = argparse.ArgumentParser(prog="zar", description="Find, resolve and restore omitted subjects and objects.")
    zar.add_argument("--version", action="version", version=version("modeling-zar"))
    commands = zar.add_subparsers(required=True, metavar="COMMAND")

    resolve = commands.add_parser(
        "resolve", help="resolve Korean, Arabic, Japanese or Spanish text", allow_abbrev=False
    )
    resolve.set_defaults(command="resolve")
    add = resolve.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="a text, .jsonl records or a folder; default: stdin")
    add("--text", help="the text itself")
    add("--model", help=MODEL_HELP)
    add("--format", choices=_FORMATS, help="default: by the extension of --output, or else pretty")
    add("--output", type=Path, metavar="PATH", help="default: standard output")
    existing = resolve.add_mutually_exclusive_group().add_argument
    existing("--overwrite", action="store_true", help="replace the output file if it exists")
    existing("--resume", action="store_true", help="carry on a JSONL output file that was cut short")
    add("--skip-bad", action="store_true", help="report bad records and go on; the exit status is then 3")
    add("--language", help="the language of texts that give none; default: identify it")
    add("--threshold", type=float, help="the lowest score, from 0 to 1, at which a name is written back")
    add("--every-zero", action="store_true", help="write the name at every zero, not once a sentence")
    add("--device", help="cpu, cuda, cuda:1, mps...; default: an accelerator where there is one")
    add("--dtype", choices=_DTYPES, help="int8 is faster on a CPU; default: float32, or bfloat16 on a GPU that has it")

    convert = commands.add_parser("convert", help="convert between corpus formats", allow_abbrev=False)
    convert.set_defaults(command="convert")
    convert.add_argument("source", type=Path, metavar="IN", help="a corpus file, or a folder of them")
    convert.add_argument("target", type=Path, metavar="OUT", help=".jsonl, .conllu, .conll or .kim")
    convert.add_argument("--no-zeros", action="store_true", help="keep overt mentions only, as CoNLL-2012 does")
    convert.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")

    export = commands.add_parser("export", help="write a complete Hub repository into a folder", allow_abbrev=False)
    export.set_defaults(command="export")
    export.add_argument("out", type=Path, metavar="OUT")
    export.add_argument("--model", help=MODEL_HELP)
    export.add_argument("--adapter", action="store_true", help="the small PEFT adapter alone")
    export.add_argument("--overwrite", action="store_true", help="replace the model in OUT")

    data = commands.add_parser("data", help="make a corpus").add_subparsers(required=True)
    build = data.add_parser("build", help="the open Korean and Arabic corpus", allow_abbrev=False)
    build.set_defaults(command="build")
    build.add_argument("folder", type=Path, metavar="DIR", help="the files go to DIR/model-labelled")
    build.add_argument("--upstream", type=Path, metavar="FOLDER", help="read clones here; default: download")
    build.add_argument("--extra", action="store_true", help="also ko-extra.jsonl, more Korean to train on")
    build.add_argument("--overwrite", action="store_true", help="replace files that exist")
    extend = data.add_parser("extend", help="add OntoNotes' zeros to the CoNLL-2012 files", allow_abbrev=False)
    extend.set_defaults(command="extend")
    extend.add_argument("conll", type=Path, metavar="CONLL", help="a *_conll file, or a folder of them")
    extend.add_argument("onf", type=Path, metavar="ONF", help="an .onf file, or a folder of them")
    extend.add_argument("out", type=Path, metavar="OUT", help="a folder, which gets the layout of CONLL")
    extend.add_argument("--overwrite", action="store_true", help="replace files that exist")

    for command in (resolve, convert, extend):
        command.add_argument("--encoding", default="utf-8", help="of the input: cp949, shift_jis, cp1256, utf-16...")
    return zar


def main() -> int:
    parser().parse_args()
    try:
        from modeling_zar import cli
    except KeyboardInterrupt:
        return 130
    return cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
