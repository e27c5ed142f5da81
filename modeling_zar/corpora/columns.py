"""CoNLL-2012 files as parts, sentences and rows of columns.

The word is the fourth column, the part of speech the fifth, the parse bit the sixth, and coreference the last. An
Arabic word cell is `token#lemma#unvocalised#vocalised`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import regex

from ..model.errors import InputError
from .files import UTF8, numbered_lines

NUMBER, WORD, TAG, PARSE, SPEAKER = 2, 3, 4, 5, 9
MARKER, NULL_TAG = "*pro*", "-NONE-"
_BEGIN = regex.compile(r"#\s*begin document \((.*)\);?(?:\s*part (\d{1,9}))?\s*")
_BRACKET = regex.compile(r"(\()?(\d{1,9})(\))?\|?")
_BRACKETS = regex.compile(r"(?:(?:\(\d{1,9}\)?|\d{1,9}\))\|?)+|-|_")

Row = list[str]


class Extent(NamedTuple):
    """A mention: its sentence, and its first and last rows in that."""

    sentence: int
    first: int
    last: int


@dataclass
class Part:
    name: str
    number: int
    sentences: list[list[Row]] = field(default_factory=list)
    chains: dict[int, list[Extent]] = field(default_factory=dict)
    """They replace the last column when the part is written."""
    line: int = 0


def is_zero(row: Row) -> bool:
    return row[WORD] == MARKER or (row[WORD], row[TAG]) == ("*", NULL_TAG)


def read_parts(path: Path, encoding: str = UTF8) -> Iterator[Part]:
    part: Part | None = None
    unclosed: dict[int, list[tuple[int, int]]] = defaultdict(list)  # the row and line at which a mention opened

    def fail(number: int, problem: str) -> InputError:
        return InputError(f"{path}, line {number}: {problem}")

    def end_sentence() -> None:
        for chain, starts in unclosed.items():
            if starts:
                raise fail(starts[0][1], f"the mention of chain {chain} does not close in its sentence")

    number, after_blank = 0, True
    for number, line in numbered_lines(path, encoding):
        row = line.split()
        if not row:
            after_blank = True
        elif begin := _BEGIN.fullmatch(line.strip()):
            if part:
                raise fail(number, "a document begins before the one above has its '#end document'")
            part = Part(begin[1], int(begin[2] or 0), line=number)
        elif part is None:
            raise fail(number, "expected '#begin document (NAME); part 000'")
        elif regex.match(r"#\s*end document", line.strip()):
            end_sentence()
            yield part
            part = None
        elif not row[0].startswith("#"):
            if len(row) <= TAG or not row[NUMBER].isdecimal():
                raise fail(number, "a row needs a document, a part, a word number, the word and a coreference column")
            if not _BRACKETS.fullmatch(row[-1]):
                raise fail(number, f"the last column must be brackets such as (3 or 3), or -, not {row[-1]!r:.40}")
            previous = part.sentences[-1][-1][NUMBER] if part.sentences else None
            # Word numbers tell a stray blank line from the end of a sentence.
            if previous is None or (after_blank and row[NUMBER][:9] != str(int(previous[:9]) + 1)):
                end_sentence()
                part.sentences.append([])
            index, after_blank = len(part.sentences[-1]), False
            part.sentences[-1].append(row)
            for opens, digits, closes in _BRACKET.findall(row[-1]):
                chain = int(digits)
                if opens:
                    unclosed[chain].append((index, number))
                if closes:
                    if not unclosed[chain]:
                        raise fail(number, f"a mention of chain {chain} closes but was never opened")
                    extent = Extent(len(part.sentences) - 1, unclosed[chain].pop()[0], index)
                    part.chains.setdefault(chain, []).append(extent)
    if part:
        raise fail(part.line, "this document has no '#end document'")


def serialize(part: Part) -> Iterator[str]:
    """A part's lines, with its words numbered and its chains in the last column."""
    brackets: dict[tuple[int, int], list[tuple[int, int, str]]] = defaultdict(list)
    for chain, extents in part.chains.items():
        for sentence, first, last in extents:
            if first == last:
                brackets[sentence, first].append((2, 0, f"({chain})"))
            else:  # what closes comes before what opens, or two mentions of one chain would be read as others
                brackets[sentence, first].append((1, -last, f"({chain}"))
                brackets[sentence, last].append((0, -first, f"{chain})"))
    yield f"#begin document ({part.name}); part {part.number:03}\n"
    for index, rows in enumerate(part.sentences):
        for number, row in enumerate(rows):
            last_column = "|".join(bracket for *_, bracket in sorted(brackets[index, number])) or "-"
            yield "   ".join([*row[:NUMBER], str(number), *row[WORD:-1], last_column]) + "\n"
        yield "\n"
    yield "#end document\n"
