"""Writing entities and zeros as CorefUD, onto new tokens or onto a treebank's own.

- New tokens are cut at spaces, punctuation, and the edges of mentions and predicates. They have no tags and no
  tree: every HEAD is 0. The language and other fields go into `# language` and `# meta` comments.
- A zero is an empty node before its predicate. The official scorer needs its DEPS, and `# newdoc`.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, TextIO

import conllu
import regex
from conllu.parser import DEFAULT_FIELDS

from ..model.document import HEAD_FINAL, Document, Span
from .corefud import ROLE_OF_RELATION
from .tokens import covered, cut_sentences, cut_tokens
from .treebank import NodeId, Treebank, attributes, escape, is_multiword, joined, node_id

_RELATION_OF_ROLE = {role: relation for relation, role in ROLE_OF_RELATION.items()}
_OLD_ANNOTATION = ("Entity", "Bridge", "SplitAnte")


def _token(**columns: Any) -> conllu.Token:
    return conllu.Token({name: columns.get(name) for name in DEFAULT_FIELDS})


def tokenize(document: Document, name: str) -> Treebank:
    text, tokens = document.text, cut_tokens(document)
    treebank = Treebank()
    for group in cut_sentences(document, tokens):
        rows = []
        for number, index in enumerate(group, 1):
            is_last = index + 1 == len(tokens)
            gap = text[tokens[index].end : None if is_last else tokens[index + 1].start]
            misc = {"SpacesBefore": escape(text[: tokens[0].start])} if not index and tokens[0].start else {}
            if gap != ("" if is_last else "\n" if index == group[-1] else " "):
                misc |= {"SpacesAfter": escape(gap)} if gap else {"SpaceAfter": "No"}
            rows.append(_token(id=number, form=tokens[index].of(text), head=0, misc=joined(misc)))
        header = {} if treebank.sentences else _header(document, name)
        header["sent_id"] = regex.sub(r"[^\w.-]", "_", f"{name}-{len(treebank.sentences) + 1}")
        header["text"] = " ".join(text[tokens[group[0]].start : tokens[group[-1]].end].split())
        treebank.sentences.append(conllu.TokenList(rows, conllu.Metadata(header)))
    return treebank


def _header(document: Document, name: str) -> dict[str, str]:
    header = {"newdoc id": name, "global.Entity": Treebank.entity_fields}
    if document.language:
        header["language"] = "_".join(document.language.split())
    if document.meta:
        header["meta"] = json.dumps(document.meta)
    return header


class _Annotator:
    def __init__(self, treebank: Treebank, document: Document, losses: Counter[str]) -> None:
        self.treebank, self.document, self.losses = treebank, document, losses
        self.words = list(treebank.layout[1])
        self.spans = list(treebank.layout[1].values())
        self.empty: dict[NodeId, conllu.Token] = {}
        self.mentions: list[tuple[NodeId, NodeId, NodeId, int]] = []  # first node, last node, head, entity

    def _covered(self, span: Span) -> list[NodeId]:
        words = [self.words[index] for index in covered(self.spans, span)]
        if not words:
            self.losses["mentions and predicates of white space"] += 1
        return words

    def _head(self, words: list[NodeId]) -> NodeId:
        """The word nearest the root of the tree; without a tree, the one on the language's head side."""

        def depth(word: NodeId) -> tuple[bool, int]:
            steps, token = 0, self.treebank.nodes[word]
            while token["head"] and steps < len(self.treebank.sentences[word[0]]):
                steps, token = steps + 1, self.treebank.nodes[word[0], token["head"], 0]
            return self.treebank.nodes[word]["upos"] == "PUNCT", steps

        return min(words[::-1] if self.document.language in HEAD_FINAL else words, key=depth)

    def add_zeros(self) -> None:
        for zero in self.document.zeros:
            if words := self._covered(zero.predicate):
                sentence, word, _ = self._head(words) if self.treebank.has_trees else words[0]
                self.losses["predicates' words after the first"] += len(words) > 1 and not self.treebank.has_trees
                node = next((sentence, word - 1, n) for n in count(1) if (sentence, word - 1, n) not in self.empty)
                self.empty[node] = _token(
                    id=(word - 1, ".", node[2]),
                    upos="PRON",
                    deps=f"{word}:{_RELATION_OF_ROLE[zero.role]}",
                    misc=joined({"Outside": zero.outside} if zero.outside else {}),
                )
                if zero.entity is not None:
                    self.mentions.append((node, node, node, zero.entity))

    def add_mentions(self) -> None:
        for entity, spans in enumerate(self.document.entities):
            own: list[Span] = []
            seen = set()
            for span in sorted(spans):
                if not (words := self._covered(span)):
                    continue
                words = [word for word in words if word[0] == words[0][0]]
                extent = Span(self.treebank.layout[1][words[0]].start, self.treebank.layout[1][words[-1]].end)
                own = [other for other in own if other.end > extent.start]
                if extent in seen or any(extent.crosses(other) for other in own):
                    self.losses["mentions that repeat or cross another of their entity"] += 1
                    continue
                own.append(extent)
                seen.add(extent)
                self.mentions.append((words[0], words[-1], self._head(words), entity))

    def brackets(self, first_number: int) -> dict[NodeId, str]:
        place = {node: index for index, node in enumerate(sorted([*self.words, *self.empty]))}
        opening, alone, closing = (defaultdict[NodeId, str](str) for _ in range(3))
        for first, last, head, entity in sorted(self.mentions, key=lambda m: (place[m[0]], -place[m[1]])):
            label = f"e{first_number + entity}"
            bracket = f"({label}--{place[head] - place[first] + 1}"
            if first == last:
                alone[first] += bracket + ")"
            else:
                opening[first] += bracket
                closing[last] = f"{label}){closing[last]}"
        return {
            node: closing[node] + opening[node] + alone[node] if opening[node] else alone[node] + closing[node]
            for node in place
        }


