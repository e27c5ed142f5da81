"""Carrying on a run that was cut short.

The output's whole lines are the only count of what is done, so a kill can leave no second count to disagree with it.
A small file beside the output says what they were made from. It is written once, before the first result.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..loading import model_file
from ..model.errors import InputError
from .inputs import Inputs, Record

_MODEL_FILES = ("*config.json", "*.safetensors", "tokenizer.json")


@dataclass
class Origin:
    """What a run's results are made from."""

    marks: dict[str, Any]
    characters: int

    @classmethod
    def of(cls, inputs: Inputs, model: str, options: dict[str, Any]) -> "Origin":
        digest, characters = hashlib.sha256(), 0
        for record in _good_records(inputs):
            digest.update(json.dumps(record).encode())
            characters += len(record["text"])
        return cls({"the input": digest.hexdigest(), "the model": _model_digest(model), **options}, characters)


def _good_records(inputs: Inputs) -> Iterator[Record]:
    """Bad ones are passed over here, so that a run that stopped at one can go on with `--skip-bad`."""
    with suppress(InputError):
        yield from inputs.records(lambda error: None)


def _model_digest(name: str) -> str:
    """Of the model's files and, for an adapter on a local folder, of that folder's."""
    digest, config = hashlib.sha256(), model_file(name, "config.json")
    for path in sorted(path for pattern in _MODEL_FILES for path in config.parent.glob(pattern)) if config else []:
        with open(path, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
        if path.name == "adapter_config.json":
            base = json.loads(path.read_text(encoding="utf-8")).get("base_model_name_or_path")
            digest.update(_model_digest(base).encode() if base and os.path.isdir(base) else b"")
    return digest.hexdigest()


def _beside(output: Path, suffix: str) -> Path:
    return Path(f"{output.resolve() if output.is_symlink() else output}{suffix}")


@contextmanager
def only_writer(output: Path) -> Iterator[None]:
    """Refuse to write beside a run that is still alive. The system frees the lock of one that was killed."""
    lock = FileLock(_beside(output, ".lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"another run is writing {output}") from error
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            os.unlink(lock.lock_file)


def note_origin(output: Path, origin: Origin | None) -> None:
    """Call this when the output has just been emptied."""
    if origin is None:
        _beside(output, ".resume").unlink(missing_ok=True)
        return
    with open(_beside(output, ".resume"), "w", encoding="utf-8") as file:
        print(json.dumps(origin.marks, indent=1), file=file, flush=True)
        os.fsync(file.fileno())


def keep_finished(output: Path, origin: Origin, inputs: Inputs) -> int:
    """Check that the output is the start of this run's, cut off a half-written last line, and count its results."""
    if not output.exists() or not output.stat().st_size:
        return 0

    def refuse(reason: str) -> InputError:
        return InputError(f"cannot resume {output}: {reason}; --overwrite starts again")

    try:
        earlier = dict(json.loads(_beside(output, ".resume").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise refuse(f"{_beside(output, '.resume')}, which its run wrote, is missing or broken") from error
    if changed := [name for name, mark in origin.marks.items() if earlier.get(name) != mark]:
        raise refuse(f"{' and '.join(changed)} changed")
    records, done, size = _good_records(inputs), 0, 0
    with open(output, "r+b") as file:
        for line in file:
            if line.endswith(b"\n"):
                done, size = done + 1, size + len(line)
                if not _answers(line, next(records, None)):
                    raise refuse(f"line {done} is not the result of record {done}")
        file.truncate(size)
    return done


def _answers(line: bytes, record: Record | None) -> bool:
    try:
        result = json.loads(line)
        return record is not None and (result["id"], result["text"]) == (record.get("id"), record["text"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
