"""What a model is asked to resolve."""

from dataclasses import dataclass

from .document import Document, Span
from .nodes import SUBJECT, Zeros
from .normalizing import PlainText


@dataclass
class Passage:
    """A text and what is known of it. Offsets index `plain.text`."""

    plain: PlainText
    language: str | None = None
    zeros: Zeros | None = None
    """Zeros that replace detection."""
    verbs: list[Span] | None = None
    """The words that a corpus tags as verbs."""

    @classmethod
    def of(cls, document: Document, given: bool = False) -> "Passage":
        """A gold document's text and tags and, if they are `given`, its zero subjects."""
        plain = PlainText(document.text)
        subjects = plain.visible(zero.predicate for zero in document.zeros if zero.role == "subject")
        zeros = {(span, SUBJECT): 1.0 for span in subjects} if given else None
        return cls(plain, document.language, zeros, plain.visible(document.verbs) or None)
