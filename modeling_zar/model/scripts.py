"""Scripts and chats: the lines that open with a speaker's label, as in `Ana: Ya voy.`"""

from typing import NamedTuple

import regex

from .document import Span
from .grammar import starting_in

_LINE = regex.compile(r"^[ \t]*(\p{L}[^:\n,!?。、\"“«「]{0,29}?) ?:(?!\d|//)[ \t]*([^\n]+)", regex.MULTILINE)


class Turn(NamedTuple):
    speech: Span
    speaker: str


def find_turns(text: str, predicates: list[Span]) -> list[Turn]:
    """One labelled line alone is no script, and "he said:" is no label. `predicates` are in order."""
    lines = [line for line in _LINE.finditer(text) if not starting_in(predicates, *line.span(1))]
    return [Turn(Span(*line.span(2)), line[1]) for line in lines] if len(lines) > 1 else []
