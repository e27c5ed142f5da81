"""What holds for every format."""

import io
from collections import Counter
from dataclasses import replace

import pytest
from corpora import test_conll2012, test_corefud, test_extending, test_jsonl, test_knp, test_nikl, test_tagged
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_zar import InputError
from modeling_zar.corpora.formats import read_corpus, writer_for
from modeling_zar.corpora.onf import read_sentences
from modeling_zar.model.document import OUTSIDE, ROLES, Document, Span, Zero

SAMPLES = {
    ".jsonl": f"{test_jsonl.CORPUS_LINE}\n\n{test_jsonl.RESULT_LINE}\n",
    ".conllu": test_corefud.SAMPLE,
    ".knp": test_knp.SAMPLE,
    ".conll": test_conll2012.ARABIC,
    ".kim": test_tagged.TAGGED,
    ".json": test_nikl._file(test_nikl.RELEASE_2020),
    ".onf": test_extending._onf(),
}


def read(folder, suffix, content, encoding="utf-8"):
    path = folder / f"own{suffix}"
    path.write_bytes(content)
    if suffix.lower() == ".onf":
        return [replace(sentence, line=0) for sentence in read_sentences(path, encoding)]
    return list(read_corpus(path, encoding=encoding))


@pytest.mark.parametrize("suffix", SAMPLES)
def test_files_as_people_save_them(tmp_path, suffix):
    text = SAMPLES[suffix]
    clean = read(tmp_path, suffix, text.encode())
    assert clean
    for saved in ("\ufeff" + text, text.replace("\n", "\r\n"), text.rstrip(), "\n\n" + text.replace("\n\n", "\n\n\n")):
        assert read(tmp_path, suffix.upper(), saved.encode()) == clean
    for encoding in ("utf-16", "utf-16-be"):
        assert read(tmp_path, suffix, text.encode(encoding), encoding) == clean
        with pytest.raises(InputError, match=rf"own\{suffix}, line 1: not UTF-8 text: .* --encoding"):
            read(tmp_path, suffix, text.encode(encoding))


PIECES = [
    b"",
    b"\n",
    b"\n\n",
    b"\t",
    b" ",
    b"\xff",
    b"-1",
    b"9" * 5000,
    b"null",
    "٢²".encode(),
    *map(str.encode, '0()[]{}"#_|=-.:'),
]


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 6), st.sampled_from(PIECES)), min_size=1, max_size=3))
def test_a_mutated_file_gives_documents_or_our_own_error(tmp_path_factory, suffix, edits):
    content = SAMPLES[suffix].encode()
    for place, length, piece in edits:
        start = place % len(content)
        content = content[:start] + piece + content[start + length :]
    try:
        found = read(tmp_path_factory.getbasetemp(), suffix, content)
    except InputError as error:
        assert f"own{suffix}" in str(error) and "\n" not in str(error)
        return
    for document in found if suffix != ".onf" else []:
        spans = [*(span for entity in document.entities for span in entity), *(z.predicate for z in document.zeros)]
        assert all(0 <= start < end <= len(document.text) for start, end in spans)


@st.composite
def documents(draw, suffix):
    """Documents within what docs/formats.md says that a format holds."""
    letters = st.characters(categories=["Lo"], min_codepoint=0xAC00, max_codepoint=0xAC40)
    if suffix in (".jsonl", ".conllu"):
        letters = st.characters(categories=["L", "Nd"])
    word = st.text(letters, min_size=1, max_size=3)
    lines = draw(st.lists(st.lists(word, min_size=1, max_size=5), min_size=1, max_size=3))
    if suffix == ".kim":  # a word that ends in no particle is its own mention
        lines = [[f"{word}밥" for word in line] for line in lines]
    rows, offset = [], 0
    for line in lines:
        rows.append([Span(offset, (offset := offset + len(word) + 1) - 1) for word in line])
    document = Document("\n".join(map(" ".join, lines)), "d1", "ko")
    words, chains = [span for row in rows for span in row], {}
    for row in rows:
        for index, first in enumerate(row):
            last = draw(st.sampled_from(row[index : index + (1 if suffix == ".kim" else 3)]))
            span, chain = Span(first.start, last.end), draw(st.integers(0, 3))
            if chain and not any(span.overlaps(other) for other in chains.get(chain, [])):
                chains.setdefault(chain, []).append(span)
    document.entities = sorted(chains.values())
    outside = OUTSIDE if suffix in (".jsonl", ".conllu") else OUTSIDE[-1:]
    for predicate in sorted(draw(st.sets(st.sampled_from(words)))):
        entities = [i for i, own in enumerate(document.entities) if suffix != ".kim" or own[-1] < predicate]
        referent, role = draw(st.sampled_from([*entities, *outside])), draw(st.sampled_from(ROLES))
        zero = Zero(predicate, "subject" if suffix == ".kim" else role)
        document.zeros.append(replace(zero, **{"outside" if isinstance(referent, str) else "entity": referent}))
    counts = Counter(zero.entity for zero in document.zeros)
    kept = [i for i, own in enumerate(document.entities) if counts[i] or (len(own) > 1 and suffix != ".kim")]
    document.entities = [document.entities[index] for index in kept]
    for zero in document.zeros:
        zero.entity = None if zero.entity is None else kept.index(zero.entity)
    return document


def content_of(document):
    entities = document.entities
    zeros = [(z.predicate, z.role, z.outside or entities[z.entity]) for z in document.zeros]
    return document.id, document.text, sorted(entities), zeros


@pytest.mark.parametrize("suffix", [".jsonl", ".conllu", ".conll", ".kim"])
@given(st.data())
def test_a_writer_and_its_reader_round_trip(tmp_path_factory, suffix, data):
    document, file = data.draw(documents(suffix)), io.StringIO()
    writer_for(suffix)([document], file, Counter())
    (found,) = read(tmp_path_factory.getbasetemp(), suffix, file.getvalue().encode())
    assert content_of(found) == content_of(document)
