"""The upstream texts that the labels point into.

An upstream document is its units (lines, paragraphs or scenes), each with line ends made `\\n` and stripped, joined by
`\\n`. `sources.json` pins each repository's commit and lists its files.
"""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

from ..corpora.files import read_text
from ..model.errors import InputError, ZarError, first_line

RAW_FILES = "https://raw.githubusercontent.com"
SOURCES: dict[str, dict[str, Any]] = json.loads((Path(__file__).parent / "sources.json").read_text(encoding="utf-8"))

Units = Iterator[tuple[str, str]]
"""Each unit's document key and text."""


def _read(source: dict[str, Any], file: str, folder: Path | None) -> str:
    if folder is not None:
        path = folder / source["repository"].partition("/")[2] / file
        return read_text(path, None)
    url = f"{RAW_FILES}/{source['repository']}/{source['commit']}/{quote(file)}"
    try:
        with urlopen(url, timeout=60) as response:
            return io.TextIOWrapper(io.BytesIO(response.read()), encoding="utf-8-sig").read()
    except OSError as error:
        raise ZarError(f"cannot download {url} ({first_line(error)}): pass --upstream to read from clones") from error


def _conllu(files: dict[str, str], language: str) -> Units:
    key = ""
    for line in "\n".join(files.values()).split("\n"):
        name, _, value = line.partition(" = ")
        if name == "# newdoc id":
            key = value.strip()
        elif name == "# text":
            yield key, value


def _parallel_lines(files: dict[str, str], language: str) -> Units:
    ending = {"ko": ".kor.txt", "ar": ".arb.txt"}[language]
    lines = next(text for name, text in files.items() if name.endswith(ending)).split("\n")
    yield from zip(files["DOCUMENT_IDS.tsv"].split(), lines, strict=False)


def _scenes(files: dict[str, str], language: str) -> Units:
    for scene in map(json.loads, filter(str.strip, "\n".join(files.values()).split("\n"))):
        yield scene["doc_id"], scene["text"]


def _paragraphs(files: dict[str, str], language: str) -> Units:
    (text,) = files.values()
    for index, article in enumerate(json.loads(text)["data"]):
        for paragraph in article["paragraphs"]:
            yield str(index), paragraph["context"]


def _paragraphs_without_boms(files: dict[str, str], language: str) -> Units:
    return ((key, text.replace("\ufeff", "")) for key, text in _paragraphs(files, language))


def _lines(texts: dict[str, str], language: str) -> Units:
    return ((key, line) for key, text in texts.items() for line in text.splitlines() if line.strip())


def _extracted_articles(files: dict[str, str], language: str) -> Units:
    articles = re.findall(r'^<doc id="(\d+)"[^\n]*\n(.*?)^</doc>', "\n".join(files.values()), re.M | re.S)
    return _lines(dict(articles), language)


def _news_rows(files: dict[str, str], language: str) -> Units:
    (text,) = files.values()
    rows = csv.DictReader(io.StringIO(text))
    return _lines({str(index): f"{row['제목']}\n{row['내용']}" for index, row in enumerate(rows)}, language)


_UNITS: dict[str, Callable[[dict[str, str], str], Units]] = {
    "ecmt": _conllu,
    "ntrex": _parallel_lines,
    "koconovel": _scenes,
    "arcd": _paragraphs,
    "xquad": _paragraphs_without_boms,
    "kowiki": _extracted_articles,
    "kowikinews": _news_rows,
    "tales": _lines,
    "stories": _lines,
}


def upstream_documents(name: str, language: str, folder: Path | None) -> dict[str, str]:
    """A source's documents by key: downloaded, or read from clones of the repositories in `folder`."""
    files = {file: _read(SOURCES[name], file, folder) for file in SOURCES[name]["files"]}
    units: dict[str, list[str]] = defaultdict(list)
    try:
        for key, text in _UNITS[name](files, language):
            units[key].append(text.replace("\r\n", "\n").replace("\r", "\n").strip())
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"the files of {name} are not those of commit {SOURCES[name]['commit']}") from error
    return {key: "\n".join(own) for key, own in units.items()}
