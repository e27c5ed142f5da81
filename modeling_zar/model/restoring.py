"""Naming entities and writing them back: what holds in every language. docs/restoring.md has the rules."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from .arabic import Arabic
from .document import ROLES, Document, Span, Zero
from .grammar import Edit, Grammar, Mention, Site, find_quotes, starting_in
from .japanese import Japanese
from .korean import Korean
from .normalizing import PlainText
from .scripts import Turn, find_turns
from .sentences import sentence_index, split_sentences
from .spanish import Spanish

GRAMMARS: dict[str | None, Grammar] = {"ar": Arabic(), "es": Spanish(), "ja": Japanese(), "ko": Korean()}
DEFAULT_THRESHOLD = 0.5


@dataclass
class Restoration:
    text: str
    positions: list[int]
    """One for each zero, in the user's text."""
    names: list[str | None]
    """One for each entity."""
    written: dict[int, Span]
    """For each zero that got a name, the mention that gave it."""


class _Restorer:
    def __init__(self, document: Document, plain: PlainText) -> None:
        self.document, self.plain = document, plain
        self.grammar = GRAMMARS.get(document.language, Grammar())
        self.entities = [sorted(map(plain.to_plain, entity)) for entity in document.entities]
        self.mentions = sorted(span for entity in self.entities for span in entity)
        self.predicates = sorted({plain.to_plain(zero.predicate) for zero in document.zeros})
        self.quotes = find_quotes(plain.text)
        self.turns = find_turns(plain.text, self.predicates)
        self.names = [self._best(self._read(entity)) for entity in self.entities]
        self.narrators = [self._narrator(entity) for entity in self.entities]

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.plain.text, self.document.language)

    @cached_property
    def quoted_sentences(self) -> list[Span]:
        """The splitter keeps a quote whole, however many sentences it has."""
        return [
            Span(start + 1 + inner.start, start + 1 + inner.end)
            for start, end in self.quotes
            for inner in split_sentences(self.plain.text[start + 1 : end], self.document.language)
        ]

    @cached_property
    def speakers(self) -> set[int]:
        """The entities that speak in a script, or are called "I" or "you" there."""
        labels = {turn.speaker for turn in self.turns}
        labels |= {word for label in labels for word in label.split()}
        return {
            entity
            for entity, spans in enumerate(self.entities)
            for mention in self._read(spans)
            if mention.text in labels or (self._turn_at(mention.span.start) and self.grammar.is_participant(mention))
        }

    @cached_property
    def said(self) -> set[tuple[Span | str | None, str]]:
        """Each mention's voice and spelling."""
        return {(self._voice(span.start), span.of(self.plain.text)) for span in self.mentions}

    @cached_property
    def neutral_names(self) -> list[Mention | None]:
        """For each entity, the best name that anyone could use."""
        return [self._best(list(filterfalse(self.grammar.is_relative, self._read(own)))) for own in self.entities]

    def _read(self, spans: list[Span]) -> list[Mention]:
        return [Mention(self.plain, span) for span in spans]

    def _best(self, mentions: list[Mention]) -> Mention | None:
        grammar = self.grammar
        return max(mentions, key=lambda m: (not grammar.is_pronoun(m), grammar.merit(m)), default=None)

    def _quote_at(self, offset: int) -> Span | None:
        index = bisect_right(self.quotes, offset, key=lambda quote: quote.start) - 1
        return self.quotes[index] if index >= 0 and offset < self.quotes[index].end else None

    def _turn_at(self, offset: int) -> Turn | None:
        index = bisect_right(self.turns, offset, key=lambda turn: turn.speech.start) - 1
        return self.turns[index] if index >= 0 and offset < self.turns[index].speech.end else None

    def _voice(self, offset: int) -> Span | str | None:
        """A quote, a script's speaker, or None for the narration."""
        turn = self._turn_at(offset)
        return self._quote_at(offset) or (turn.speaker if turn else None)

    def _narrator(self, entity: list[Span]) -> Mention | None:
        """The "I" or "you" that the text itself, outside quotes and turns, mostly uses for an entity."""
        unquoted = [mention for mention in self._read(entity) if not self._voice(mention.span.start)]
        own = list(filter(self.grammar.is_participant, unquoted))
        return own[0] if own and 2 * len(own) >= len(unquoted) else None

    def site(self, zero: Zero) -> Site | None:
        predicate = self.plain.to_plain(zero.predicate)
        if predicate.start == predicate.end or not self.sentences:
            return None
        sentences = (self._quote_at(predicate.start) and self.quoted_sentences) or self.sentences
        sentence = sentences[sentence_index(sentences, predicate.start)]
        if turn := self._turn_at(predicate.start):
            sentence = Span(max(sentence.start, turn.speech.start), sentence.end)
        return Site(self.plain.text, sentence, predicate, zero.role, self.predicates, self.mentions, self.quotes)

    def name_for(self, site: Site, entity: int) -> Mention | None:
        """What this zero may be called. In speech only a third person has a name, and a quote must mention them."""
        quote, turn = self._quote_at(site.predicate.start), self._turn_at(site.predicate.start)
        if not quote and self.grammar.in_unmarked_speech(site):
            return None
        if (speech := quote or (turn.speech if turn else None)) is None:
            return self.narrators[entity] or self._name_in_voice(site, entity)
        inside = self._read(starting_in(self.entities[entity], *speech))
        if participant := next(filter(self.grammar.is_participant, inside), None):
            return participant if quote or self.grammar.stands_for_subject(participant) else None
        third = inside and not any(map(self.grammar.is_called, inside)) if quote else entity not in self.speakers
        return self._name_in_voice(site, entity) if third else None

    def _name_in_voice(self, site: Site, entity: int) -> Mention | None:
        """One speaker's "my father" is not another's."""
        name = self.names[entity]
        if name and self.grammar.is_relative(name) and (self._voice(site.predicate.start), name.text) not in self.said:
            return self.neutral_names[entity]
        return name

    def is_named(self, site: Site, entity: int, name: Mention) -> bool:
        """The sentence has the name itself, or another mention that does its work."""
        return any(
            (mention.text == name.text and not self.grammar.is_pronoun(name))
            or self.grammar.stands_for_subject(mention)
            for mention in self._read(starting_in(self.entities[entity], *site.sentence))
        )

    def offset(self, position: int) -> int:
        """A plain offset in the user's text: after a word's last mark, or else before the next letter."""
        if (position < len(self.plain.text) and self.plain.text[position].isalnum()) or not position:
            return self.plain.to_original(Span(position, position + 1)).start
        return self.plain.to_original(Span(position - 1, position)).end

    def apply(self, edits: list[Edit]) -> str:
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: edit.start):
            start = max(done, self.offset(edit.start))
            pieces += [self.plain.original[done:start], edit.text]
            done = self.plain.to_original(Span(edit.start, edit.end)).end if edit.end > edit.start else start
        return "".join([*pieces, self.plain.original[done:]])


