"""Sentences, for scoring, restoring and CoNLL-U. A line break is always a sentence break."""

from bisect import bisect_right

import regex
import sentencex

from .document import Span

# The splitter ends a sentence at a closing quote, but in Korean and Japanese the verb of saying is still to come.
_QUOTATIVE = regex.compile(r"\s*(?:と|って|(?:이?라고|하고|라며|하며|고|며)\s|이?라는)")


def split_sentences(text: str, language: str | None) -> list[Span]:
    """The span of each sentence, without white space at its edges."""
    sentences: list[Span] = []
    for line in regex.finditer(r"[^\n\r]+", text):
        for found in sentencex.get_sentence_boundaries(language or "en", line[0]):
            start, end = line.start() + found["start_index"], line.start() + found["end_index"]
            piece = text[start:end]
            if not piece.strip():
                continue
            start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
            after_quote = found["start_index"] and sentences and text[sentences[-1].end - 1] in "\"'”’」』"
            if after_quote and _QUOTATIVE.match(text, start):
                start = sentences.pop().start
            sentences.append(Span(start, end))
    return sentences


def sentence_index(sentences: list[Span], offset: int) -> int:
    """The last sentence that starts at or before `offset`."""
    return max(0, bisect_right(sentences, offset, key=lambda sentence: sentence.start) - 1)
