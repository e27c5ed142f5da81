"""A result for people to read: `[mention]0` and `(∅0)` in the text, a line for each zero, the restored text."""

from collections import defaultdict
from typing import Any

import regex

_COLOURS = (36, 33, 35, 32, 34, 31)
_RESET = "\x1b[0m"
_CONTROL = regex.compile(r"[\p{Cc}--[\n\t]]", regex.V1)


def _printable(text: object) -> str:
    """A user's text must not steer the terminal."""
    return _CONTROL.sub(lambda found: "" if found[0] == "\r" else "\ufffd", str(text))


def _marked_text(result: dict[str, Any], colour: bool) -> str:
    def paint(entity: int | None, style: str = "0") -> str:
        return f"\x1b[{style};{39 if entity is None else _COLOURS[entity % len(_COLOURS)]}m" if colour else ""

    opening: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for entity in result["entities"]:
        for mention in entity["mentions"]:
            opening[mention["start"]].append((mention["end"], entity["id"]))
    zeros: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for zero in result["zeros"]:
        zeros[zero["position"]].append(zero)
    edges = {0, len(result["text"]), *opening, *zeros, *(end for own in opening.values() for end, _ in own)}

    pieces, done = [], 0
    unclosed: list[tuple[int, int]] = []

    def resume() -> str:
        return paint(unclosed[-1][1]) if unclosed else _RESET * colour

    for edge in sorted(edges):
        pieces.append(_printable(result["text"][done:edge]))
        done = edge
        while unclosed and unclosed[-1][0] <= edge:
            pieces += [f"]{unclosed.pop()[1]}", resume()]
        for zero in zeros[edge]:
            label = f" {zero['outside']}" if zero["entity"] is None else zero["entity"]
            pieces += [paint(zero["entity"], "1;7"), f"(∅{label})", resume()]
        for mention in sorted(opening[edge], reverse=True):
            unclosed.append(mention)
            pieces += [resume(), "["]
    return "".join(pieces).rstrip()


def render(result: dict[str, Any], colour: bool = False) -> str:
    lines = [] if result["id"] is None else [f"# {_printable(result['id'])}"]
    lines.append(_marked_text(result, colour))
    for zero in result["zeros"]:
        referent = f"({zero['outside']})" if zero["outside"] else result["entities"][zero["entity"]]["name"]
        lines.append(_printable(f"  {zero['score']:.2f}  {zero['role']} of {zero['predicate']['text']}: {referent}"))
    lines.append(f"restored: {_printable(result['restored']).rstrip()}")
    return "\n".join(lines) + "\n"
