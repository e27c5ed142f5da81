"""The one data model between readers, writers, training, decoding and scoring."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .errors import InputError

ROLES = ("subject", "object")
OUTSIDE = ("speaker", "addressee", "unspecified")
HEAD_FINAL = ("ko", "ja")  # a noun phrase ends with its head; elsewhere it starts with it
MAX_CHARACTERS = 2_000_000


class Span(NamedTuple):
    """Python string indices, end exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def crosses(self, other: "Span") -> bool:
        return self.overlaps(other) and not self.contains(other) and not other.contains(self)


@dataclass
class Zero:
    """An omitted argument of `predicate`."""

    predicate: Span
    role: str = "subject"
    entity: int | None = None
    outside: str | None = None
    alternatives: tuple[int | str, ...] = ()
    """Gold only: other entities or outside referents that are also right."""
    antecedent: Span | None = None
    """Predicted only: the overt mention that the model chose."""
    score: float = 1.0

    @property
    def referents(self) -> list[int | str]:
        """Every right answer: entity indices and names from `OUTSIDE`."""
        own = self.outside if self.entity is None else self.entity
        return [*([] if own is None else [own]), *self.alternatives]


@dataclass
class Document:
    """A text with its entities, each a list of overt mentions in text order, and its zeros."""

    text: str
    id: Any = None
    language: str | None = None
    entities: list[list[Span]] = field(default_factory=list)
    zeros: list[Zero] = field(default_factory=list)
    words: list[Span] = field(default_factory=list)
    """The corpus's own units where spaces do not show them (KNP's base phrases), for scoring only."""
    meta: dict[str, Any] = field(default_factory=dict)
    verbs: list[Span] = field(default_factory=list)
    """The words that the corpus tags as verbs, if it has tags."""


def checked_text(value: Any) -> str:
    """Return a record's `text`, or say what is wrong with it."""
    if value is None:
        raise InputError('the record has no "text"')
    if not isinstance(value, str):
        raise InputError(f'"text" must be a string, not {type(value).__name__}')
    if len(value) > MAX_CHARACTERS:
        raise InputError(f"the document has {len(value):,} characters; the limit is {MAX_CHARACTERS:,}")
    return value


def checked_span(value: Any, text: str) -> Span:
    """Return `[start, end]` as a span of `text`, or say what is wrong with it."""
    if not isinstance(value, list | tuple) or len(value) != 2 or any(type(edge) is not int for edge in value):
        raise InputError(f"a span must be [start, end] in whole numbers, not {value!r:.60}")
    span = Span(*value)
    if span.start >= span.end:
        raise InputError(f"the span {list(span)} is empty")
    if span.start < 0 or span.end > len(text):
        raise InputError(f"the span {list(span)} is outside its text of {len(text)} characters")
    return span


def checked_list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f'"{name}" must be a list, not {type(value).__name__}')
    return list(value)
