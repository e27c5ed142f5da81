"""The antecedent model's input (Kim et al. 2021): `[CLS] predicate [SEP] search window [SEP]`, and its labels.

The encoder reads units, which are words or morphemes. A word is what stands between spaces; Japanese, which has
none, is also cut after each run of hiragana. A search window ends with the zero's own predicate.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import regex
from transformers import PreTrainedTokenizerBase

from .configuration import ZarAntecedentConfig
from .document import Span
from .errors import ModelError
from .passages import Passage
from .sentences import sentence_index, split_sentences
from .windows import tokenize

A, N, X = range(3)
MAX_PREDICATE_TOKENS = 16
_WORD = regex.compile(r"[^\s\p{Hiragana}]*\p{Hiragana}+[、。!?」』]*|[^\s\p{Hiragana}]+")


def split_words(text: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text)]


def word_at(words: list[Span], char: int) -> int:
    return max(0, bisect_right(words, char, key=lambda word: word.start) - 1)


def window_start(sentences: list[Span], predicate: Span, window: int | None) -> int:
    """The offset at which the search window of a zero begins."""
    if window is None or not sentences:
        return 0
    return sentences[max(0, sentence_index(sentences, predicate.start) - window)].start


@cache
def _analyser() -> Any:
    try:
        from kiwipiepy import Kiwi
    except ImportError as error:
        raise ModelError("this model reads morphemes: install kiwipiepy, which is in the `morphemes` extra") from error
    return Kiwi()


def _morphemes(text: str, words: list[Span]) -> list[list[str]]:
    """Each word's morphemes, in their dictionary spelling: 갔다 is 가, 었 and 다."""
    found: list[list[str]] = [[] for _ in words]
    for morpheme in _analyser().tokenize(text, compatible_jamo=True) if words else []:
        own = word_at(words, morpheme.start)
        for offset, part in enumerate(morpheme.form.split()):  # a name of several words is one morpheme
            found[min(own + offset, len(words) - 1)].append(part)
    return [own or [word.of(text)] for own, word in zip(found, words, strict=True)]


@dataclass
class Piece:
    """One encoder input. `tokens` are those of the text that fill segment B, from `offset` in `input_ids`."""

    input_ids: list[int]
    offset: int
    tokens: slice
    predicate: slice
    """The text's tokens in segment A."""


class UnitText:
    """A passage's tokens, each with its word."""

    def __init__(self, passage: Passage, tokenizer: PreTrainedTokenizerBase, config: ZarAntecedentConfig) -> None:
        text = passage.plain.text
        self.size = config.window_size
        self.words = split_words(text)
        self.sentences = split_sentences(text, passage.language)
        units = _morphemes(text, self.words) if config.units == "morphemes" else [[w.of(text)] for w in self.words]
        forms = [form for own in units for form in own]
        self.prefix, self.ids, offsets, self.suffix = tokenize(" ".join(forms), tokenizer)
        ends = np.cumsum([len(form) + 1 for form in forms], dtype=np.int64) - 1
        unit = np.minimum(np.searchsorted(ends, offsets[:, 1]), len(forms) - 1)  # [tokens]
        last_units = np.cumsum([len(own) for own in units], dtype=np.int64) - 1
        self.word = np.searchsorted(last_units, unit)  # [tokens]
        self.primary = np.ones(len(unit), dtype=bool)  # [tokens]: it has a say in its word's label
        if config.token_scheme == "first":
            self.primary[1:] = unit[1:] != unit[:-1]
        if config.morpheme_scheme == "head":
            self.primary &= unit == last_units[self.word]

    def searched(self, predicate: Span, window: int | None) -> range:
        """The words that can be a zero's antecedent."""
        start = window_start(self.sentences, predicate, window)
        return range(word_at(self.words, start), word_at(self.words, predicate.start))

    def pieces(self, predicate: Span, window: int | None) -> Iterator[Piece]:
        """One input or, for a window longer than the encoder, several with the same segment A, the nearest first."""
        words = self.searched(predicate, window)
        after = bisect_left(self.words, predicate.end, key=lambda word: word.start)
        start, own, end = np.searchsorted(self.word, [words.start, words.stop, after]).tolist()
        verb = slice(own, min(end, own + min(MAX_PREDICATE_TOKENS, self.size // 4)))
        head = [*self.prefix, *self.ids[verb].tolist(), *self.suffix]
        room, end = self.size - len(head) - len(self.suffix), verb.stop
        while end > start:
            first = max(start, end - room)
            whole = int(np.searchsorted(self.word, self.word[first - 1], side="right")) if first > start else first
            first = whole if whole < end else first  # a word is cut only if it fills a piece
            yield Piece([*head, *self.ids[first:end].tolist(), *self.suffix], len(head), slice(first, end), verb)
            end = first

    def labels(self, piece: Piece, antecedents: Collection[int]) -> list[int]:
        """The target of each token, where `antecedents` are indices of words."""
        verb = np.where(self.primary[piece.predicate], N, X)
        window = np.where(np.isin(self.word[piece.tokens], list(antecedents)), A, N)
        window[~self.primary[piece.tokens]] = X
        before, after = [N] * len(self.prefix), [N] * len(self.suffix)
        return [*before, *verb.tolist(), *after, *window.tolist(), *after]
