"""A plain spelling of the user's text, with offsets in both directions.

The encoder, the sentence splitter and the restoring rules all read the plain text, so that NFD, CRLF, a BOM,
odd spaces, Arabic diacritics and tatweel cannot change an answer.
"""

import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache

import regex

from .document import Span

_INVISIBLE = r"\p{Cf}\p{Cs}\x00-\x08\x0e-\x1f\x7f"
_UNIT = regex.compile(
    # The tail of a run that is no word, such as a hash or a row of one letter, would only drown its window in tokens.
    r"(?P<tail>(?<=[A-Za-z0-9]{32})[A-Za-z0-9]{16,}|(?P<same>\S)(?<=\g<same>{9})\g<same>{8,})"
    rf"|(?P<gap>[\s{_INVISIBLE}]+)|\X"
)
_DROPPED = regex.compile(rf"[\u0640\u064b-\u0652\u0670\ufe0f{_INVISIBLE}]")  # tatweel, Arabic vowel marks, ...
_LINE_BREAK = regex.compile(r"[\n\r\x0b\x0c\x85\u2028\u2029]")
_SPACE = regex.compile(r"\s")


@lru_cache(maxsize=16384)
def _plain_letter(grapheme: str) -> str:
    return _DROPPED.sub("", unicodedata.normalize("NFKC", grapheme))


class PlainText:
    """`text` is NFKC without invisible characters or Arabic marks, each gap one space or one line feed."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._starts, self._ends = array("q"), array("q")
        pieces: list[str] = []
        for unit in _UNIT.finditer(original):
            if unit["gap"]:
                piece = "\n" if _LINE_BREAK.search(unit[0]) else " " if _SPACE.search(unit[0]) else ""
            else:
                piece = "" if unit["tail"] else _plain_letter(unit[0])
                if not piece and pieces and not pieces[-1].isspace():
                    self._ends[-1] = unit.end()  # a tatweel or a tail belongs to the letter before it
            if piece and (pieces or not piece.isspace()):
                pieces.append(piece)
                self._starts.extend([unit.start()] * len(piece))
                self._ends.extend([unit.end()] * len(piece))
        self.text = "".join(pieces)

    def to_original(self, span: Span) -> Span:
        return Span(self._starts[span.start], self._ends[span.end - 1])

    def to_plain(self, span: Span) -> Span:
        """The plain span without white space at its edges: empty where `span` holds nothing visible."""
        start, end = bisect_right(self._ends, span.start), bisect_left(self._starts, span.end)
        while start < end and self.text[start].isspace():
            start += 1
        while start < end and self.text[end - 1].isspace():
            end -= 1
        return Span(start, max(start, end))

    def visible(self, spans: Iterable[Span]) -> list[Span]:
        """The plain spans of those that hold something visible."""
        return [span for span in map(self.to_plain, spans) if span.start < span.end]
