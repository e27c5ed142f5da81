"""The training set: corpora as rows of a `datasets.Dataset`, drawn by weight."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from datasets import Dataset
from torch.utils.data import Sampler
from transformers import PreTrainedTokenizerBase

from ..corpora.jsonl import to_record
from ..model.configuration import ZarAntecedentConfig, ZarConfig, ZarJointConfig
from ..model.document import Document
from ..model.errors import InputError
from ..model.normalizing import PlainText
from ..model.windows import EncodedText
from .examples import search_rows
from .features import gold_labels
from .joining import joined_texts
from .recipe import Recipe

ROW_TOKENS = 384  # short documents share a row up to this size, so that steps cost about the same
SORTED_BATCHES = 50
Rows = list[dict[str, Any]]


class Mix(Sampler[int]):
    """Each epoch draws `weight` times a corpus's rows. A weight below 1 goes through them over several epochs.

    With the rows' `lengths`, each run of `batch` rows is of similar length, so that little of it is padding.
    """

    def __init__(
        self, sizes: Sequence[int], weights: Sequence[float], seed: int, lengths: Sequence[int] = (), batch: int = 1
    ) -> None:
        self.sizes, self.seed, self.epoch, self.lengths, self.batch = sizes, seed, 0, lengths, batch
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
        draw = random.Random(f"{self.seed} epoch {self.epoch}")
        draw.shuffle(rows)
        if not self.lengths:
            return iter(rows)
        whole, pool = len(rows) - len(rows) % self.batch, SORTED_BATCHES * self.batch
        ordered = [row for _, row in sorted(enumerate(rows[:whole]), key=lambda r: (r[0] // pool, self.lengths[r[1]]))]
        starts = draw.sample(range(0, whole, self.batch), whole // self.batch)
        return iter([*(row for start in starts for row in ordered[start : start + self.batch]), *rows[whole:]])


def _joint_rows(
    documents: Sequence[Document], tokenizer: PreTrainedTokenizerBase, config: ZarJointConfig, recipe: Recipe
) -> tuple[list[tuple[Rows, float]], Counter[str]]:
    """The documents alone and joined, each kind with its share of the draws, and their counts."""
    counts, sized = Counter[str](), []
    for document in documents:
        text = EncodedText(PlainText(document.text), tokenizer, config)
        counts.update(gold_labels(document, text, config)[1], documents=1, tokens=len(text.ids))
        if text.windows:
            sized.append((len(text.ids), document))
    rows: list[list[Document]] = []
    for tokens, document in sorted(sized, key=lambda item: item[0]):
        if not rows or (len(rows[-1]) + 1) * tokens > ROW_TOKENS:
            rows.append([])
        rows[-1].append(document)
    share = recipe.settings.joined_share
    longer = [[text] for text in joined_texts(sized, config.window_size, recipe.arguments.seed)] if share else []
    kinds = [(own, part) for own, part in ((rows, 1 - share), (longer, share)) if part]
    return [([{"records": [json.dumps(to_record(d)) for d in row]} for row in own], p) for own, p in kinds], counts


def training_set(
    recipe: Recipe, tokenizer: PreTrainedTokenizerBase, config: ZarConfig
) -> tuple[Dataset, Mix, list[str], dict[str, dict[str, int]]]:
    """The rows, their sampler, their languages, and each corpus's counts."""
    rows, sizes, weights, languages, report = [], [], [], set(), {}
    for corpus in recipe.train:
        documents = corpus.read()
        if isinstance(config, ZarAntecedentConfig):
            made = [search_rows(document, tokenizer, config, recipe.settings.train_windows) for document in documents]
            kinds = [([row for some, _ in made for row in some], 1.0)]
            counts = sum((own for _, own in made), Counter[str]())
        else:
            kinds, counts = _joint_rows(documents, tokenizer, config, recipe)  # type: ignore[arg-type]
        for own, share in kinds:
            if not own:
                raise InputError(f"{corpus.path} holds no {'zero subject' if counts['tokens'] else 'text'}")
            rows += own
            sizes.append(len(own))
            weights.append(corpus.weight * share)
        languages |= {document.language for document in documents if document.language}
        report[corpus.name] = dict(counts)
    lengths = [len(row["input_ids"]) for row in rows if "input_ids" in row]
    mix = Mix(sizes, weights, recipe.arguments.seed, lengths, recipe.arguments.train_batch_size)
    return Dataset.from_list(rows), mix, sorted(languages), report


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
