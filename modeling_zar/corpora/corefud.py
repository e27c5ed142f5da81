"""CorefUD's entities, read from CoNLL-U.

- A zero is an empty node whose DEPS give it a word as parent and `nsubj` or `obj` as relation. Of several parents
  the first direct one is kept. Without an entity, it takes `Outside=` from MISC or its `Person` feature.
- A discontinuous mention keeps the part that holds its head.
- Entities that are referred to once are dropped.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..model.document import OUTSIDE, Document, Span, Zero
from ..model.errors import InputError
from .files import UTF8
from .treebank import NodeId, Treebank, attributes, read_treebanks

ROLE_OF_RELATION = {"nsubj": "subject", "obj": "object"}
_BRACKET = re.compile(r"\((?P<opened>[^()]+)(?P<alone>\))?|(?P<closed>[^()]+)\)")
_PART = re.compile(r"(.*?)(?:\[(\d+)/(\d+)\])?", re.DOTALL)


@dataclass(frozen=True)
class Mention:
    nodes: tuple[NodeId, ...]
    head: NodeId
    parents: tuple[tuple[NodeId, str], ...]
    """The head's enhanced dependencies."""

    @property
    def is_zero(self) -> bool:
        return self.head[2] > 0


def parents(treebank: Treebank, node: NodeId) -> tuple[tuple[NodeId, str], ...]:
    found = re.findall(r"(?:^|\|)(\d{1,9})(?:\.(\d{1,9}))?:([^|]+)", treebank.nodes[node]["deps"] or "")
    return tuple(((node[0], int(word), int(empty or 0)), relation) for word, empty, relation in found)


def read_chains(treebank: Treebank) -> dict[str, list[Mention]]:
    """The mentions of each entity, singletons included."""
    order = list(treebank.nodes)
    fields = treebank.entity_fields.split("-")
    unclosed: dict[str, list[tuple[int, str]]] = defaultdict(list)
    unfinished: dict[str, list[list[NodeId]]] = defaultdict(list)
    chains: dict[str, list[Mention]] = defaultdict(list)

    def fail(index: int, problem: str) -> InputError:
        return InputError(f"{treebank.source}, line {treebank.lines[order[index][0]]}: in this sentence, {problem}")

    def close(label: str, end: int) -> None:
        if not unclosed[label]:
            raise fail(end, f"the mention {label} closes but was never opened")
        start, head = unclosed[label].pop()
        entity, part, parts = _PART.fullmatch(label).groups()  # type: ignore[union-attr]
        nodes = order[start : end + 1]
        if part not in (None, "1"):
            if not unfinished[entity]:
                raise fail(end, f"the mention {label} has no first part")
            nodes = sorted({*unfinished[entity].pop(), *nodes})
        if part != parts:
            unfinished[entity].append(nodes)
            return
        chosen = nodes[int(head) - 1] if head.isdecimal() and 0 < int(head) <= len(nodes) else nodes[0]
        chains[entity].append(Mention(tuple(nodes), chosen, parents(treebank, chosen)))

    for index, node in enumerate(order):
        for bracket in _BRACKET.finditer(attributes(treebank.nodes[node]["misc"]).get("Entity", "")):
            label = bracket["closed"]
            if bracket["opened"]:
                values = dict(zip(fields, bracket["opened"].split("-"), strict=False))
                label = values.get("eid") or values.get("GRP") or values[fields[0]]
                unclosed[label].append((index, values.get("head", "")))
                chains.setdefault(label.partition("[")[0], [])  # in the order of their first brackets
            if bracket["closed"] or bracket["alone"]:
                close(label, index)
    for label, starts in unclosed.items():
        if starts:
            raise fail(starts[0][0], f"the mention {label} opens but never closes")
    return {entity: mentions for entity, mentions in chains.items() if mentions}


def _overt_span(mention: Mention, spans: dict[NodeId, Span], losses: Counter[str]) -> Span | None:
    runs: list[list[NodeId]] = []
    for node in mention.nodes:
        if node in spans:
            if not runs or (node[0] == runs[-1][-1][0] and node[1] > runs[-1][-1][1] + 1):
                runs.append([])
            runs[-1].append(node)
    if not runs:
        return None
    losses["discontinuous mentions' other parts"] += len(runs) - 1
    run = next((run for run in runs if mention.head in run), runs[0])
    return Span(spans[run[0]].start, spans[run[-1]].end)


def _zero(treebank: Treebank, node: NodeId, losses: Counter[str]) -> Zero | None:
    spans = treebank.layout[1]
    usable = [(p, r) for p, r in parents(treebank, node) if p in spans and r.split(":")[0] in ROLE_OF_RELATION]
    if not usable:
        losses["empty nodes that are no word's subject or object"] += 1
        return None
    losses["zeros' further parents"] += len(parents(treebank, node)) - 1
    parent, relation = min(usable, key=lambda dependency: dependency[1].endswith("xsubj"))
    outside = attributes(treebank.nodes[node]["misc"]).get("Outside")
    return Zero(spans[parent], ROLE_OF_RELATION[relation.split(":")[0]], None, outside if outside in OUTSIDE else None)


def _verbs(treebank: Treebank) -> list[Span]:
    """Verbs, and the nouns and adjectives that UD makes the head of a copula, since zeros depend on those."""
    tokens, spans = treebank.nodes, treebank.layout[1]
    heads = {(node[0], tokens[node]["head"], 0) for node in spans if tokens[node]["deprel"] == "cop"}
    return [span for node, span in spans.items() if tokens[node]["upos"] in ("VERB", "AUX") or node in heads]


def to_document(treebank: Treebank, losses: Counter[str]) -> Document:
    text, spans = treebank.layout
    header = treebank.sentences[0].metadata
    document = Document(text, header.get("newdoc id"), header.get("language"))
    document.meta = _meta(header.get("meta") or "{}")
    document.verbs = _verbs(treebank)
    zeros = {node: zero for node in treebank.nodes if node[2] and (zero := _zero(treebank, node, losses))}
    for mentions in sorted(read_chains(treebank).values(), key=lambda own: min(mention.nodes for mention in own)):
        dropped = [zeros[mention.head] for mention in mentions if mention.head in zeros]
        overt = {span for m in mentions if m.head not in zeros and (span := _overt_span(m, spans, losses))}
        if len(dropped) + len(overt) < 2:
            losses["entities with one mention"] += len(overt)
            continue
        for zero in dropped:
            zero.entity = len(document.entities)
        document.entities.append(sorted(overt))
    for node, zero in zeros.items():
        if zero.entity is None and zero.outside is None:
            person = attributes(treebank.nodes[node]["feats"]).get("Person", "")
            zero.outside = {"1": "speaker", "2": "addressee"}.get(person, "unspecified")
    document.zeros = sorted(zeros.values(), key=lambda zero: zero.predicate)
    losses["documents' tokens, trees, tags, entity types, bridging and split antecedents"] += treebank.has_trees
    return document


def _meta(value: str) -> dict[str, object]:
    try:
        meta = json.loads(value)
    except (ValueError, RecursionError):
        meta = None
    return meta if isinstance(meta, dict) else {"meta": value}


def read(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    for treebank in read_treebanks(path, encoding):
        yield to_document(treebank, losses)
