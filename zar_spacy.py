"""The spaCy component: `nlp.add_pipe("zar")`.

spaCy imports this module whenever it builds any pipeline, so it stands outside the package, whose import is slow.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

FIELDS = ("zeros", "entities", "restored")


class ZarComponent:
    """Sets `doc._.zeros`, `doc._.entities` and `doc._.restored`, and `doc.spans["zar_N"]` for each entity."""

    def __init__(self, resolve: Any, language: str) -> None:
        self.resolve = resolve
        self.language = language if language in resolve.model.config.languages else None
        for field in FIELDS:
            Doc.set_extension(field, default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            for doc, result in zip(docs, self.resolve([doc.text for doc in docs], language=self.language), strict=True):
                for field in FIELDS:
                    doc._.set(field, result[field])
                for entity in result["entities"]:
                    spans = (doc.char_span(m["start"], m["end"], alignment_mode="expand") for m in entity["mentions"])
                    doc.spans[f"zar_{entity['id']}"] = [span for span in spans if span is not None]
                yield doc


@Language.factory("zar", default_config={"model": None, "device": None, "threshold": None, "every_zero": False})
def make_zar(
    nlp: Language, name: str, model: str | None, device: str | None, threshold: float | None, every_zero: bool
) -> ZarComponent:
    import modeling_zar

    return ZarComponent(
        modeling_zar.load(model, device=device, threshold=threshold, every_zero=every_zero), nlp.lang or ""
    )
