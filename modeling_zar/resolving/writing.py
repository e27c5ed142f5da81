"""Results in each output format."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from ..console import report_losses
from ..corpora import jsonl
from ..corpora.formats import writer_for
from ..pretty import render
from ..rendering import page
from .inputs import Record

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "text", ".conllu": "conllu", ".html": "html"}


def format_of(output: Path | None) -> str:
    return _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "pretty")


def _flushing(batches: Iterable[list[Record]], file: TextIO) -> Iterator[Record]:
    for batch in batches:
        yield from batch
        file.flush()


def write(batches: Iterable[list[Record]], chosen: str, file: TextIO) -> None:
    """Each batch is in the file before the next one is asked for."""
    results = _flushing(batches, file)
    if chosen == "conllu":
        losses = Counter[str]()
        writer_for(".conllu")((jsonl.from_record(result) for result in results), file, losses)
        report_losses("CoNLL-U cannot hold", losses)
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
