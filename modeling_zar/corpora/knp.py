"""Kyoto University's KNP format, read with rhoknp.

- ガ is the subject and ヲ the object. An argument is a zero when all of its fillers are omissions or exophora;
  the first filler is the referent, and the others are alternatives.
- Labels sit on base phrases, which are often only a compound's tail. A mention is extended left over its compound
  and loses its particles, copula and punctuation.
- A parenthetical was cut out of its sentence and follows as a sentence of its own: it goes back to the offset in
  its 括弧位置 header, which counts the parentheticals before it.
- An `.id` file lists documents, which are looked up in the `knp` folder beside its own folder.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import rhoknp
from rhoknp.cohesion import ArgumentType, EndophoraArgument, ExophoraArgument

from ..model.document import Document, Span, Zero
from ..model.errors import InputError, first_line
from .files import UTF8, at, numbered_lines

_CASES = {"ガ": "subject", "ヲ": "object"}
_OUTSIDE = {"著者": "speaker", "読者": "addressee"}
_ZERO_TYPES = (ArgumentType.OMISSION, ArgumentType.EXOPHORA)
_PARENTHETICAL = re.compile(r"括弧始:(\S+) 括弧終:(\S+) 括弧位置:(\d+)")
_MARKS = ("句点", "読点", "括弧始", "括弧終", "空白")

logging.getLogger("rhoknp").setLevel(logging.ERROR)  # it warns about relations that we do not read


def read_listed(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    folder = path.resolve().parent.parent / "knp"
    files = {file.stem: file for file in folder.rglob("*.knp")}
    for number, line in numbered_lines(path, encoding):
        if name := line.strip():
            if name not in files:
                raise InputError(f"{path}, line {number}: there is no {name}.knp under {folder}")
            yield from read(files[name], losses, encoding)


def read(path: Path, losses: Counter[str], encoding: str = UTF8) -> Iterator[Document]:
    sentences: list[tuple[str, int, list[str]]] = []  # document id, first line, lines
    closed = True
    for number, line in numbered_lines(path, encoding):
        if not line.strip():
            continue
        if closed:
            if not (header := re.match(r"# S-ID: ?(\S+?)(?:-\d+){0,2}(?:\s|$)", line)):
                raise InputError(f"{path}, line {number}: a KNP sentence must start with '# S-ID:'")
            sentences.append((header[1], number, []))
        closed = line.strip() == "EOS"
        sentences[-1][2].append("EOS" if closed else line.rstrip(" \t"))
    if not closed:
        raise InputError(f"{path}, line {sentences[-1][1]}: this sentence has no EOS")
    for name, group in groupby(sentences, key=lambda sentence: sentence[0]):
        own = list(group)
        with at(path, own[0][1]):
            try:
                parsed = rhoknp.Document.from_knp("".join(f"{line}\n" for _, _, lines in own for line in lines))
                document = _convert(parsed, name)
            except (ValueError, AssertionError, LookupError, AttributeError) as error:
                raise InputError(f"broken KNP in the document that starts here: {first_line(error)}") from error
        losses["documents' morphemes, dependencies, names and other cases"] += 1
        yield document


def _lay_out(parsed: rhoknp.Document) -> tuple[str, list[Span]]:
    """The text with its parentheticals in place, and the span of each morpheme."""
    lines: list[list[tuple[str, int | None]]] = []  # characters, each with its morpheme
    for sentence in parsed.sentences:
        letters: list[tuple[str, int | None]] = [(c, m.global_index) for m in sentence.morphemes for c in m.text]
        if (cut := _PARENTHETICAL.search(sentence.comment)) and lines:
            lines[-1][int(cut[3]) : int(cut[3])] = [(cut[1][0], None), *letters, (cut[2][0], None)]
        else:
            if lines and lines[-1] and lines[-1][-1][0] not in "。！？":
                lines[-1].append(("\n", None))
            lines.append(letters)
    flat = [letter for line in lines for letter in line]
    spans: dict[int, Span] = {}
    for offset, (_, morpheme) in enumerate(flat):
        if morpheme is not None:
            spans[morpheme] = Span(spans[morpheme].start if morpheme in spans else offset, offset + 1)
    return "".join(letter for letter, _ in flat), [spans[index] for index in range(len(spans))]


def _is_function_word(morpheme: rhoknp.Morpheme) -> bool:
    return morpheme.pos in ("助詞", "判定詞", "助動詞") or morpheme.subpos in _MARKS


def _continues_compound(morpheme: rhoknp.Morpheme) -> bool:
    nominal = morpheme.pos in ("名詞", "接頭辞", "未定義語") or morpheme.subpos.startswith("名詞性")
    return nominal or morpheme.subpos in ("記号", "空白") or morpheme.conjform == "語幹"


def _mention(phrase: rhoknp.BasePhrase, spans: list[Span]) -> Span:
    morphemes = phrase.phrase.morphemes
    own = [m for m in phrase.morphemes if m.subpos not in _MARKS] or phrase.morphemes
    indices = [m.global_index for m in morphemes]
    first, last = indices.index(own[0].global_index), indices.index(own[-1].global_index)
    head = indices.index(phrase.head.global_index)
    last = next((i - 1 for i in range(head + 1, last + 1) if _is_function_word(morphemes[i])), last)
    while (
        first
        and _continues_compound(morphemes[first - 1])
        and spans[indices[first - 1]].end == spans[indices[first]].start
    ):
        first -= 1
    while first < last and morphemes[first].text in ("・", "　"):
        first += 1
    while first < last and morphemes[last].text == "・":
        last -= 1
    return Span(spans[indices[first]].start, spans[indices[last]].end)


def _predicate(phrase: rhoknp.BasePhrase, spans: list[Span]) -> Span | None:
    if phrase.head.pos not in ("動詞", "形容詞") and not any(m.pos in ("動詞", "判定詞") for m in phrase.morphemes):
        return None
    own = [spans[m.global_index] for m in phrase.morphemes if m.subpos not in _MARKS]
    start, end = own[0]
    for span in own[1:]:  # stop at a closing quote or a parenthetical
        end = span.end if span.start == end else end
    return Span(start, end)


def _convert(parsed: rhoknp.Document, name: str) -> Document:
    text, spans = _lay_out(parsed)
    document = Document(text, name, "ja")
    phrases = parsed.base_phrases
    document.words = sorted(
        Span(spans[p.morphemes[0].global_index].start, spans[p.morphemes[-1].global_index].end) for p in phrases
    )
    entity_of: dict[int, int] = {}

    def entity(phrase: rhoknp.BasePhrase) -> int:
        if phrase.global_index not in entity_of:
            members = [p for p in (phrase, *phrase.get_coreferents()) if p.global_index not in entity_of]
            entity_of.update({member.global_index: len(document.entities) for member in members})
            document.entities.append(sorted({_mention(member, spans) for member in members}))
        return entity_of[phrase.global_index]

    def referent(argument: EndophoraArgument | ExophoraArgument) -> int | str:
        if isinstance(argument, ExophoraArgument):
            return _OUTSIDE.get(argument.exophora_referent.text, "unspecified")
        return entity(argument.base_phrase)

    for phrase in phrases:
        if phrase.get_coreferents():
            entity(phrase)
    for phrase in phrases:
        if (predicate := _predicate(phrase, spans)) is None:
            continue
        document.verbs.append(predicate)
        for case, role in _CASES.items():
            arguments = phrase.pas.get_arguments(case, relax=False)
            if arguments and all(argument.type in _ZERO_TYPES for argument in arguments):
                first, *rest = sorted(dict.fromkeys(map(referent, arguments)), key=lambda r: isinstance(r, str))
                index, outside = (None, first) if isinstance(first, str) else (first, None)
                document.zeros.append(Zero(predicate, role, index, outside, tuple(rest)))
    document.verbs.sort()
    document.zeros.sort(key=lambda zero: zero.predicate)
    return document
