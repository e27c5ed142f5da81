"""The antecedent model of Kim et al. 2021: one encoder pass per zero labels each token antecedent or not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedTokenizerBase

from .configuration import ZarAntecedentConfig
from .document import OUTSIDE, Document, Span, Zero
from .grammar import Grammar
from .passages import Passage
from .pretrained import Advance, ZarOutput, ZarPreTrainedModel
from .restoring import GRAMMARS
from .units import A, Piece, UnitText

ANTECEDENT_PRIOR = -3.0  # few tokens are antecedents: start there, so that early steps do not go to learning it
READ_AHEAD = 512  # pieces that are sorted by length together


@dataclass
class Guess:
    """A zero's likeliest word, before the threshold is applied. Offsets index the plain text."""

    predicate: Span
    exists: float
    word: Span | None = None
    probability: float = 0.0


class _Recurrent(nn.Module):
    def __init__(self, hidden: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(hidden, size, batch_first=True)

    def forward(self, states: Tensor) -> Tensor:
        return self.lstm(states)[0]


class _LayerB(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return functional.relu(super().forward(input))


class ZarForAntecedentSearch(ZarPreTrainedModel):
    """Finds the antecedent word of a given zero subject. It does not detect zeros."""

    config_class = ZarAntecedentConfig

    def __init__(self, config: ZarAntecedentConfig) -> None:
        super().__init__(config)
        hidden = config.text_config.hidden_size
        size = {"zb1": hidden, "zb2": config.layer_b_size, "zbl": config.lstm_size}[config.head]
        self.added_layer = {"zb2": _LayerB, "zbl": _Recurrent}.get(config.head, nn.Identity)(hidden, size)
        self.classifier = nn.Linear(size, config.num_labels)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        **kwargs: Any,
    ) -> ZarOutput:
        """Return per-token `logits` and, with `labels`, the cross-entropy summed over each row's tokens."""
        has_segments = token_type_ids is not None and getattr(self.config.text_config, "type_vocab_size", 0) > 1
        segments = {"token_type_ids": token_type_ids} if has_segments else {}
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **segments).last_hidden_state
        with self._full_precision():
            logits = self.classifier(self.added_layer(self.dropout(states.to(self.classifier.weight.dtype))))
            logits = logits + ANTECEDENT_PRIOR * (torch.arange(logits.shape[-1], device=logits.device) == A)
            if labels is None:
                return ZarOutput(logits=logits)
            loss = functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
        return ZarOutput(loss=loss / len(labels), logits=logits)

    def _resolve(
        self, passages: Sequence[Passage], tokenizer: PreTrainedTokenizerBase, advance: Advance | None = None
    ) -> list[Document]:
        guesses = self._search(passages, tokenizer, advance)
        return [answers(passage, own, self.config.gamma) for passage, own in zip(passages, guesses, strict=True)]

    @torch.no_grad()
    def _search(
        self, passages: Sequence[Passage], tokenizer: PreTrainedTokenizerBase, advance: Advance | None = None
    ) -> list[list[Guess]]:
        """Figure 9's first two steps: the word of each zero's best token, over all pieces of its window."""
        window = self.config.search_window
        guesses = [[Guess(span, exists) for (span, _), exists in (one.zeros or {}).items()] for one in passages]

        def pieces() -> Iterator[tuple[UnitText, Guess, Piece]]:
            for passage, own in zip(passages, guesses, strict=True):
                if own:
                    text = UnitText(passage, tokenizer, self.config)
                for guess in own:
                    if text.searched(guess.predicate, window):
                        yield from ((text, guess, piece) for piece in text.pieces(guess.predicate, window))
                    if advance:
                        advance(len(passage.plain.text) // len(own))

        queue = pieces()
        while chunk := list(islice(queue, READ_AHEAD)):
            for batch, ids, mask in self._batches([piece.input_ids for _, _, piece in chunk]):
                offsets = ids.new_tensor([chunk[index][2].offset for index in batch])
                segments = mask * (torch.arange(ids.shape[1], device=ids.device) >= offsets[:, None])
                rows = self(ids, mask, segments).logits.softmax(-1)[..., A].float().cpu().numpy()
                for index, row in zip(batch, rows, strict=True):
                    text, guess, piece = chunk[index]
                    words = text.word[piece.tokens]
                    allowed = text.primary[piece.tokens] & (words < text.searched(guess.predicate, window).stop)
                    own = np.where(allowed, row[piece.offset : piece.offset + len(words)], 0)
                    if own.max() > guess.probability:
                        guess.word, guess.probability = text.words[words[own.argmax()]], float(own.max())
        return guesses


def answers(passage: Passage, guesses: Sequence[Guess], gamma: float) -> Document:
    """Figure 9's last step. Each antecedent word, without its particle, is an entity of one mention."""
    plain, grammar = passage.plain, GRAMMARS.get(passage.language, Grammar())
    found = [
        plain.to_original(grammar.noun_of(plain.text, guess.word))
        if guess.word and guess.probability >= gamma
        else None
        for guess in guesses
    ]
    numbers = {span: number for number, span in enumerate(sorted(set(filter(None, found))))}
    document = Document(plain.original, entities=[[span] for span in numbers])
    for guess, antecedent in zip(guesses, found, strict=True):
        zero = Zero(plain.to_original(guess.predicate), antecedent=antecedent)
        zero.entity, zero.outside = (numbers[antecedent], None) if antecedent else (None, OUTSIDE[-1])
        zero.score = guess.exists * (guess.probability if antecedent else 1 - guess.probability)
        document.zeros.append(zero)
    document.zeros.sort(key=lambda zero: zero.predicate)
    return document
