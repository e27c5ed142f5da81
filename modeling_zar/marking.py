"""A result's text as a sequence of pieces and marks, for the terminal and for HTML."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

Mark = tuple[Literal["text", "open", "close", "zero"], Any]
"""A piece of text; a mention's `(entity, start, end)` where it opens or closes; or a zero's index."""


def marks(result: dict[str, Any]) -> Iterator[Mark]:
    opening: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for entity in result["entities"]:
        for mention in entity["mentions"]:
            opening[mention["start"]].append((entity["id"], mention["start"], mention["end"]))
    zeros: dict[int, list[int]] = defaultdict(list)
    for index, zero in enumerate(result["zeros"]):
        zeros[zero["position"]].append(index)
    ends = (end for mentions in opening.values() for *_, end in mentions)
    unclosed: list[tuple[int, int, int]] = []
    done = 0
    for edge in sorted({len(result["text"]), *opening, *zeros, *ends}):
        yield "text", result["text"][done:edge]
        done = edge
        while unclosed and unclosed[-1][2] <= edge:
            yield "close", unclosed.pop()
        for index in zeros[edge]:
            yield "zero", index
        for mention in sorted(opening[edge], key=lambda mention: -mention[2]):
            unclosed.append(mention)
            yield "open", mention


def referent(result: dict[str, Any], zero: dict[str, Any]) -> str:
    return f"({zero['outside']})" if zero["outside"] else result["entities"][zero["entity"]]["name"]
