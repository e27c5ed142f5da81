"""The steps of `zar resolve`."""

import os
import stat
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from typing import TypeVar

from ..console import check_output, open_output
from ..corpora.files import stop
from ..loading import load, locate
from ..model.errors import InputError
from ..model.pipeline import ZeroAnaphoraPipeline
from ..model.results import Request
from ..model.streaming import Progress, batches
from .inputs import STANDARD_INPUT, Inputs, Record
from .processes import Processes
from .resuming import Origin, keep_finished, note_origin, only_writer
from .writing import format_of, write

T = TypeVar("T")
SKIPPED_RECORDS = 3  # the exit status of a run that finished without some of its input
_OPTIONS = ("language", "threshold", "every_zero")


def resolve_inputs(args: Namespace) -> int:
    with Processes() as processes, ExitStack() as held:
        return _Run(args, processes).run(held)


class _Run:
    def __init__(self, args: Namespace, processes: Processes) -> None:
        self.args, self.processes = args, processes
        self.inputs = Inputs(args.files or [STANDARD_INPUT] * (args.text is None), args.encoding)
        self.format = args.format or format_of(args.output)
        self.to_file = args.output is not None and (args.output.is_file() or not args.output.exists())
        self.resumable = self.to_file and self.format == "jsonl" and self.inputs.can_be_read_again
        self.skipped = 0

    def run(self, held: ExitStack) -> int:
        args, processes = self.args, self.processes
        processes.decided_by_first(lambda: self._check(held))
        if args.text is None:
            records = _started(self.inputs.records(self._skip if args.skip_bad else stop))  # before the model loads
        else:
            records = iter([{"text": Request.parse(args.text).text}])
        options = {name: getattr(args, name) for name in _OPTIONS}
        resolve = load(args.model, device=processes.device(args.device), dtype=args.dtype, **options)
        origin, done = processes.decided_by_first(self._starting_point)
        results = _started(self._results(resolve, records, origin, done))  # nothing is replaced until there is one
        if not processes.is_first:
            deque(results, maxlen=0)
            return 0
        with open_output(args.output, "a" if done else "w" if args.overwrite or args.resume else "x") as file:
            if self.to_file and not done:
                note_origin(args.output, origin)
            write(results, self.format, file)
        if self.skipped:
            print(f"Skipped {self.skipped:,} bad record{'s' * (self.skipped > 1)}", file=sys.stderr)
        return SKIPPED_RECORDS if self.skipped else 0

    def _check(self, held: ExitStack) -> None:
        args, inputs = self.args, self.inputs
        if args.text is not None and args.files:
            raise InputError("give files or --text, not both")
        if args.text is None and not args.files and sys.stdin.isatty():
            raise InputError("give a file, --text, or a text on standard input")
        inputs.check()
        if self.processes.count > 1 and args.text is None and not inputs.can_be_read_again:
            raise InputError("several processes cannot share a pipe: give files or folders")
        if args.resume and not self.resumable:
            raise InputError("--resume needs files or folders as input, and a JSONL file as --output")
        self._check_apart()
        check_output(args.output, args.overwrite or args.resume, hint=", or --resume to carry on" * self.resumable)
        if self.to_file:
            held.enter_context(only_writer(args.output))
        if first := next(others := inputs.passed_over(), None):
            more = sum(1 for _ in others)
            print(f"warning: not read, for its extension: {first}{f' and {more:,} more' * bool(more)}", file=sys.stderr)

    def _check_apart(self) -> None:
        """The output is no input, under any name or redirection, and will not become one."""
        output = self.args.output
        for folder in self.inputs.paths:
            if output and folder.is_dir() and output.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"{output} is inside the input folder {folder}: choose another output file")
        with suppress(OSError):
            target = os.stat(output or sys.stdout.fileno())
            for file in self.inputs.files() if stat.S_ISREG(target.st_mode) else []:
                with suppress(OSError):
                    if os.path.samestat(target, os.stat(sys.stdin.fileno() if file == STANDARD_INPUT else file)):
                        raise InputError(f"{output or file} is both an input and the output: choose another output")

    def _skip(self, error: InputError) -> None:
        self.skipped += 1
        if self.processes.is_first:
            Progress.write(f"skipped: {error}", file=sys.stderr)

    def _starting_point(self) -> tuple[Origin | None, int]:
        """What the results are made from, and how many of them the output already has."""
        args = self.args
        if not self.resumable:
            return None, 0
        options = {f"--{name.replace('_', '-')}": getattr(args, name) for name in (*_OPTIONS, "dtype")}
        origin = Origin.of(self.inputs, locate(args.model or None), options)
        done = keep_finished(args.output, origin, self.inputs) if args.resume else 0
        if done:
            print(f"Resuming after {done:,} result{'s' * (done > 1)}", file=sys.stderr)
        return origin, done

    def _results(
        self, resolve: ZeroAnaphoraPipeline, records: Iterator[Record], origin: Origin | None, done: int
    ) -> Iterator[list[Record]]:
        """A batch that is partly done is resolved whole, so that its scores are those of an unbroken run."""
        waiting, characters = batches(records, lambda record: record["text"]), 0
        while done and (batch := next(waiting, None)):
            if len(batch) > done:
                waiting = chain([batch], waiting)
                break
            done, characters = done - len(batch), characters + _characters(batch)
        with Progress(self.processes.is_first, origin.characters if origin else None, characters) as bar:

            def work(batch: list[Record]) -> list[Record]:
                bar.begin(_characters(batch))
                return resolve(batch, progress=bar.update)

            for results in self.processes.share(waiting, work):
                characters += _characters(results)
                bar.update(characters - bar.n)
                yield results[done:]
                done = 0


def _characters(records: list[Record]) -> int:
    return sum(len(record["text"]) for record in records)


def _started(items: Iterator[T]) -> Iterator[T]:
    """The same items, with the first one already made, so that its error comes now."""
    return chain(list(islice(items, 1)), items)
