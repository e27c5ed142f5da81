"""What the command and the scripts share: one-line errors and warnings, and output files."""

import io
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import huggingface_hub.utils
import transformers

from .model.errors import InputError, LanguageWarning, ZarError

# A lone surrogate, which JSON allows in a text, is written as its JSON escape.
_ENCODING = {"encoding": "utf-8", "errors": "backslashreplace"}


def run(main: Callable[[Sequence[str]], int | None], argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=_ENCODING["encoding"], errors=_ENCODING["errors"])
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.logging.set_verbosity_error()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            huggingface_hub.utils.enable_progress_bars()  # the encoder's download is the one bar worth seeing
        with warnings.catch_warnings():
            warnings.simplefilter("always", LanguageWarning)
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            status = main(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except BrokenPipeError:
        return _fail("the output pipe was closed before everything was written", 141)
    except (ZarError, OSError) as error:
        return _fail(error, 1)
    except KeyboardInterrupt:
        return 130
    return status or 0


def _fail(problem: object, status: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would report it again at exit
    print(f"error: {problem}", file=sys.stderr)
    return status


def report_losses(heading: str, losses: Counter[str]) -> None:
    if +losses:
        print(f"{heading}:", *(f"  {count:,} {what}" for what, count in (+losses).items()), sep="\n", file=sys.stderr)


def check_output(path: Path | None, overwrite: bool, inputs: Iterable[Path] = (), hint: str = "") -> None:
    """Refuse a bad output path before any work is done."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}")
    if path.is_file():
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is also an input: choose another output file")
        if not overwrite:
            raise InputError(f"{path} exists: pass --overwrite to replace it{hint}")


@contextmanager
def open_output(path: Path | None, mode: str) -> Iterator[TextIO]:
    """A file in one of `open`'s modes, or standard output. A failed write names it."""
    try:
        if path is None:
            yield sys.stdout
            sys.stdout.flush()
            return
        mode = "w" if path.is_char_device() or path.is_fifo() else mode
        with open(path, mode, newline="", **_ENCODING) as file:  # type: ignore[call-overload]
            yield file
    except (BrokenPipeError, ZarError):
        raise
    except OSError as error:
        raise ZarError(f"cannot write {path or 'standard output'}: {error.strerror or error}") from error
