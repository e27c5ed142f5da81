"""A stream of texts in batches, and its progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

from .errors import InputError

T = TypeVar("T")
BATCH_TEXTS, BATCH_CHARACTERS = 128, 20_000


def batches(items: Iterable[T], text_of: Callable[[T], str], size: int = BATCH_TEXTS) -> Iterator[list[T]]:
    """What is read ahead and sorted by length together. The texts before a bad one still come."""
    batch: list[T] = []
    characters = 0
    try:
        for item in items:
            batch.append(item)
            characters += len(text_of(item))
            if len(batch) >= size or characters >= BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except InputError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


class Progress(tqdm):
    """Characters done, on standard error, once the work has lasted three seconds."""

    total: int | None

    def __init__(self, shown: bool, total: int | None = None, done: int = 0) -> None:
        self.known = total
        interval = 0.5 if shown and sys.stderr.isatty() else 10
        style = {"unit": " characters", "unit_scale": True, "delay": 3, "mininterval": interval, "leave": False}
        super().__init__(total=total, initial=done, disable=not shown, **style)

    def begin(self, characters: int) -> None:
        """A long document has a known end, even where the stream has none."""
        self.total = self.known or (self.n + characters if characters > 2 * BATCH_CHARACTERS else None)
