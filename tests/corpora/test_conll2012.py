import io
from collections import Counter

import pytest
from markup import document

from modeling_zar import InputError
from modeling_zar.cli import main
from modeling_zar.corpora import conll2012
from modeling_zar.corpora.formats import read_corpus

ARABIC = """\
#begin document (nw/own/00/own_0001); part 000
nw/own/00/own_0001  0  0  وَصَلَ#waSal#wSl#waSal+a   PV+PVSUFF_SUBJ:3MS  (TOP(S(VP*  -  -  -  -  *  -
nw/own/00/own_0001  0  1  {لوَلَدُ`#walad#Alwld#Alwalad+u  DET+NOUN  (NP*))  -  -  -  -  *  (4)
nw/own/00/own_0001  0  2  .#DEFAULT#.#.  PUNC  *))  -  -  -  -  *  -

nw/own/00/own_0001  0  0  وَ-#wa#w#wa-  CONJ  (TOP(S*  -  -  -  -  *  -
nw/own/00/own_0001  0  1  فَتَحَ#fataH#ftH#fataH+a  PV+PVSUFF_SUBJ:3MS  (VP*  -  -  -  -  *  -
nw/own/00/own_0001  0  2  *pro*  -NONE-  (NP*)  -  -  -  -  *  (4)
nw/own/00/own_0001  0  3  بابَ-#bAb#bAb#bAb+a-  NOUN  (NP*  -  -  -  -  *  (7
nw/own/00/own_0001  0  4  -هُ#clitics#h#-hu  POSS_PRON_3MS  *))))  -  -  -  -  *  (4)|7)

#end document
"""


def _read(tmp_path, content, name="own.v4_gold_conll"):
    (tmp_path / name).write_text(content, "utf-8", newline="")
    return list(read_corpus(tmp_path / name))


def _written(documents):
    file = io.StringIO()
    conll2012.write(documents, file, Counter())
    return file.getvalue()


def _labels(found):
    zeros = [(zero.predicate.of(found.text), zero.role, zero.entity) for zero in found.zeros]
    return [[mention.of(found.text) for mention in entity] for entity in found.entities], zeros


def test_arabic_cells_become_natural_text(tmp_path):
    (found,) = _read(tmp_path, ARABIC)
    assert (found.id, found.language, found.text) == ("nw/own/00/own_0001", "ar", "وَصَلَ الوَلَدُ.\nوَفَتَحَ بابَهُ")
    assert _labels(found) == ([["الوَلَدُ", "هُ"]], [("فَتَحَ", "subject", 0)])
    assert [verb.of(found.text) for verb in found.verbs] == ["وَصَلَ", "فَتَحَ"]


def test_cells_and_tags_are_written_back_with_or_without_zeros(tmp_path):
    documents = _read(tmp_path, ARABIC)
    assert [row.split()[2:5] for row in _written(documents).splitlines()] == [
        r.split()[2:5] for r in ARABIC.splitlines()
    ]
    assert _read(tmp_path, _written(documents), "again.conll") == documents
    assert main(["convert", str(tmp_path / "again.conll"), str(tmp_path / "plain.v4_conll"), "--no-zeros"]) == 0
    assert "*pro*" not in (tmp_path / "plain.v4_conll").read_text("utf-8")
    assert _labels(next(read_corpus(tmp_path / "plain.v4_conll"))) == ([["الوَلَدُ", "هُ"]], [])


@pytest.mark.parametrize(
    "marked",
    [
        "وصل [1 الولد] إلى [2 بيت[1 ه]]. {s1 ودخل[2 ه]}. {sX يقال} ذلك.",
        "[1 [2 Ana] y [1 los suyos]] vienen. [2 Ella] {s1,o2 trajeron}, #1 *pro*.",
    ],
)
def test_our_documents_keep_their_labels(tmp_path, marked):
    gold = document(marked)
    assert _labels(_read(tmp_path, _written([gold]))[0]) == _labels(gold)


def test_a_chinese_zero_belongs_to_the_verb_after_it(tmp_path):
    rows = ["c 0 0 他 PN * (1)", "c 0 1 说 VV * -", "c 0 2 *pro* -NONE- * (1)", "c 0 3 不 AD * -", "c 0 4 来 VV * -"]
    documents = _read(tmp_path, "\n".join(["#begin document (c); part 002", *rows, "#end document"]))
    assert _labels(documents[0]) == ([["他"]], [("来", "subject", 0)])
    assert _read(tmp_path, _written(documents)) == documents


def test_files_as_people_save_them(tmp_path):
    untidy = "\ufeff\n" + ARABIC.replace("\n", " \r\n\r\n").rstrip()
    assert _read(tmp_path, untidy, "OWN.V4_GOLD_CONLL") == _read(tmp_path, ARABIC)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(4)|7)", "(4)", "line 9: the mention of chain 7 does not close"),
        ("(7\n", "-\n", "line 10: a mention of chain 7 closes"),
        ("(7\n", "seven\n", "line 9: the last column"),
        ("#end document", "", "line 1: this document has no"),
        ("#begin", "begin", "line 1: expected '#begin"),
    ],
)
def test_errors_name_the_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        _read(tmp_path, ARABIC.replace(old, new))


def test_a_key_of_the_reference_scorer(shared):
    (found,) = conll2012.read(shared / "formats/conll-scorer-cases/TC-A.key", Counter())
    assert [len(entity) for entity in found.entities] == [2, 3]
