"""The entry point of an Inference Endpoint. It travels with the model and does not need the package."""

from collections.abc import Mapping
from typing import Any

from transformers import pipeline

MAX_TEXTS, MAX_CHARACTERS = 256, 100_000
PARAMETERS = ("threshold", "every_zero", "language")


class EndpointHandler:
    def __init__(self, path: str = ".") -> None:
        self.resolve = pipeline("zero-anaphora", model=str(path), trust_remote_code=True)

    def __call__(self, data: Any) -> Any:
        """`inputs` is a text, a record or a list of either. The server turns a `ValueError` into a 400."""
        inputs = data.get("inputs") if isinstance(data, Mapping) else None
        if not isinstance(inputs, str | Mapping | list):
            raise ValueError('the request needs "inputs": a text, a record with "text", or a list of either')
        parameters = data.get("parameters") or {}
        if not isinstance(parameters, Mapping) or any(name not in PARAMETERS for name in parameters):
            raise ValueError(f'"parameters" must be an object with any of: {", ".join(PARAMETERS)}')
        records = inputs if isinstance(inputs, list) else [inputs]
        texts = (record.get("text") if isinstance(record, Mapping) else record for record in records)
        if len(records) > MAX_TEXTS or sum(len(text) for text in texts if isinstance(text, str)) > MAX_CHARACTERS:
            raise ValueError(f"a request may hold {MAX_TEXTS} texts and {MAX_CHARACTERS:,} characters in all")
        return self.resolve(inputs, **parameters)
