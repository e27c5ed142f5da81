import io
import unicodedata
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document

from modeling_zar import InputError
from modeling_zar.corpora import tagged
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.model.document import Document

TAGGED = """\
#doc d1
키가 큰 </a1:</a2:학생이/>/> 왔다. 교실에 </p1:가지/> 않았다.
</a2:그는/> 웃었다. 집에 </p2:갔다/>. 조용히 </p3:해야/> 한다.

"""


def _read(folder, content):
    (folder / "own.kim").write_text(content, "utf-8", newline="")
    return list(read_corpus(folder / "own.kim"))


def _written(documents, losses=None):
    file = io.StringIO()
    tagged.write(documents, file, Counter() if losses is None else losses)
    return file.getvalue()


def test_reads_and_writes_head_words(tmp_path):
    marked = (
        "키가 큰 [1 학생]이 왔다. 교실에 {s1 가지} 않았다.\n[1 그]는 웃었다. 집에 {s1 갔다}. 조용히 {sX 해야} 한다."
    )
    assert _read(tmp_path, TAGGED) == [document(marked, "ko")]
    assert _written([document(marked, "ko")]) == TAGGED


def test_files_as_people_save_them(tmp_path):
    (clean,) = _read(tmp_path, TAGGED)
    assert _read(tmp_path, "\ufeff" + (TAGGED * 2).replace("\n", " \r\n\r\n").rstrip()) == [clean, clean]
    assert _read(tmp_path, TAGGED.removeprefix("#doc d1\n")) == [replace(clean, id="own")]
    (apart,) = _read(tmp_path, unicodedata.normalize("NFD", TAGGED))
    assert [unicodedata.normalize("NFC", span.of(apart.text)) for span in apart.entities[0]] == ["학생", "그"]


def test_says_what_it_cannot_hold():
    losses = Counter()
    _written([document("[1 그 소녀]는 [2 책]을 샀다. {s1,o2 읽었다}. {sA 좋다}.", "ko")], losses)
    assert len(+losses) == 4


@given(st.lists(st.sampled_from(["</p1:", "/>", "\\", "<", "/", ">", "#doc", "가", "가 ", "\n"]), max_size=12))
def test_text_that_looks_like_tags_stays_text(tmp_path_factory, pieces):
    text = "\n".join(line.strip() for line in "".join(pieces).splitlines() if line.strip())
    (found,) = _read(tmp_path_factory.getbasetemp(), _written([Document(text, "d")]))
    assert (found.text, found.zeros) == (text, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</p2:갔다/>", "</p2:갔다", "line 3: the tag </p2: has no />"),
        ("</p3:", "</p1:", "line 3: there is already a predicate </p1:"),
        ("</a2:그는", "</a9:그는", "line 3: there is no predicate </p9:"),
        ("</p1:가지/>", "</p1:/>", "line 2: the tag </p1: holds no word"),
    ],
)
def test_errors_name_the_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        _read(tmp_path, TAGGED.replace(old, new))
