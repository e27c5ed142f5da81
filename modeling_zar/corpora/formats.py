"""Choosing a format by a file's extension."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from ..model.document import Document
from ..model.errors import InputError
from . import jsonl, knp

Reader = Callable[[Path, Counter[str]], Iterator[Document]]
Writer = Callable[[Iterable[Document], TextIO, Counter[str]], None]

READERS: dict[str, Reader] = {".jsonl": jsonl.read, ".knp": knp.read, ".id": knp.read_listed}
WRITERS: dict[str, Writer] = {".jsonl": jsonl.write}


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or a folder's corpus files."""
    if not path.exists():
        raise InputError(f"cannot read {path}: No such file or directory")
    if not path.is_dir():
        if path.suffix.lower() not in READERS:
            raise InputError(f"{path}: unknown corpus format; the extension must be one of {', '.join(READERS)}")
        return [path]
    files = [file for file in sorted(path.rglob("*")) if file.suffix.lower() in READERS.keys() - {".id"}]
    if not files:
        raise InputError(f"{path} holds no corpus file")
    return files


def read_corpus(path: Path, losses: Counter[str] | None = None) -> Iterator[Document]:
    """Read a file or folder. `losses` counts what the files hold and a `Document` cannot."""
    for file in corpus_files(path):
        yield from READERS[file.suffix.lower()](file, Counter() if losses is None else losses)
