"""Raw text to encoder windows: the one path that training and inference share.

Every token is owned by one window. A window also sees some tokens of left context, where its mentions may start.
"""

import math
import threading
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np
import regex
from transformers import PreTrainedTokenizerBase

from .configuration import ZarJointConfig
from .document import Span
from .normalizing import PlainText

EDGE_REACH = 16  # a mention may start or end this many characters inside a token
# A model feature, so it is a fixed pattern: a splitter library's next release must not change a trained model.
_STOP = regex.compile(r"""(?:[.!?؟]["'”’»)]*\s|[。!?][」』]?|\n)\s*""")
# A call may change a fast tokenizer's truncation and padding, which fails while another thread is encoding.
_TOKENIZING = threading.Lock()


@dataclass(frozen=True)
class Window:
    """Tokens `start` to `end` of a text, of which those before `owned` are context."""

    start: int
    owned: int
    end: int


def cut_windows(tokens: int, sentence_starts: list[int], size: int, context: int) -> list[Window]:
    """Cover the tokens with windows of about equal length, cut between sentences where one is near."""
    windows: list[Window] = []
    owned = 0
    while owned < tokens:
        start = max(0, owned - context)
        whole = bisect_left(sentence_starts, start)
        if start and whole < len(sentence_starts) and sentence_starts[whole] <= owned - context // 2:
            start = sentence_starts[whole]
        end = tokens
        if tokens - start > size:
            count = math.ceil((tokens - start - context) / (size - context))
            even = start + context + math.ceil((tokens - start - context) / count)
            first = bisect_left(sentence_starts, (owned + even) // 2 + 1)
            near = sentence_starts[first : bisect_left(sentence_starts, start + size + 1)]
            end = min(near, key=lambda cut: abs(cut - even), default=even)
        windows.append(Window(start, owned, end))
        owned = end
    return windows


def tokenize(text: str, tokenizer: PreTrainedTokenizerBase) -> tuple[list[int], np.ndarray, np.ndarray, list[int]]:
    """The special tokens before a text, its own ids [tokens] and offsets [tokens, 2], and the special tokens after."""
    with _TOKENIZING:
        encoding = tokenizer(text, return_offsets_mapping=True, verbose=False)
    own = [i for i, sequence in enumerate(encoding.sequence_ids()) if sequence is not None]
    first, last = (own[0], own[-1] + 1) if own else (0, 0)
    ids = np.array(encoding["input_ids"][first:last], dtype=np.int64)
    if tokenizer.unk_token_id is not None:  # a user's "</s>" or "<mask>" is text, not an order to the encoder
        ids[np.isin(ids, tokenizer.all_special_ids)] = tokenizer.unk_token_id
    offsets = np.array(encoding["offset_mapping"][first:last], dtype=np.int64).reshape(-1, 2)
    return encoding["input_ids"][:first], ids, offsets, encoding["input_ids"][last:]


class EncodedText:
    """A text's tokens and windows. All offsets here index `plain.text`."""

    def __init__(self, text: PlainText, tokenizer: PreTrainedTokenizerBase, config: ZarJointConfig) -> None:
        self.plain, plain = text, text.text
        self.prefix, self.ids, self.offsets, self.suffix = tokenize(plain, tokenizer)

        self.code_points = np.frombuffer(plain.encode("utf-32-le"), dtype=np.uint32).astype(np.int64)
        positions = np.arange(len(plain))
        self.token_at = np.maximum(np.searchsorted(self.offsets[:, 0], positions, side="right") - 1, 0)  # [chars]
        stops = [stop.end() for stop in _STOP.finditer(plain) if stop.end() < len(plain)]
        self.sentence_at = np.searchsorted(np.array(stops, dtype=np.int64), positions, side="right")  # [chars]

        size = config.window_size - len(self.prefix) - len(self.suffix)
        starts = sorted(set(self.token_at[stops].tolist()))
        self.windows = cut_windows(len(self.ids), starts, size, min(config.left_context, size // 2))

    def input_ids(self, window: Window) -> list[int]:
        return [*self.prefix, *self.ids[window.start : window.end].tolist(), *self.suffix]

    def edges(self, window: Window) -> np.ndarray:
        """The characters that can be the first or last of a mention or predicate, in order."""
        chars = np.arange(*np.searchsorted(self.token_at, [window.start, window.end]))
        start, end = self.offsets[self.token_at[chars]].T
        near = (start <= chars) & (chars < end) & ((chars - start < EDGE_REACH) | (end - chars <= EDGE_REACH))
        return chars[near & (self.code_points[chars] > ord(" "))]

    def characters(self, window: Window) -> int:
        """How many the window owns."""
        return int(np.diff(np.searchsorted(self.token_at, [window.owned, window.end]))[0])

    def owns(self, window: Window, char: int) -> bool:
        return bool(window.owned <= self.token_at[char] < window.end)

    def owner(self, char: int) -> Window:
        return self.windows[bisect_right(self.windows, self.token_at[char], key=lambda window: window.owned) - 1]

    def width(self, span: Span) -> int:
        """The number of tokens that a span touches."""
        return int(self.token_at[span.end - 1] - self.token_at[span.start]) + 1
