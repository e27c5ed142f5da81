import pytest
from markup import document

from modeling_zar import InputError
from modeling_zar.corpora.formats import read_corpus

SAMPLE = """\
# S-ID:doc1-00-01 括弧削除
* 1D
+ 1D
山田 やまだ 山田 名詞 6 人名 5 * 0 * 0 NIL
+ 2D
花子 はなこ 花子 名詞 6 人名 5 * 0 * 0 NIL
は は は 助詞 9 副助詞 2 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="花子" sid="doc1-00-01" id="1"/>
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
# S-ID:doc1-00-02 括弧始:（ 括弧終:） 括弧位置:4
* -1D
+ -1D <rel type="=" target="花子" sid="doc1-00-01" id="1"/>
はな はな はな 名詞 6 人名 5 * 0 * 0 NIL
EOS
# S-ID:doc1-01
* -1D
+ -1D <rel type="ガ" target="花子" sid="doc1-00-01" id="1"/><rel type="ガ" mode="OR" target="著者"/>\
<rel type="ヲ" target="不特定:物"/>
食べた たべた 食べる 動詞 2 * 0 母音動詞 1 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
"""


def read(tmp_path, text):
    (tmp_path / "f.knp").write_text(text, "utf-8", newline="")
    return list(read_corpus(tmp_path / "f.knp"))


def test_reading(tmp_path):
    (found,) = read(tmp_path, SAMPLE)
    expected = document("[1 山田花子]（[1 はな]）は来た。{s1,oX 食べた}。")
    expected.zeros[0].alternatives = ("speaker",)
    assert (found.id, found.text, found.entities, found.zeros) == (
        "doc1",
        expected.text,
        expected.entities,
        expected.zeros,
    )


def test_several_documents_saved_on_windows(tmp_path):
    text = "\ufeff" + (SAMPLE + "\n" + SAMPLE.replace("doc1", "doc2")).replace("\n", " \r\n")
    assert [found.id for found in read(tmp_path, text)] == ["doc1", "doc2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "line 1: .*S-ID"),
        (SAMPLE[:-4], "line 18: .*EOS"),
        (SAMPLE.replace("* 1D", "* 1D\nx"), "line 1: broken"),
    ],
)
def test_errors_name_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_the_wikipedia_corpus(shared):
    documents = list(read_corpus(shared / "corpora/ja-wac/id/dev.id"))
    assert len(documents) == 100
    assert sum(zero.role == "subject" for found in documents for zero in found.zeros) == 234
