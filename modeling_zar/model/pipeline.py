"""The `zero-anaphora` pipeline."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from transformers import Pipeline

from .calibration import calibrated
from .configuration import ZarAntecedentConfig
from .document import Document, Span
from .errors import InputError, LanguageWarning
from .languages import language_code, language_of
from .nodes import SUBJECT
from .normalizing import PlainText
from .passages import Passage
from .pretrained import Advance
from .restoring import DEFAULT_THRESHOLD, restore
from .results import Request, to_result
from .streaming import BATCH_TEXTS, Progress, batches

TASK = "zero-anaphora"


@dataclass
class _Job:
    request: Request
    passage: Passage
    given: dict[Span, list[Span]]
    """Each given predicate in the plain text, and the user's own spans of it."""


class ZeroAnaphoraPipeline(Pipeline):
    """Finds omitted arguments, resolves them and writes them back.

    Call it with a text or a record for one result, with a list or a datasets column for a list, and with a
    generator for an iterator. Options, here or when the pipeline is made:

        threshold: the lowest score at which a name is written back; by default the model's for the language.
        every_zero: write the name at every zero, not once a sentence.
        language: the language of texts that do not give one; by default it is identified.

    A call also takes `batch_size`, the most texts that are read ahead, and `progress`: True for a bar on standard
    error, or a function that is told how many more characters are done.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False
    _detector: Callable[[], Pipeline] | None = None  # loads what finds the zeros, for a model that detects none

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        options = {name: value for name, value in options.items() if value is not None}
        before = {name: options.pop(name) for name in ("language",) if name in options}
        after: dict[str, Any] = {name: options.pop(name) for name in ("threshold", "every_zero") if name in options}
        if options:
            raise InputError(f"unknown options: {', '.join(options)}; choose from threshold, every_zero, language")
        threshold = after.get("threshold", DEFAULT_THRESHOLD)
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"threshold must be a number from 0 to 1, not {threshold!r}")
        if not isinstance(after.get("every_zero", False), bool):
            raise InputError("every_zero must be true or false")
        if not isinstance(before.get("language", ""), str):
            raise InputError('language must be a code such as "ko"')
        return before, {}, after

    def __call__(
        self, inputs: Any, *, batch_size: int | None = None, progress: bool | Advance = False, **options: Any
    ) -> Any:
        before, _, after = self._sanitize_parameters(**options)
        before, after = self._preprocess_params | before, self._postprocess_params | after
        single = isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)
        jobs = (self.preprocess(record, **before) for record in ([inputs] if single else inputs))
        waiting = batches(jobs, lambda job: job.request.text, batch_size or self._batch_size or BATCH_TEXTS)
        results = self._stream(waiting, progress, after)
        if isinstance(inputs, Iterator):
            return results
        finished = list(results)
        return finished[0] if single else finished

    def _stream(self, waiting: Iterator[list[_Job]], progress: bool | Advance, options: dict[str, Any]) -> Iterator:
        with Progress(bool(progress) and not callable(progress)) as bar:
            for jobs in waiting:
                bar.begin(sum(len(job.passage.plain.text) for job in jobs))
                documents = self._forward(jobs, advance=progress if callable(progress) else bar.update)
                for outputs in zip(jobs, documents, strict=True):
                    yield self.postprocess(outputs, **options)

    def preprocess(self, input_: Any, language: str | None = None, **_: Any) -> Any:
        request = Request.parse(input_)
        config = self.model.config
        if request.predicates is None and self._needs_zeros and self._detector is None:
            raise InputError('this model does not detect zeros: pass a record with "text" and "predicates"')
        plain = PlainText(request.text)
        stated = request.language or language
        code = language_code(stated) if stated else language_of(plain.text, config.languages)
        if code not in config.languages:
            name = "a text" if request.id is None else f"text {request.id}"
            message = f"{name} is in none of the model's languages ({', '.join(config.languages)}): nothing resolved"
            warnings.warn(message, LanguageWarning, stacklevel=2)
            code = None
        given: dict[Span, list[Span]] = {}
        for span in request.predicates or []:
            for own in plain.visible([span]):
                given.setdefault(own, []).append(span)
        zeros = None if request.predicates is None else {(span, SUBJECT): 1.0 for span in given}
        return _Job(request, Passage(plain, code, zeros, plain.visible(request.verbs) or None), given)

    @property
    def _needs_zeros(self) -> bool:
        return self.model.config.model_type == ZarAntecedentConfig.model_type

    def _forward(self, input_tensors: Any, advance: Any = None, **_: Any) -> Any:
        jobs: list[_Job] = input_tensors
        passages = [job.passage for job in jobs if job.passage.language]
        raw = [passage for passage in passages if passage.zeros is None]
        if raw and self._needs_zeros and self._detector:
            detector = self._detector()
            for passage, zeros in zip(raw, detector.model._detect(raw, detector.tokenizer), strict=True):
                passage.zeros = {zero: probability for zero, probability in zeros.items() if zero[1] == SUBJECT}
        documents = iter(self.model._resolve(passages, self.tokenizer, advance))
        return [next(documents) if job.passage.language else Document(job.request.text) for job in jobs]

    def postprocess(self, model_outputs: Any, **options: Any) -> dict[str, Any]:
        job, found = model_outputs
        plain, request = job.passage.plain, job.request
        document = replace(found, id=request.id, language=job.passage.language, meta=request.meta)
        if job.given:
            given = {plain.to_original(span): own for span, own in job.given.items()}
            document.zeros = [replace(zero, predicate=span) for zero in found.zeros for span in given[zero.predicate]]
        line = self.model.config.calibration.get(document.language)
        document.zeros = [replace(zero, score=calibrated(zero.score, line)) for zero in document.zeros]
        options = {"threshold": self._threshold(document.language)} | options
        return to_result(document, restore(document, plain, **options))

    def _threshold(self, language: str | None) -> float:
        return self.model.config.thresholds.get(language, DEFAULT_THRESHOLD)
