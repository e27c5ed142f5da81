"""The antecedent model's training rows: one for each zero subject, or for each piece of a long search window."""

import random
from collections import Counter
from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from ..model.configuration import ZarAntecedentConfig
from ..model.document import HEAD_FINAL, Document, Span, Zero
from ..model.normalizing import PlainText
from ..model.passages import Passage
from ..model.units import UnitText, word_at

Row = dict[str, list[int]]


def head_words(document: Document, zero: Zero, plain: PlainText, words: list[Span]) -> set[int]:
    """The head word of each mention of a zero's referent: the last in Korean and Japanese, the first otherwise."""
    entities = [document.entities[referent] for referent in zero.referents if isinstance(referent, int)]
    mentions = plain.visible(mention for entity in entities for mention in entity)
    return {word_at(words, m.end - 1 if document.language in HEAD_FINAL else m.start) for m in mentions}


def search_rows(
    document: Document, tokenizer: PreTrainedTokenizerBase, config: ZarAntecedentConfig, windows: Sequence[int]
) -> tuple[list[Row], Counter[str]]:
    """Each zero gets one of `windows` at random or, if there are none, the model's own search window."""
    passage = Passage.of(document)
    text, draw = UnitText(passage, tokenizer, config), random.Random(document.text)
    rows, counts = [], Counter(documents=1, tokens=len(text.ids))
    for zero in document.zeros:
        predicate = passage.plain.to_plain(zero.predicate)
        counts["zeros"] += 1
        if zero.role != "subject" or predicate.start == predicate.end:
            counts["lost zeros"] += 1
            continue
        window = draw.choice(windows) if windows else config.search_window
        searched = text.searched(predicate, window)
        antecedents = [word for word in head_words(document, zero, passage.plain, text.words) if word in searched]
        for piece in text.pieces(predicate, window):
            size = len(piece.input_ids)
            rows.append(
                {
                    "input_ids": piece.input_ids,
                    "attention_mask": [1] * size,
                    "token_type_ids": [0] * piece.offset + [1] * (size - piece.offset),
                    "labels": text.labels(piece, antecedents),
                }
            )
    return rows, counts
