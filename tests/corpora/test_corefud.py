import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document

from modeling_zar import InputError
from modeling_zar.corpora import corefud, corefud_writer
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.corpora.treebank import parse_treebanks, read_treebanks
from modeling_zar.model.document import Document, Span, Zero
from modeling_zar.scoring.counts import scores, total
from modeling_zar.scoring.treebanks import treebank_counts

SAMPLE = """\
# newdoc id = one
# global.Entity = eid-etype-head-other
# sent_id = 1
1 Ana _ PROPN _ _ 2 nsubj _ Entity=(e1-person-1)
2 habla _ VERB _ _ 0 root _ _
3-4 del _ _ _ _ _ _ _ _
3 de _ ADP _ _ 5 case _ _
4 el _ DET _ _ 5 det _ Entity=(e2[1/2]--2
5 perro _ NOUN _ _ 2 obl _ Entity=e2[1/2])
6 hoy _ ADV _ _ 2 advmod _ _
7 perdido _ ADJ _ _ 5 amod _ Entity=(e2[2/2]--2)|SpaceAfter=No
8 . _ PUNCT _ _ 2 punct _ _

# sent_id = 2
0.1 _ _ PRON _ _ _ _ 2:nsubj:xsubj|1:nsubj Entity=(e1-person-1)
1 Quiere _ VERB _ _ 0 root _ _
1.1 _ _ PRON _ _ _ _ 2:obj Entity=(e2--1)
2 buscar _ VERB _ _ 1 xcomp _ _
2.1 _ _ PRON _ Person=1 _ _ 3:nsubj _
2.2 _ _ PRON _ _ _ _ 3:obl _
3 creo _ VERB _ _ 1 parataxis _ _
"""
SAMPLE = "".join(line if line.startswith("#") else line.replace(" ", "\t") for line in SAMPLE.splitlines(True))


def read(text, losses=None):
    treebanks = parse_treebanks(enumerate(text.split("\n"), 1), "f.conllu")
    return [corefud.to_document(treebank, Counter() if losses is None else losses) for treebank in treebanks]


def written(documents, losses=None):
    file = io.StringIO()
    corefud_writer.write(documents, file, Counter() if losses is None else losses)
    return file.getvalue()


def test_reading():
    losses = Counter()
    (found,) = read(SAMPLE, losses)
    expected = document("[1 Ana] habla d[2 el perro] hoy perdido.\n{s1 Quiere} {o2 buscar} {sA creo}")
    assert (found.id, found.text, found.entities, found.zeros) == (
        "one",
        expected.text,
        expected.entities,
        expected.zeros,
    )
    assert losses["discontinuous mentions' other parts"] == losses["zeros' further parents"] == 1
    assert losses["empty nodes that are no word's subject or object"] == 1


def test_a_file_saved_on_windows(tmp_path):
    (tmp_path / "A.CONLLU").write_bytes(("\n" + SAMPLE.strip()).replace("\n", "\r\n").encode("utf-8-sig"))
    assert list(read_corpus(tmp_path / "A.CONLLU")) == read(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\thabla\t_", "2 habla", "line 5: .* 10 columns"),
        ("6\thoy", "9\thoy", "line 10: .* ID"),
        ("6\thoy", "x\thoy", "line 1: broken"),
        ("2\tadvmod", "99\tadvmod", "line 10: .* HEAD"),
        ("Entity=(e2--1)", "Entity=(e2--1", "line 14: .* never closes"),
        ("Entity=(e2--1)", "Entity=e7)", "line 14: .* never opened"),
    ],
)
def test_errors_name_the_line(old, new, message):
    with pytest.raises(InputError, match=f"f.conllu, {message}"):
        read(SAMPLE.replace(old, new))


def test_the_samples_round_trip(root):
    for path in sorted(root.glob("recipes/everyday/*-validation.jsonl")):
        documents, losses = list(read_corpus(path)), Counter()
        for found, original in zip(read(written(documents, losses)), documents, strict=True):
            assert (found.id, found.text, found.language) == (original.id, original.text, original.language)
            assert (found.meta, sorted(found.entities)) == (original.meta, sorted(original.entities))
            assert [zero.predicate.start for zero in found.zeros] == [zero.predicate.start for zero in original.zeros]


@given(st.text(min_size=1).filter(str.strip))
def test_any_text_round_trips(text):
    start = len(text) - len(text.lstrip())
    original = Document(text, "d1", zeros=[Zero(Span(start, start + 1), outside="speaker")])
    assert read(written([original])) == [original]


def test_what_the_official_scorer_needs():
    lines = written([document("[1 소녀]는 갔다. {s1 잤다}."), document("{sX 간다}")]).splitlines()
    assert [line for line in lines if line.startswith("# newdoc")] == ["# newdoc id = d1", "# newdoc id = d1-2"]
    assert [line.split("\t")[8] for line in lines if line.startswith("0.1")] == ["1:nsubj"] * 2


def test_a_head_comes_from_the_gold_tree():
    (treebank,) = parse_treebanks(enumerate(SAMPLE.split("\n"), 1))
    predicted = document("Ana habla [1 del perro] hoy perdido.\nQuiere buscar {s1 creo}")
    (chain,) = corefud.read_chains(corefud_writer.annotate(treebank, predicted, 1, Counter())).values()
    assert [mention.head for mention in chain] == [(0, 5, 0), (1, 2, 1)]


def test_czech(shared):
    losses = Counter()
    documents = list(read_corpus(shared / "formats/corefud-czech/cs_pdtc-ud-train-ft.conllu", losses))
    assert len(documents) == 48
    assert {zero.role for found in documents for zero in found.zeros} == {"subject", "object"}
    assert losses["discontinuous mentions' other parts"] and losses["zeros' further parents"]
    assert [found.text for found in read(written(documents))] == [found.text for found in documents]


def test_gold_documents_written_onto_their_own_tokens_score_near_100(shared):
    counts = []
    for treebank in read_treebanks(shared / "corpora/es-ancora/es_ancora-corefud-dev.conllu"):
        gold = corefud.to_document(treebank, Counter())
        assert gold.text.split("\n") == [sentence.metadata["text"] for sentence in treebank.sentences]
        counts.append(treebank_counts(treebank, corefud_writer.annotate(treebank, gold, 1, Counter())))
    assert scores(total(counts))["conll"]["f1"] > 99
