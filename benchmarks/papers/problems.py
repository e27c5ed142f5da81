"""Antecedent search as a choice among words, which the two baselines of Kim et al.'s table 6 share."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from modeling_zar.model.document import Document, Span
from modeling_zar.model.passages import Passage
from modeling_zar.model.search import Guess, answers
from modeling_zar.model.sentences import sentence_index, split_sentences
from modeling_zar.model.units import split_words, window_start, word_at
from modeling_zar.training.examples import head_words

WINDOWS = (0, 1, 2, 3)


@dataclass
class Problem:
    """One zero subject. Choice 0 is "none", and choice i is word i - 1 of the search window."""

    predicate: Span
    verb: str
    spans: list[Span]
    words: list[str]
    sentences_back: list[int]
    right: list[int]


Chooser = Callable[[Sequence[Problem]], list[int]]


def problems(document: Document, window: int | None = None) -> list[Problem]:
    """Without a `window`, each zero draws one, as the recipes' `train_windows` do."""
    plain = Passage.of(document).plain
    words, sentences = split_words(plain.text), split_sentences(plain.text, document.language)
    draw, found = random.Random(document.text), []
    for zero in document.zeros:
        if zero.role == "subject":
            predicate = plain.to_plain(zero.predicate)
            start = window_start(sentences, predicate, draw.choice(WINDOWS) if window is None else window)
            first, own = word_at(words, start), word_at(words, predicate.start)
            spans, sentence = words[first:own], sentence_index(sentences, predicate.start)
            right = sorted(1 + w - first for w in head_words(document, zero, plain, words) if first <= w < own)
            back = [sentence - sentence_index(sentences, span.start) for span in spans]
            texts = [span.of(plain.text) for span in spans]
            found.append(Problem(predicate, words[own].of(plain.text), spans, texts, back, right or [0]))
    return found


def accuracy(choose: Chooser, asked: Sequence[Problem]) -> float:
    return 100 * sum(choice in one.right for choice, one in zip(choose(asked), asked, strict=True)) / len(asked)


def resolve(choose: Chooser, documents: Sequence[Document], window: int) -> list[Document]:
    resolved = []
    for document in documents:
        asked = problems(document, window)
        pairs = zip(asked, choose(asked) if asked else [], strict=True)
        guesses = [Guess(one.predicate, 1.0, one.spans[choice - 1] if choice else None, 1.0) for one, choice in pairs]
        resolved.append(answers(Passage.of(document), guesses, gamma=1.0))
    return resolved
