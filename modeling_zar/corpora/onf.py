"""OntoNotes Normal Form: each sentence's tree and the coreference on its leaves.

The chains that follow a section repeat what the leaves say, so they only mark where the section ends.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..model.errors import InputError
from .columns import MARKER, NULL_TAG
from .files import UTF8, at, numbered_lines

_BLOCK = re.compile(r"(Plain sentence|Treebanked sentence|Speaker information|Tree|Leaves):\s*")
_LEAF = re.compile(r" {4}(\d{1,9})\s+\S.*")
_COREF = re.compile(r"[\s*!]+coref:\s+(\S+)(?: [A-Z]+)?\s+(\S+)\s+(\d{1,9})-(\d{1,9})(?:\s.*)?")


@dataclass
class Leaf:
    token: str
    tag: str
    phrases: tuple[tuple[int, str], ...]
    """The number and label of each phrase above it, from the top."""

    @property
    def is_null(self) -> bool:
        return self.tag == NULL_TAG

    @property
    def is_zero(self) -> bool:
        """A dropped pronoun. `*T*`, `*-1`, `*PRO*` and a `*` that is no subject are traces and the like."""
        is_subject = any("SBJ" in re.split(r"[-=]", label) for _, label in self.phrases[-1:])
        return self.is_null and (re.sub(r"-\d+$", "", self.token) == MARKER or (self.token == "*" and is_subject))


@dataclass
class Sentence:
    line: int
    section: int
    leaves: list[Leaf] = field(default_factory=list)
    mentions: list[tuple[str, range]] = field(default_factory=list)
    """Each identity chain's id, and the leaves of its mention."""

    def parse_bits(self, kept: Collection[int]) -> dict[int, str]:
        """CoNLL's parse bit of each leaf, in the tree pruned to those `kept`, without function tags."""
        order = sorted(kept)
        paths = [(), *(self.leaves[index].phrases for index in order), ()]
        bits = {}
        for index, before, own, after in zip(order, paths, paths[1:], paths[2:], strict=False):
            opened = "".join(f"({re.split(r'[-=]', phrase[1])[0] or 'TOP'}" for phrase in own if phrase not in before)
            bits[index] = f"{opened}*{')' * sum(phrase not in after for phrase in own)}"
        return bits


def _leaves(tree: str) -> list[Leaf]:
    leaves, above = [], list[tuple[int, str]]()
    pieces = re.finditer(r"\(([^\s()]+)\s+([^\s()]+)\s*\)|\(([^\s()]*)|(\))|\S", tree)
    for number, piece in enumerate(pieces):
        if piece[1]:
            leaves.append(Leaf(piece[2], piece[1], tuple(above)))
        elif piece[3] is not None:
            above.append((number, piece[3]))
        elif piece[4] and above:
            above.pop()
        else:
            raise InputError("this sentence's tree is not well bracketed")
    if above or not leaves:
        raise InputError("this sentence's tree is missing or not well bracketed")
    return leaves


def _sentence(path: Path, start: int, section: int, lines: list[tuple[int, str]]) -> Sentence:
    sentence, block, tree, listed = Sentence(start, section), "", [], 0
    for number, line in lines:
        if header := _BLOCK.fullmatch(line):
            block = header[1]
        elif not line.strip("- \t"):
            continue
        elif block == "Tree":
            tree.append(line)
        elif block == "Leaves" and _LEAF.fullmatch(line):
            listed += 1
        elif block == "Leaves" and re.match(r"[\s*!]+coref:", line):
            if not (found := _COREF.fullmatch(line)):
                raise InputError(f"{path}, line {number}: expected 'coref: TYPE CHAIN START-END'")
            if found[1] == "IDENT":
                sentence.mentions.append((found[2], range(int(found[3]), int(found[4]) + 1)))
    with at(path, start):
        sentence.leaves = _leaves(" ".join(tree))
        if listed != len(sentence.leaves):
            raise InputError(f"this sentence lists {listed} leaves, and its tree has {len(sentence.leaves)}")
        if any(not 0 <= span.start < span.stop <= listed for _, span in sentence.mentions):
            raise InputError("a mention is outside this sentence")
    return sentence


def read_sentences(path: Path, encoding: str = UTF8) -> Iterator[Sentence]:
    section, lines, seen = 0, list[tuple[int, str]](), False
    for number, line in (*numbered_lines(path, encoding), (0, "-" * 120)):
        line = line.rstrip()
        if re.fullmatch(r"-{100,}|={100,}|Plain sentence:", line):
            if lines:
                yield _sentence(path, lines[0][0], section, lines)
            lines = []
            section += line.startswith("=")
        if lines or line == "Plain sentence:":
            lines.append((number, line))
            seen = True
        elif not seen and line.strip("-"):
            raise InputError(f"{path}, line {number}: expected a line of hyphens and then 'Plain sentence:'")
