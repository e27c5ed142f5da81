"""The extended corpus of Aloraini et al. 2022, section 3: OntoNotes' zeros, merged into the CoNLL-2012 files.

As in the paper, the zeros that are added are those in a coreference chain.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import regex

from ..model.errors import InputError
from ..model.normalizing import PlainText
from .columns import MARKER, NULL_TAG, PARSE, SPEAKER, WORD, Extent, Part, Row, is_zero, read_parts, serialize
from .conll2012 import token_of
from .files import UTF8
from .formats import suffix_of
from .onf import Sentence, read_sentences

CATEGORIES = ("Documents", "Sentences", "Words", "AZPs")
TABLE_1 = {"train": (359, 7422, 264589, 3495), "development": (44, 950, 30942, 474), "test": (44, 1003, 30935, 412)}
LOOK_AHEAD = 20  # sentences of an .onf file that CoNLL may have left out in a row


@dataclass
class Report:
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    problems: list[str] = field(default_factory=list)

    def table(self) -> str:
        """Our counts, each beside the paper's."""
        lines = [f"{'':12}" + "".join(f"{name:>11}{'paper':>9}" for name in CATEGORIES)]
        for split in (*TABLE_1, *(self.counts.keys() - TABLE_1.keys())):
            theirs = [f"{count:,}" for count in TABLE_1.get(split, ())] or ["-"] * len(CATEGORIES)
            cells = (
                f"{self.counts[split][name]:11,}{other:>9}" for name, other in zip(CATEGORIES, theirs, strict=True)
            )
            lines.append(f"{split:12}{''.join(cells)}")
        return "\n".join(lines)


def _spellings(cell: str) -> set[str]:
    """The two files may give different fields of an Arabic word cell, with or without vowel marks."""
    forms = {token_of(cell)[1], *(cell.split("#")[2:] if cell.count("#") >= 3 else [cell])}
    return {regex.sub(r"(?<=.)[-+]|^-(?=.)", "", PlainText(form).text) for form in forms}


def _same_words(rows: list[Row], sentence: Sentence) -> bool:
    words = [leaf.token for leaf in sentence.leaves if not leaf.is_null]
    return len(words) == len(rows) and all(
        word == row[WORD] or _spellings(word) & _spellings(row[WORD]) for word, row in zip(words, rows, strict=True)
    )


def _zero_row(neighbour: Row, parse: str) -> Row:
    """A zero has no lemma, frame or sense, has its neighbour's speaker, and opens no name or argument."""
    row = [*neighbour[:WORD], MARKER, NULL_TAG, parse, "-", "-", "-", *neighbour[SPEAKER : SPEAKER + 1]]
    return [*[*row, *["*"] * len(neighbour)][: len(neighbour) - 1], "-"]


def _insert(part: Part, index: int, sentence: Sentence, zeros: list[int]) -> dict[int, int]:
    """Add the rows of some leaves to a sentence, and return the row of every leaf that has one."""
    rows, words = part.sentences[index], [i for i, leaf in enumerate(sentence.leaves) if not leaf.is_null]
    old = dict(zip(words, rows, strict=True))
    row_of = {leaf: row for row, leaf in enumerate(sorted([*words, *zeros]))}
    bits = sentence.parse_bits(row_of)
    pruned = sentence.parse_bits(words)
    if all(len(row) > PARSE + 1 and regex.sub(r"[-=][^(*]*", "", row[PARSE]) == pruned[i] for i, row in old.items()):
        for leaf, row in old.items():
            row[PARSE] = row[PARSE] if bits[leaf] == pruned[leaf] else bits[leaf]
    else:  # an automatic parse is another tree, where the zero can only be a phrase of its own
        bits = dict.fromkeys(zeros, "(NP*)")
    part.sentences[index] = [old.get(leaf) or _zero_row(rows[0], bits[leaf]) for leaf in row_of]
    for extents in part.chains.values():
        extents[:] = [
            Extent(index, row_of[words[e.first]], row_of[words[e.last]]) if e.sentence == index else e for e in extents
        ]
    return row_of


def _align(parts: list[Part], sentences: list[Sentence], name: str, report: Report) -> dict[int, tuple[int, int]]:
    """The part and the index in it of each .onf sentence that CoNLL has."""
    places, following = {}, 0
    for number, part in enumerate(parts):
        for index, rows in enumerate(part.sentences):
            ahead = range(following, min(len(sentences), following + LOOK_AHEAD))
            if (found := next((i for i in ahead if _same_words(rows, sentences[i])), None)) is None:
                report.problems.append(f"{name}: sentence {index} of part {part.number} is not in the .onf file")
            else:
                places[found], following = (number, index), found + 1
    return places


