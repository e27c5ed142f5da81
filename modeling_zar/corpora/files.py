"""Reading users' text files, with errors that name the file and line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..model.errors import InputError


@contextmanager
def at(place: object, line: int | None = None) -> Iterator[None]:
    """Put a file and line in front of any input error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{'' if line is None else f', line {line}'}: {error}") from error


@contextmanager
def reading(place: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {place}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{place} is not UTF-8 text: save it as UTF-8") from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    with reading(path), open(path, encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            yield number, line.rstrip("\n")