def restore(
    document: Document, plain: PlainText, threshold: float = DEFAULT_THRESHOLD, every_zero: bool = False
) -> Restoration:
    """Write names at the zeros that score at least `threshold`: once a sentence, or at `every_zero`."""
    restorer = _Restorer(document, plain)
    positions = [zero.predicate.start for zero in document.zeros]
    edits: list[Edit] = []
    written: dict[int, Span] = {}
    named: set[tuple[Span, int]] = set()
    taken: set[tuple[int, str]] = set()
    order = sorted(enumerate(document.zeros), key=lambda item: (item[1].predicate, ROLES.index(item[1].role)))
    for index, zero in order:
        if (site := restorer.site(zero)) is None:
            continue
        position = restorer.grammar.position(site)
        positions[index] = restorer.offset(position)
        if zero.entity is None or zero.score < threshold or (position, zero.role) in taken:
            continue
        if (name := restorer.name_for(site, zero.entity)) is None:
            continue
        if not every_zero and ((site.sentence, zero.entity) in named or restorer.is_named(site, zero.entity, name)):
            continue
        if own := restorer.grammar.write(site, position, name):
            edits += own
            written[index] = plain.to_original(name.span)
            named.add((site.sentence, zero.entity))
            taken.add((position, zero.role))
    names = [plain.to_original(name.span).of(plain.original) if name else None for name in restorer.names]
    return Restoration(restorer.apply(edits), positions, names, written)