def _merge(parts: list[Part], path: Path, encoding: str, report: Report) -> None:
    sentences = list(read_sentences(path, encoding))
    places = _align(parts, sentences, parts[0].name, report)
    overt: dict[tuple[int, str], list[tuple[int, list[int]]]] = defaultdict(list)  # each chain's sentences and leaves
    dropped: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for name, span in sentence.mentions:
            if words := [leaf for leaf in span if not sentence.leaves[leaf].is_null]:
                overt[sentence.section, name].append((index, words))
            else:
                dropped[sentence.section, name] += [(index, leaf) for leaf in span if sentence.leaves[leaf].is_zero]

    def existing(number: int, index: int, words: list[int]) -> int | None:
        """The CoNLL chain that has this mention."""
        first, last = (sum(not leaf.is_null for leaf in sentences[index].leaves[:i]) for i in (words[0], words[-1]))
        extent = Extent(places[index][1], first, last)
        return next((chain for chain, extents in parts[number].chains.items() if extent in extents), None)

    added: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)  # for each sentence, chains and their leaves
    fresh = max((chain for part in parts for chain in part.chains), default=-1) + 1
    for key, zeros in dropped.items():
        for number in dict.fromkeys(places.get(index, (-1,))[0] for index, _ in zeros):
            own = [(index, [leaf]) for index, leaf in zeros if places.get(index, (-1,))[0] == number]
            mentions = [(index, words) for index, words in overt[key] if places.get(index, (-1,))[0] == number]
            chains = Counter(existing(number, *mention) for mention in mentions if number >= 0)
            chain = next((chain for chain, _ in chains.most_common() if chain is not None), None)
            if number < 0 or (chain is None and (len(mentions) > 1 or len(mentions) + len(own) < 2)):
                reason = "its sentence is not in CoNLL" if number < 0 else "no mention of its chain is in CoNLL"
                report.problems += [
                    f"{path}, line {sentences[index].line}: the zero at leaf {leaf} was left out: {reason}"
                    for index, (leaf,) in own
                ]
                continue
            if chain is None:
                chain, fresh, own = fresh, fresh + 1, own + mentions
            for index, leaves in own:
                added[index].append((chain, leaves))
    for index, new in added.items():
        (number, place), sentence = places[index], sentences[index]
        row_of = _insert(
            parts[number], place, sentence, sorted({w[0] for _, w in new if sentence.leaves[w[0]].is_null})
        )
        for chain, leaves in new:
            parts[number].chains.setdefault(chain, []).append(Extent(place, row_of[leaves[0]], row_of[leaves[-1]]))


def _files(path: Path, suffix: str) -> list[Path]:
    found = [file for file in (sorted(path.rglob("*")) if path.is_dir() else [path]) if suffix_of(file) == suffix]
    if not path.exists() or not found:
        raise InputError(f"{path} holds no {'*_conll' if suffix == '.conll' else suffix} file")
    return found


def _split(file: Path) -> str:
    """By the innermost folder, or the file's own name, that names one."""
    words = [word for part in reversed(file.resolve().parts) for word in part.lower().split(".")]
    return next(("development" if word == "dev" else word for word in words if word in (*TABLE_1, "dev")), "other")


def extend(conll: Path, onf: Path, out: Path, overwrite: bool = False, encoding: str = UTF8) -> Report:
    """Write each CoNLL file under `out` with its zeros. Nothing is written unless every file can be read."""
    targets = {
        file: out / file.relative_to(conll if conll.is_dir() else conll.parent) for file in _files(conll, ".conll")
    }
    for file, target in targets.items():
        if target.exists() and (target.samefile(file) or not overwrite):
            raise InputError(f"{target} exists: choose another folder or, if it is no input, pass --overwrite")
    by_name: dict[str, list[Path]] = defaultdict(list)
    for file in _files(onf, ".onf"):
        by_name[file.stem].append(file)
    report, counted = Report(), set[tuple[str, str]]()

    def merged(file: Path) -> Iterator[str]:
        documents: dict[str, list[Part]] = defaultdict(list)
        for part in read_parts(file, encoding):
            if any(is_zero(row) for rows in part.sentences for row in rows):
                raise InputError(f"{file}, line {part.line}: this document already has {MARKER} rows")
            documents[part.name].append(part)
        for name, parts in documents.items():
            namesakes = by_name[name.rpartition("/")[2]]
            found = [one for one in namesakes if one.with_suffix("").as_posix().endswith(f"/{name}")] or namesakes
            if len(found) == 1:
                _merge(parts, found[0], encoding, report)
            else:
                report.problems.append(f"{name}: {len(found) or 'no'} .onf files have this name, so it got no zeros")
            if (key := (_split(file), name)) not in counted:  # the gold and automatic files hold the same documents
                counted.add(key)
                sentences = [rows for part in parts for rows in part.sentences]
                zeros = sum(is_zero(row) for rows in sentences for row in rows)
                words = sum(map(len, sentences)) - zeros
                report.counts[key[0]].update(Documents=1, Sentences=len(sentences), Words=words, AZPs=zeros)
            for part in parts:
                yield from serialize(part)

    for target, content in [(target, "".join(merged(file))) for file, target in targets.items()]:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(content, encoding="utf-8", newline="")
    return report
