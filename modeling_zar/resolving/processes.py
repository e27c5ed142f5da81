"""Sharing a corpus between the processes of `accelerate launch`. One process is the same code.

Every process reads the whole input and cuts it into the same batches. They take a batch each in turn, and the first
process writes all results, so the output is that of one process and can be resumed by any number of them.
"""

from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object

from ..model.errors import InputError, ZarError
from .inputs import Record

T = TypeVar("T")
PATIENCE = timedelta(days=1)  # the others wait while one process resolves a whole book


class Processes:
    def __init__(self) -> None:
        self._state = PartialState(cpu=True, timeout=PATIENCE)  # results are JSON, which needs no GPU to travel
        self.count, self.is_first = self._state.num_processes, self._state.is_main_process

    def device(self, name: str | None) -> str | None:
        """Each process of a machine takes its own accelerator."""
        own = torch.accelerator.current_accelerator(check_available=True)
        if self.count == 1 or own is None or name not in (None, own.type):
            return name
        return f"{own.type}:{self._state.local_process_index % torch.accelerator.device_count()}"

    def decided_by_first(self, decide: Callable[[], T]) -> T:
        """If it fails, the first process says why, and the others end without a word."""
        box: list[Any] = [None]
        try:
            if self.is_first:
                box = [(decide(),)]
        finally:
            broadcast_object_list(box)
        if box[0] is None:
            raise SystemExit
        return box[0][0]

    def share(
        self, batches: Iterator[list[Record]], resolve: Callable[[list[Record]], list[Record]]
    ) -> Iterator[list[Record]]:
        """The results of each round of batches, in input order. Only the first process raises a bad record's error."""
        while True:
            turn, problem = [], None
            try:
                for batch in islice(batches, self.count):
                    turn.append(batch)
            except InputError as error:
                problem = error
            if turn:
                own = turn[self._state.process_index :][:1]
                results = gather_object(resolve(own[0]) if own else [])
                if [result["text"] for result in results] != [record["text"] for batch in turn for record in batch]:
                    raise ZarError("the processes read different inputs: give every machine the same files")
                yield results
            if problem and self.is_first:
                raise problem
            if problem or not turn:
                return

    def __enter__(self) -> "Processes":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None and self.count > 1:
            self._state.destroy_process_group()