def annotate(treebank: Treebank, document: Document, first_number: int, losses: Counter[str]) -> Treebank:
    """A copy of the treebank with the document's entities, numbered from `first_number`, in place of its own."""
    annotator = _Annotator(treebank, document, losses)
    annotator.add_zeros()
    annotator.add_mentions()
    brackets = annotator.brackets(first_number)
    rows: list[list[tuple[tuple[float, ...], conllu.Token]]] = [[] for _ in treebank.sentences]

    def put(node: NodeId, token: conllu.Token) -> None:
        misc = {key: value for key, value in attributes(token["misc"]).items() if key not in _OLD_ANNOTATION}
        row = conllu.Token(token | {"misc": joined(({"Entity": brackets[node]} if brackets[node] else {}) | misc)})
        if not node[2] and regex.search(r"\d\.\d+:", row["deps"] or ""):  # it hung on an empty node that is gone
            row["deps"] = f"{row['head']}:{row['deprel']}"
        rows[node[0]].append((node[1:], row))

    for index, sentence in enumerate(treebank.sentences):
        for token in sentence:
            if is_multiword(token):
                rows[index].append(((token["id"][0], -1), token))
            elif isinstance(token["id"], int):
                put(node_id(index, token["id"]), token)
    for node, token in annotator.empty.items():
        put(node, token)
    copy = Treebank(lines=treebank.lines, source=treebank.source)
    for own, sentence in zip(rows, treebank.sentences, strict=True):
        header = dict(sentence.metadata)
        if not copy.sentences:
            newdoc = {key: header.pop(key) for key in ("newdoc", "newdoc id") if key in header} or {"newdoc": None}
            header = newdoc | {"global.Entity": ""} | header
        if "global.Entity" in header:
            header["global.Entity"] = copy.entity_fields
        tokens = [token for _, token in sorted(own, key=lambda row: row[0])]
        copy.sentences.append(conllu.TokenList(tokens, conllu.Metadata(header)))
    return copy


def serialize(treebank: Treebank) -> str:
    return "".join(sentence.serialize() for sentence in treebank.sentences)


def _names(documents: Iterable[Document], losses: Counter[str]) -> Iterator[tuple[str, Document]]:
    """The scorer tells documents apart by their ids, so each needs its own."""
    used = set()
    for index, document in enumerate(documents, 1):
        name = f"d{index}" if document.id is None else " ".join(str(document.id).split()) or f"d{index}"
        while name in used:
            name += f"-{index}"
        used.add(name)
        losses["ids that are repeated or are not one line of text"] += document.id not in (None, name)
        yield name, document


def write(documents: Iterable[Document], file: TextIO, losses: Counter[str]) -> None:
    first_number = 1
    for name, document in _names(documents, losses):
        losses["zeros' alternative referents"] += sum(len(zero.alternatives) for zero in document.zeros)
        losses["documents' own words and verb tags"] += bool(document.words or document.verbs)
        losses["documents without text"] += not document.text.strip()
        file.write(serialize(annotate(tokenize(document, name), document, first_number, losses)))
        first_number += len(document.entities)
