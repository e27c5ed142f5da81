"""The records that `zar resolve` reads from files and standard input."""

import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from .corpora.files import at, reading
from .corpora.formats import read_corpus, suffix_of
from .corpora.jsonl import read_records
from .model.document import MAX_CHARACTERS
from .model.errors import InputError
from .model.results import Request

STANDARD_INPUT = Path("-")


def check_inputs(paths: Sequence[Path]) -> None:
    """Report a missing file before work starts on the others."""
    for path in paths:
        if path != STANDARD_INPUT and (path.is_dir() or not path.exists()):
            raise InputError(f"cannot read {path}: {'it is a folder' if path.is_dir() else 'no such file'}")


def read_inputs(paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for path in paths or [STANDARD_INPUT]:
        if path == STANDARD_INPUT:
            stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
            with reading("standard input"):
                text = _whole_text(stream, "standard input")
            stream.detach()
            yield {"text": text}
        elif path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
            for number, record in read_records(path):
                with at(path, number):
                    Request.parse(record)
                yield record
        elif suffix_of(path) in (".conllu", ".knp", ".conll", ".kim"):
            for document in read_corpus(path):
                yield {"id": document.id, "text": document.text, "language": document.language}
        else:
            with reading(path), open(path, encoding="utf-8-sig") as file:
                text = _whole_text(file, path)
            yield {"id": str(path), "text": text}


def _whole_text(file: TextIO, place: object) -> str:
    text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{place}: the document is over the limit of {MAX_CHARACTERS:,} characters")
    return text
