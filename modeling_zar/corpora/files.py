"""Reading users' text files, with errors that name the file and line."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

import regex

from ..model.errors import InputError

UTF8 = "utf-8"
MAX_LINE = 64_000_000  # characters: room for the result of the longest document
Report = Callable[[InputError], None]
"""Is given the error of a bad line or record, and either raises it or lets the reader go on."""

_BOM = "\ufeff"
_UNDECODED = regex.compile(r"[\0\udc80-\udcff]")  # text has no NUL, and UTF-16 read as anything else has many


def stop(error: InputError) -> NoReturn:
    raise error


def located(place: object, line: int | None, problem: object) -> InputError:
    return InputError(f"{place}{'' if line is None else f', line {line}'}: {problem}")


@contextmanager
def at(place: object, line: int | None = None) -> Iterator[None]:
    """Put a file and line in front of any input error."""
    try:
        yield
    except InputError as error:
        raise located(place, line, error) from error


@contextmanager
def reading(place: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {place}: {error.strerror}") from error


def checked_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise InputError(f"--encoding: {name} is not a text encoding that Python knows") from error
    return name


def decoded_lines(
    source: BinaryIO, place: object, encoding: str | None, limit: int = MAX_LINE, report: Report = stop
) -> Iterator[tuple[int, str]]:
    """Numbered lines, each with its line feed. `encoding` is None for a file that no option applies to."""
    advice = "name its encoding with --encoding" if encoding else "save it as UTF-8"
    undecoded = f"not {(encoding or UTF8).upper()} text: {advice}"
    file, number = io.TextIOWrapper(source, checked_encoding(encoding or UTF8), "surrogateescape"), 0
    try:
        while line := file.readline(limit + 2):
            number += 1
            if found := _UNDECODED.search(line):
                report(located(place, number, undecoded + ", or remove its NUL characters" * (found[0] == "\0")))
            elif len(line.removeprefix(_BOM).removesuffix("\n")) > limit:
                report(located(place, number, f"over the limit of {limit:,} characters"))
            else:
                yield number, line.removeprefix(_BOM) if number == 1 else line
                continue
            while line and not line.endswith("\n"):
                line = file.readline(limit)
    except UnicodeError as error:
        raise located(place, None, undecoded) from error
    finally:
        if not source.closed:
            file.detach()


def numbered_lines(path: Path, encoding: str | None = UTF8, report: Report = stop) -> Iterator[tuple[int, str]]:
    """Lines without their ends, and without the BOM that starts each of several joined files."""
    with reading(path), open(path, "rb") as file:
        for number, line in decoded_lines(file, path, encoding, report=report):
            yield number, line.removeprefix(_BOM).removesuffix("\n")


def read_text(path: Path, encoding: str | None = UTF8) -> str:
    return "".join(f"{line}\n" for _, line in numbered_lines(path, encoding))
