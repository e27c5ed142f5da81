"""What the command and the scripts share: one-line errors and warnings, and output files."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import huggingface_hub.utils
import transformers

from .model.errors import InputError, LanguageWarning, ZarError

# A lone surrogate, which JSON allows in a text, is written as its JSON escape.
_ENCODING = {"encoding": "utf-8", "errors": "backslashreplace"}


def run(main: Callable[[Sequence[str]], None], argv: Sequence[str] | None = None) -> int:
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
            main(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would report it again at exit
        return 141
    except (ZarError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def check_output(path: Path | None, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse a bad output path before any work is done."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}")
    if path.is_file():
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is also an input: choose another output file")
        if not overwrite:
            raise InputError(f"{path} exists: pass --overwrite to replace it")


@contextmanager
def open_output(path: Path | None, overwrite: bool) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    mode = "w" if overwrite or path.is_char_device() or path.is_fifo() else "x"
    with io.TextIOWrapper(io.BufferedWriter(io.FileIO(path, mode)), newline="", **_ENCODING) as file:  # type: ignore[arg-type]
        yield file
