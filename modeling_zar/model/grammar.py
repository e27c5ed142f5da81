"""What a language's restoring rules are given, and what they return. Offsets here index the plain text."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

import regex

from .document import Span
from .normalizing import PlainText

_QUOTE = regex.compile(
    "".join(rf"{a}[^{a}{b}]{{0,2000}}{b}|{a}[^{a}{b}\n]*{b}?|" for a, b in ("“”", "«»", "「」", "『』"))
    + r"""["][^"\n]*"|"[^"]{0,2000}(?<=\S)"(?!\p{Latin})|"[^"\n]*|‘[^‘’\n]*’|(?<![\p{Latin}\d])'[^'\n]*'"""
    r"|(?:^[—―–]|^-(?=\p{L}|[¿¡]))[^—―–\n]*|[—―–](?<=^(?:[—―–][^—―–\n]*){2}.)[^—―–\n]*",  # dialogue dashes
    regex.MULTILINE,
)
_ASIDE = regex.compile(r"\([^()\n]*\)|\[[^\[\]\n]*\]|《[^《》\n]*》|〈[^〈〉\n]*〉")
_BARE_WORD = regex.compile(r"\w(?:[^(]*\w)?")  # it stops before a gloss in brackets
FILLER = "\ufffc"
REACH = 400  # characters on either side of a predicate in which its clause is looked for


def find_quotes(text: str) -> list[Span]:
    """Quoted speech, with its marks. A quote that is never closed ends with its line."""
    return [Span(*quote.span()) for quote in _QUOTE.finditer(text)]


def starting_in(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_left(spans, (start, 0)) : bisect_left(spans, (end, 0))]


@dataclass
class Site:
    """A zero in its sentence."""

    text: str
    sentence: Span
    predicate: Span
    role: str
    predicates: list[Span]
    """The predicates of all zeros in the text, in order."""
    mentions: list[Span]
    """All overt mentions in the text, in order."""
    quotes: list[Span]

    def lead(self) -> tuple[int, str]:
        """The offset and text of what can belong to the zero's clause before its predicate.

        It starts at the sentence, quote or bracket that holds the predicate. Quotes and brackets that close before
        the predicate are blanked with `FILLER`, since the clauses in them are not this one.
        """
        end = self.predicate.start
        start = max(min(self.sentence.start, end), end - REACH)
        near = starting_in(self.quotes, start - 1, end)
        near += [Span(*aside.span()) for aside in _ASIDE.finditer(self.text, start, end + REACH) if aside.start() < end]
        start = max([start, *(span.start + 1 for span in near if span.end > end)])
        letters = list(self.text[start:end])
        for span in near:
            if start <= span.start and span.end <= end:
                letters[span.start - start : span.end - start] = FILLER * (span.end - span.start)
        return start, "".join(letters)

    def ends(self, spans: list[Span]) -> set[int]:
        """Where those of `spans` end that start within reach before the predicate."""
        return {span.end for span in starting_in(spans, self.predicate.start - REACH, self.predicate.start)}


@dataclass
class Mention:
    plain: PlainText
    span: Span

    @property
    def text(self) -> str:
        return self.span.of(self.plain.text)

    @property
    def before(self) -> str:
        return self.plain.text[max(0, self.span.start - 12) : self.span.start]

    @property
    def after(self) -> str:
        return self.plain.text[self.span.end : self.span.end + 12]

    def typed(self, start: int = 0, end: int | None = None) -> str:
        """The mention, or a slice of it, as the user typed it but on one line."""
        span = Span(self.span.start + start, self.span.end if end is None else self.span.start + end)
        return regex.sub(r"\s*[\r\n]\s*", " ", self.plain.to_original(span).of(self.plain.original))


class Edit(NamedTuple):
    """Replace `start` to `end`, which is often empty, by `text`."""

    start: int
    end: int
    text: str


class Grammar:
    """The rules of a language without any: nothing is written back."""

    def position(self, site: Site) -> int:
        """Where the omitted argument would stand."""
        return site.predicate.start

    def write(self, site: Site, position: int, name: Mention) -> list[Edit]:
        """The edits that put the name there; none where it would not be grammatical."""
        return []

    def noun_of(self, text: str, word: Span) -> Span:
        """The name in a word, for a model that answers with words: without punctuation or a particle."""
        found = _BARE_WORD.search(text, *word)
        return Span(found.start(), found.start() + len(self.without_particle(found[0]))) if found else word

    def without_particle(self, word: str) -> str:
        return word

    def is_pronoun(self, mention: Mention) -> bool:
        return False

    def is_participant(self, mention: Mention) -> bool:
        """It is a form of "I", "we" or "you"."""
        return False

    def is_relative(self, mention: Mention) -> bool:
        """It has a "my", "our" or "your", so whom it means depends on who speaks."""
        return False

    def stands_for_subject(self, mention: Mention) -> bool:
        """With this mention in a sentence, the name would be one too many. A possessive pronoun does not count."""
        return True

    def is_called(self, mention: Mention) -> bool:
        """It may be a vocative, so that a quote's zeros of this entity would mean "you"."""
        return bool(regex.match(r"\s*[,،、!?]", mention.after))

    def in_unmarked_speech(self, site: Site) -> bool:
        """The zero is in direct speech that has no quotation marks."""
        return False

    def merit(self, mention: Mention) -> int:
        """How good a name a noun makes; the first mention wins a tie."""
        return 0
