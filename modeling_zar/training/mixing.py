"""The training set: corpora as rows of a `datasets.Dataset`, drawn by weight."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence

from datasets import Dataset
from torch.utils.data import Sampler
from transformers import PreTrainedTokenizerBase

from ..corpora.formats import read_corpus
from ..corpora.jsonl import to_record
from ..model.configuration import ZarJointConfig
from ..model.errors import InputError
from ..model.languages import language_of
from ..model.windows import EncodedText
from .features import gold_labels
from .recipe import Corpus

ROW_TOKENS = 384  # short documents share a row up to this size, so that steps cost about the same


class Mix(Sampler[int]):
    """Each epoch draws `weight` times a corpus's rows. A weight below 1 goes through them over several epochs."""

    def __init__(self, sizes: Sequence[int], weights: Sequence[float], seed: int) -> None:
        self.sizes, self.seed, self.epoch = sizes, seed, 0
        self.draws = [max(1, round(size * weight)) for size, weight in zip(sizes, weights, strict=True)]

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return sum(self.draws)

    def __iter__(self) -> Iterator[int]:
        rows, offset = [], 0
        for size, draws in zip(self.sizes, self.draws, strict=True):
            order = random.Random(f"{self.seed} {offset}").sample(range(size), size)
            rows += [offset + order[i % size] for i in range(self.epoch * draws, (self.epoch + 1) * draws)]
            offset += size
        random.Random(f"{self.seed} epoch {self.epoch}").shuffle(rows)
        return iter(rows)


def _rows(
    corpus: Corpus, tokenizer: PreTrainedTokenizerBase, config: ZarJointConfig
) -> tuple[list[list[str]], Counter[str], set[str]]:
    counts, languages, sized = Counter[str](), set(), []
    for document in read_corpus(corpus.path):
        text = EncodedText(document.text, tokenizer, config)
        counts.update(gold_labels(document, text, config)[1], documents=1, tokens=len(text.ids))
        languages.add(document.language or language_of(text.plain.text))
        if text.windows:
            sized.append((len(text.ids), json.dumps(to_record(document))))
    if not sized:
        raise InputError(f"{corpus.path} holds no text")
    rows: list[list[str]] = []
    for tokens, record in sorted(sized, key=lambda item: item[0]):
        if not rows or (len(rows[-1]) + 1) * tokens > ROW_TOKENS:
            rows.append([])
        rows[-1].append(record)
    return rows, counts, {language for language in languages if language}


def training_set(
    corpora: Sequence[Corpus], tokenizer: PreTrainedTokenizerBase, config: ZarJointConfig, seed: int
) -> tuple[Dataset, Mix, list[str], dict[str, dict[str, int]]]:
    """The rows, their sampler, their languages, and each corpus's counts."""
    rows, counts, languages = zip(*(_rows(corpus, tokenizer, config) for corpus in corpora), strict=True)
    dataset = Dataset.from_dict({"records": [row for own in rows for row in own]})
    mix = Mix([len(own) for own in rows], [corpus.weight for corpus in corpora], seed)
    report = {corpus.name: dict(own) for corpus, own in zip(corpora, counts, strict=True)}
    return dataset, mix, sorted(set().union(*languages)), report


def coverage_table(report: dict[str, dict[str, int]]) -> str:
    """For each corpus, the share of gold mentions and zeros that the model cannot represent."""
    width = max(map(len, report))
    lines = [f"{'corpus':{width}}  documents    tokens  mentions  out of reach    zeros  out of reach"]
    for name, counts in report.items():
        line = f"{name:{width}}  {counts['documents']:9,} {counts['tokens']:9,}"
        for kind, size in (("mentions", 9), ("zeros", 8)):
            line += (
                f" {counts.get(kind, 0):{size},} {counts.get(f'lost {kind}', 0) / max(1, counts.get(kind, 0)):13.2%}"
            )
        lines.append(line)
    return "\n".join(lines)
