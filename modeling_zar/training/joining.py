"""Several gold documents as one text, each keeping its own entities.

A corpus's documents are short, and what follows a window's edge in them is nearly always about the same people.
Trained on them alone, a model takes the first person of one window for the first person of the next.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..model.document import Document, Span
from ..model.grammar import Grammar, Mention
from ..model.normalizing import PlainText
from ..model.restoring import GRAMMARS

OPEN_GROUPS = 20  # how many unfinished texts a document may join


def joined(documents: Sequence[Document]) -> Document:
    whole, offset = Document("\n\n".join(one.text for one in documents), language=documents[0].language), 0
    for document in documents:
        first = len(whole.entities)
        whole.entities += [[_moved(span, offset) for span in entity] for entity in document.entities]
        whole.words += [_moved(span, offset) for span in document.words]
        whole.verbs += [_moved(span, offset) for span in document.verbs]
        whole.zeros += [
            replace(
                zero,
                predicate=_moved(zero.predicate, offset),
                entity=None if zero.entity is None else first + zero.entity,
                alternatives=tuple(first + one if isinstance(one, int) else one for one in zero.alternatives),
            )
            for zero in document.zeros
        ]
        offset += len(document.text) + 2
    return whole


def _moved(span: Span, offset: int) -> Span:
    return Span(span.start + offset, span.end + offset)


def _names(document: Document) -> set[str]:
    """The mentions that would read as one entity if two documents had them: nouns, "I" and "you"."""
    plain, grammar = PlainText(document.text), GRAMMARS.get(document.language, Grammar())
    mentions = (Mention(plain, span) for entity in document.entities for span in plain.visible(entity))
    return {one.text.casefold() for one in mentions if not grammar.is_pronoun(one) or grammar.is_participant(one)}


@dataclass
class _Group:
    language: str | None
    documents: list[Document] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    tokens: int = 0


def joined_texts(sized: Sequence[tuple[int, Document]], window: int, seed: int) -> Iterator[Document]:
    """Each document once, joined at random with others of its language and no name in common, to pass `window`."""
    groups: list[_Group] = []
    for tokens, document in random.Random(seed).sample(sized, len(sized)):
        names = _names(document)
        fitting = (one for one in groups if one.language == document.language and one.names.isdisjoint(names))
        if (group := next(fitting, None)) is None:
            groups.append(group := _Group(document.language))
        group.documents.append(document)
        group.names |= names
        group.tokens += tokens
        if group.tokens > window and len(group.documents) > 1:
            groups.remove(group)
            yield joined(group.documents)
        elif len(groups) > OPEN_GROUPS:
            yield joined(groups.pop(0).documents)
    yield from (joined(group.documents) for group in groups)
