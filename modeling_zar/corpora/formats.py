"""Choosing a format by a file's extension. A format's library is imported only when the format is used."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TextIO

from ..model.document import Document
from ..model.errors import InputError
from .files import UTF8

Writer = Callable[[Iterable[Document], TextIO, Counter[str]], None]

_READERS = {
    ".jsonl": (".jsonl", "read"),
    ".conllu": (".corefud", "read"),
    ".knp": (".knp", "read"),
    ".id": (".knp", "read_listed"),
    ".conll": (".conll2012", "read"),
    ".kim": (".tagged", "read"),
    ".json": (".nikl", "read"),
}
_WRITERS = {".jsonl": ".jsonl", ".conllu": ".corefud_writer", ".conll": ".conll2012", ".kim": ".tagged"}


def suffix_of(path: Path) -> str:
    """The extension in lower case. OntoNotes' `.v4_gold_conll` and its like count as `.conll`."""
    suffix = path.suffix.lower()
    return ".conll" if suffix.endswith("_conll") else suffix


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or a folder's corpus files."""
    if not path.exists():
        raise InputError(f"cannot read {path}: no such file")
    if not path.is_dir():
        if suffix_of(path) not in _READERS:
            raise InputError(f"{path}: unknown corpus format; the extension must be one of {', '.join(_READERS)}")
        return [path]
    files = [file for file in sorted(path.rglob("*")) if suffix_of(file) in _READERS.keys() - {".id"}]
    if not files:
        raise InputError(f"{path} holds no corpus file")
    return files


def read_corpus(path: Path, losses: Counter[str] | None = None, encoding: str = UTF8) -> Iterator[Document]:
    """Read a file or folder. `losses` counts what the files hold and a `Document` cannot."""
    for file in corpus_files(path):
        module, function = _READERS[suffix_of(file)]
        read = getattr(import_module(module, __package__), function)
        yield from read(file, Counter() if losses is None else losses, encoding)


def writer_for(suffix: str) -> Writer:
    if suffix.lower() not in _WRITERS:
        raise InputError(f"cannot write {suffix or 'that'} files; the extension must be one of {', '.join(_WRITERS)}")
    return import_module(_WRITERS[suffix.lower()], __package__).write
