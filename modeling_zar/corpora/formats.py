"""Choosing a format by a file's extension. A format's library is imported only when the format is used."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TextIO

from ..model.document import Document
from ..model.errors import InputError

Writer = Callable[[Iterable[Document], TextIO, Counter[str]], None]

_READERS = {
    ".jsonl": (".jsonl", "read"),
    ".conllu": (".corefud", "read"),
    ".knp": (".knp", "read"),
    ".id": (".knp", "read_listed"),
}
_WRITERS = {".jsonl": ".jsonl", ".conllu": ".corefud_writer"}


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or a folder's corpus files."""
    if not path.exists():
        raise InputError(f"cannot read {path}: no such file")
    if not path.is_dir():
        if path.suffix.lower() not in _READERS:
            raise InputError(f"{path}: unknown corpus format; the extension must be one of {', '.join(_READERS)}")
        return [path]
    files = [file for file in sorted(path.rglob("*")) if file.suffix.lower() in _READERS.keys() - {".id"}]
    if not files:
        raise InputError(f"{path} holds no corpus file")
    return files


def read_corpus(path: Path, losses: Counter[str] | None = None) -> Iterator[Document]:
    """Read a file or folder. `losses` counts what the files hold and a `Document` cannot."""
    for file in corpus_files(path):
        module, function = _READERS[file.suffix.lower()]
        yield from getattr(import_module(module, __package__), function)(file, Counter() if losses is None else losses)


def writer_for(suffix: str) -> Writer:
    if suffix.lower() not in _WRITERS:
        raise InputError(f"cannot write {suffix or 'that'} files; the extension must be one of {', '.join(_WRITERS)}")
    return import_module(_WRITERS[suffix.lower()], __package__).write
