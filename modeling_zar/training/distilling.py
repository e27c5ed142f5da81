"""Distilling a trained model onto a smaller encoder.

The student's token vectors are projected to the teacher's width and drawn towards the teacher's own, so it can start
with the teacher's heads. It learns from the gold labels as well.
"""

from collections import ChainMap
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..loading import load
from ..model.errors import InputError
from ..model.windows import EncodedText

CACHE_BYTES = 4 * 10**9
SAMPLE_ROWS, RIDGE = 64, 1e-3


class Teacher:
    def __init__(self, name: str, device: torch.device, bf16: bool) -> None:
        resolve = load(name, device=device, dtype="bfloat16" if bf16 else "float32")
        self.name, self.model, self.tokenizer = name, resolve.model, resolve.tokenizer
        self.cache: dict[str, Tensor] = {}
        self.cached_bytes = 0

    @torch.no_grad()
    def states(self, texts: Sequence[EncodedText]) -> list[Tensor]:
        """For each of the student's texts, the teacher's vector of every token."""
        new = {text.plain.text: self._encoded(text) for text in texts if text.plain.text not in self.cache}
        made = dict(zip(new, (own.half().cpu() for own in self.model._token_states(list(new.values()))), strict=True))
        if self.cached_bytes < CACHE_BYTES:
            self.cache |= made
            self.cached_bytes += sum(own.nbytes for own in made.values())
        known = ChainMap(made, self.cache)
        return [known[text.plain.text].to(self.model.device).float() for text in texts]

    def _encoded(self, text: EncodedText) -> EncodedText:
        own = EncodedText(text.plain, self.tokenizer, self.model.config)
        if not np.array_equal(own.offsets, text.offsets):
            raise InputError(f"the teacher {self.name} cuts text into other tokens than the encoder does")
        return own

    @torch.no_grad()
    def start(self, student: Any, sample: Sequence[EncodedText]) -> None:
        """Give a new student these heads, and the projection that fits `sample` best by least squares."""

        def trained(name: str) -> Any:
            head = getattr(student, name)
            return head.modules_to_save["default"] if hasattr(head, "modules_to_save") else head

        for name in set(self.model._heads()) - {"projection"}:
            trained(name).load_state_dict(getattr(self.model, name).state_dict())
        projection = trained("projection")
        hook = student.projection.register_forward_hook(lambda _, inputs, __: inputs[0])  # the encoder's own vectors
        seen = student._token_states(sample)
        hook.remove()
        inputs, targets = torch.cat(seen).cpu().double(), torch.cat(self.states(sample)).cpu().double()
        centred = inputs - inputs.mean(0)
        gram = centred.T @ centred
        ridge = RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
        weight = torch.linalg.solve(gram + ridge, centred.T @ targets).T
        projection.weight.copy_(weight)
        projection.bias.copy_(targets.mean(0) - weight @ inputs.mean(0))
