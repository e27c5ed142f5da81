"""The records that `zar resolve` reads from files, folders and standard input."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..corpora.files import Report, checked_encoding, decoded_lines, located, reading, stop
from ..corpora.formats import read_corpus, suffix_of
from ..corpora.jsonl import read_records
from ..model.document import MAX_CHARACTERS
from ..model.errors import InputError
from ..model.results import Request

STANDARD_INPUT = Path("-")
_RECORDS, _CORPORA = (".jsonl", ".ndjson", ".json"), (".conllu", ".knp", ".conll", ".kim")
SUFFIXES = (".txt", *_RECORDS, *_CORPORA)

Record = dict[str, Any]


@dataclass
class Inputs:
    paths: Sequence[Path]
    encoding: str

    def check(self) -> None:
        """Report a missing file before work starts on the others."""
        checked_encoding(self.encoding)
        for path in self.paths:
            if path != STANDARD_INPUT and not path.exists():
                raise InputError(f"cannot read {path}: no such file")
            if path.is_dir() and not any(suffix_of(file) in SUFFIXES for file in _walk(path)):
                raise InputError(f"{path} holds no file of these kinds: {', '.join(SUFFIXES)}")

    @property
    def can_be_read_again(self) -> bool:
        return bool(self.paths) and all(p != STANDARD_INPUT and (p.is_file() or p.is_dir()) for p in self.paths)

    def files(self) -> Iterator[Path]:
        for path in self.paths:
            yield from (file for file in _walk(path) if suffix_of(file) in SUFFIXES) if path.is_dir() else [path]

    def passed_over(self) -> Iterator[Path]:
        """The files in folders that are of no kind that we read."""
        return (file for path in self.paths if path.is_dir() for file in _walk(path) if suffix_of(file) not in SUFFIXES)

    def records(self, report: Report = stop) -> Iterator[Record]:
        for path in self.files():
            if suffix_of(path) in _RECORDS:
                yield from self._lines(path, report)
                continue
            try:
                yield from self._documents(path)
            except InputError as error:
                report(error if report is stop else InputError(f"{error}; the file is read no further"))

    def _lines(self, path: Path, report: Report) -> Iterator[Record]:
        for number, record in read_records(path, self.encoding, report):
            try:
                _check(record)
            except InputError as error:
                report(located(path, number, error))
            else:
                yield record

    def _documents(self, path: Path) -> Iterator[Record]:
        if path == STANDARD_INPUT:
            with reading("standard input"):
                text = self._whole_text(sys.stdin.buffer, "standard input")
            yield {"text": text}
        elif suffix_of(path) in _CORPORA:
            for document in read_corpus(path, encoding=self.encoding):
                yield {"id": document.id, "text": document.text, "language": document.language}
        else:
            with reading(path), open(path, "rb") as file:
                text = self._whole_text(file, path)
            yield {"id": str(path), "text": text}

    def _whole_text(self, file: BinaryIO, place: object) -> str:
        lines, size = [], 0
        for number, line in decoded_lines(file, place, self.encoding, MAX_CHARACTERS):
            lines.append(line)
            if (size := size + len(line)) > MAX_CHARACTERS:
                raise located(place, number, f"the document is over the limit of {MAX_CHARACTERS:,} characters")
        return "".join(lines)


def _walk(folder: Path) -> Iterator[Path]:
    """A folder's files in the order of their names, without hidden ones or links to other folders."""
    with reading(folder):
        names = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    for path in map(folder.joinpath, names):
        yield from _walk(path) if path.is_dir() and not path.is_symlink() else [path]


def _check(record: Record) -> None:
    Request.parse(record)
    try:
        json.dumps(record | {"text": None}, allow_nan=False)
    except ValueError as error:
        raise InputError("JSON has no NaN or infinite numbers: write null") from error
