"""CoNLL-U documents as sentences of nodes, parsed with `conllu`, and where each word stands in the text.

- The text is made from the forms, `SpaceAfter` and `SpacesAfter`. Sentences are lines, unless the last token of
  one says otherwise.
- The words of a multiword token share its characters: each takes, from the right, the letters that it has in
  common with the token, and at least one (`del` is `d` + `el`).
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import conllu
from conllu.exceptions import ParseException

from ..model.document import Span, checked_text
from ..model.errors import InputError
from .files import UTF8, at, numbered_lines

COLUMNS = 10
_RAW = dict.fromkeys(("xpos", "feats", "deps", "misc"), lambda line, index: line[index])
_ESCAPES = {" ": "s", "\t": "t", "\n": "n", "\r": "r", "|": "p", "\\": "\\"}
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}

NodeId = tuple[int, int, int]
"""The sentence, the word, and the number of an empty node after that word (0 for the word itself)."""


@dataclass
class Treebank:
    """One document of a CoNLL-U file."""

    sentences: list[conllu.TokenList] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """The file's line at which each sentence starts."""
    entity_fields: str = "eid-etype-head-other"
    source: str = "CoNLL-U"

    @cached_property
    def nodes(self) -> dict[NodeId, conllu.Token]:
        """Words and empty nodes in order, without multiword tokens."""
        return {
            node_id(index, token["id"]): token
            for index, sentence in enumerate(self.sentences)
            for token in sentence
            if not is_multiword(token)
        }

    @cached_property
    def has_trees(self) -> bool:
        return any(token["head"] for token in self.nodes.values())

    @cached_property
    def layout(self) -> tuple[str, dict[NodeId, Span]]:
        """The text, and the span of each word."""
        pieces: list[str] = []
        spans: dict[NodeId, Span] = {}
        length = 0
        for index, sentence in enumerate(self.sentences):
            tokens = list(_surface_tokens(sentence))
            for token, words in tokens:
                own = attributes(token["misc"])
                usual = " " if token is not tokens[-1][0] else "\n" * (index + 1 < len(self.sentences))
                before = unescape(own.get("SpacesBefore", ""))
                after = unescape(own.get("SpacesAfter", "")) or ("" if own.get("SpaceAfter") == "No" else usual)
                start = length + len(before)
                for word, (first, last) in zip(words, _share(token["form"], words), strict=True):
                    spans[index, word["id"], 0] = Span(start + first, start + last)
                pieces.append(before + token["form"] + after)
                length += len(pieces[-1])
        with at(self.source, self.lines[0] if self.lines else None):
            return checked_text("".join(pieces)), spans


def node_id(sentence: int, number: Any) -> NodeId:
    return (sentence, number, 0) if isinstance(number, int) else (sentence, number[0], number[2])


def is_multiword(token: conllu.Token) -> bool:
    return isinstance(token["id"], tuple) and token["id"][1] == "-"


def attributes(column: str | None) -> dict[str, str]:
    """A MISC or FEATS column."""
    return dict(part.partition("=")[::2] for part in (column or "_").split("|") if part != "_")


def joined(values: dict[str, str]) -> str:
    return "|".join(f"{key}={value}" if value else key for key, value in values.items()) or "_"


def escape(spaces: str) -> str:
    return "".join("\\" + _ESCAPES.get(c, f"u{ord(c):04X}") for c in spaces)


def unescape(value: str) -> str:
    return re.sub(r"\\(?:u([0-9A-Fa-f]{4})|(.))", lambda m: _UNESCAPES.get(m[2], m[2]) or chr(int(m[1], 16)), value)


def _surface_tokens(sentence: conllu.TokenList) -> Iterator[tuple[conllu.Token, list[conllu.Token]]]:
    words = {token["id"]: token for token in sentence if isinstance(token["id"], int)}
    covered = 0
    for token in sentence:
        if is_multiword(token):
            covered = token["id"][2]
            yield token, [words[number] for number in range(token["id"][0], covered + 1)]
        elif isinstance(token["id"], int) and token["id"] > covered:
            yield token, [token]


def _share(form: str, words: list[conllu.Token]) -> list[tuple[int, int]]:
    if len(form) < len(words):
        return [(0, len(form))] * len(words)
    cuts = [len(form)]
    for index in range(len(words) - 1, 0, -1):
        word = words[index]["form"].lower()
        common = max(n for n in range(len(word) + 1) if form[: cuts[0]].lower().endswith(word[len(word) - n :]))
        cuts.insert(0, max(index, cuts[0] - max(1, common)))
    return list(zip([0, *cuts], cuts, strict=False))


def _sentence(block: list[tuple[int, str]], source: str) -> conllu.TokenList:
    rows = [(number, line) for number, line in block if not line.startswith("#")]
    for number, line in rows:
        cells = line.split("\t")
        if len(cells) != COLUMNS or not cells[1].strip():
            raise InputError(f"{source}, line {number}: a CoNLL-U line needs {COLUMNS} columns, separated by tabs")
    try:
        sentence = conllu.parse("\n".join(line for _, line in block), field_parsers=_RAW)[0]
    except (ParseException, ValueError) as error:
        raise InputError(f"{source}, line {block[0][0]}: broken CoNLL-U in this sentence: {error}") from error
    words = sum(isinstance(token["id"], int) for token in sentence)
    seen = 0
    for (number, _), token in zip(rows, sentence, strict=False):
        own = token["id"]
        seen += isinstance(own, int)
        if is_multiword(token):
            in_order = own[0] == seen + 1 and own[2] <= words
        else:
            in_order = own is not None and node_id(0, own)[1] == seen
        if not in_order or len(token) != COLUMNS or not 0 <= (token["head"] or 0) <= words:
            raise InputError(f"{source}, line {number}: this word's ID or HEAD does not fit its sentence")
    return sentence


def _blocks(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in lines:
        if line.strip():
            block.append((number, line.strip()))
        elif block and not block[-1][1].startswith("#"):
            yield block
            block = []
    if any(not line.startswith("#") for _, line in block):
        yield block


def parse_treebanks(lines: Iterable[tuple[int, str]], source: str = "CoNLL-U") -> Iterator[Treebank]:
    document = Treebank(source=source)
    for block in _blocks(lines):
        sentence = _sentence(block, source)
        if document.sentences and ("newdoc" in sentence.metadata or "newdoc id" in sentence.metadata):
            yield document
            document = Treebank(entity_fields=document.entity_fields, source=source)
        document.entity_fields = sentence.metadata.get("global.Entity") or document.entity_fields
        document.sentences.append(sentence)
        document.lines.append(block[0][0])
    if document.sentences:
        yield document


def read_treebanks(path: Path, encoding: str = UTF8) -> Iterator[Treebank]:
    return parse_treebanks(numbered_lines(path, encoding), str(path))
