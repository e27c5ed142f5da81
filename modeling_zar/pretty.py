"""A result for a terminal: `[mention]0` and `(∅0)` in the text, a line for each zero, and the restored text."""

from typing import Any

import regex

from .marking import marks, referent

_COLOURS = (36, 33, 35, 32, 34, 31)
_RESET = "\x1b[0m"
_CONTROL = regex.compile(r"[\p{Cc}--[\n\t]]", regex.V1)


def _printable(text: object) -> str:
    """A user's text must not steer the terminal."""
    return _CONTROL.sub(lambda found: "" if found[0] == "\r" else "\ufffd", str(text))


def _marked_text(result: dict[str, Any], colour: bool) -> str:
    def paint(entity: int | None, style: str = "0") -> str:
        return f"\x1b[{style};{39 if entity is None else _COLOURS[entity % len(_COLOURS)]}m" if colour else ""

    pieces, styles = [], [_RESET * colour]
    for kind, value in marks(result):
        if kind == "text":
            pieces.append(_printable(value))
        elif kind == "open":
            styles.append(paint(value[0]))
            pieces.append(styles[-1] + "[")
        elif kind == "close":
            styles.pop()
            pieces.append(f"]{value[0]}{styles[-1]}")
        else:
            zero = result["zeros"][value]
            label = f" {zero['outside']}" if zero["entity"] is None else zero["entity"]
            pieces.append(f"{paint(zero['entity'], '1;7')}(∅{label}){styles[-1]}")
    return "".join(pieces).rstrip()


def render(result: dict[str, Any], colour: bool = False) -> str:
    lines = [] if result["id"] is None else [f"# {_printable(result['id'])}"]
    lines.append(_marked_text(result, colour))
    for zero in result["zeros"]:
        line = f"  {zero['score']:.2f}  {zero['role']} of {zero['predicate']['text']}: {referent(result, zero)}"
        lines.append(_printable(line))
    lines.append(f"restored: {_printable(result['restored']).rstrip()}")
    return "\n".join(lines) + "\n"
