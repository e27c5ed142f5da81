"""Who speaks where, as far as the layout shows it: lines, quotes, and the `Name:` that opens a line of a script."""

import zlib

import numpy as np
import regex
import torch
from torch import Tensor
from torch.nn import functional

TURN_BUCKETS = 6
TURN_FEATURES = TURN_BUCKETS + 10
NOBODY = -1
# Model features, so they are fixed patterns, apart from the quotes that restoring looks for.
_LINE = regex.compile(r"[^\n]+")
_LABEL = regex.compile(r"\s*(\p{L}[^:\n.,!?。、]{0,23}?) ?:")
_QUOTE = regex.compile(r'"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」|^[—―–-][^—\n]*', regex.MULTILINE)


def _key(name: str) -> int:
    return zlib.crc32(name.casefold().encode())


class Turns:
    """For each span: its line, that line's speaker, the last other speaker, and whether it is quoted."""

    def __init__(self, text: str, spans: np.ndarray, device: torch.device) -> None:
        starts, speakers, others = [0], [NOBODY], [NOBODY]
        last = before = NOBODY
        for line in _LINE.finditer(text):
            label = _LABEL.match(line[0])
            speaker = _key(label[1]) if label else NOBODY
            if label and speaker != last:
                last, before = speaker, last
            starts.append(line.start())
            speakers.append(speaker)
            others.append(before if label else NOBODY)
        lines = np.searchsorted(starts, spans[:, 0], side="right") - 1
        marks = [edge for quote in _QUOTE.finditer(text) for edge in quote.span()]
        quoted = np.searchsorted(marks, spans[:, 0], side="right") % 2 == 1
        names = [_key(text[start:end]) for start, end in spans.tolist()]
        self.line, self.speaker, self.other, self.quoted, self.name = (
            torch.as_tensor(column, device=device)
            for column in (lines, np.array(speakers)[lines], np.array(others)[lines], quoted, names)
        )

    def between(self, rows: Tensor, columns: Tensor) -> Tensor:
        """The features of each pair: [rows, columns, TURN_FEATURES]."""
        apart = (self.line[rows][:, None] - self.line[columns][None]).abs()
        speaker, other, quoted = (own[rows][:, None] for own in (self.speaker, self.other, self.quoted))
        theirs, name, also_quoted = (own[columns][None] for own in (self.speaker, self.name, self.quoted))
        labelled = (speaker != NOBODY) & (theirs != NOBODY)
        flags = [
            labelled & (speaker == theirs),
            labelled & (speaker != theirs),
            name == speaker,
            name == other,
            (name == theirs) & (name != speaker),
            quoted & also_quoted & (apart % 2 == 0),
            quoted & also_quoted & (apart % 2 == 1),
            quoted & ~also_quoted,
            ~quoted & also_quoted,
            (speaker != NOBODY) & (theirs == NOBODY),
        ]
        lines = functional.one_hot(apart.clamp(max=TURN_BUCKETS - 1), TURN_BUCKETS)
        return torch.cat([lines, torch.stack(flags, 2)], 2)
