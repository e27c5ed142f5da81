from markup import document

from modeling_zar.corpora.formats import read_corpus
from modeling_zar.training.joining import joined, joined_texts


def test_each_document_keeps_its_entities():
    one, other = "[1 Ana] vino. {s1 Cenó}.", "[{0} Luis] vino. {{sA Creo}} que {{s{0} cenó}}."
    whole = joined([document(one, "es"), document(other.format(1), "es")])
    expected = document(f"{one}\n\n{other.format(2)}", "es")
    assert (whole.text, whole.entities, whole.zeros) == (expected.text, expected.entities, expected.zeros)


def test_namesakes_narrators_and_other_languages_stay_apart():
    def texts(*marked):
        return len(list(joined_texts([(5, document(text, code)) for code, text in marked], 100, seed=0)))

    assert texts(("ko", "[1 민수]가 왔다. [1 그]는 웃었다."), ("ko", "[1 철수]가 갔다. [1 그]는 울었다.")) == 1
    assert texts(("ko", "[1 민수]가 왔다. {s1 웃었다}."), ("ko", "[1 민수]가 갔다. {s1 울었다}.")) == 2
    assert texts(("ko", "[1 나]는 왔다. {s1 웃었다}."), ("ko", "[1 나]는 갔다. {s1 울었다}.")) == 2
    assert texts(("ko", "[1 민수]가 왔다. {s1 웃었다}."), ("es", "[1 Ana] vino. {s1 Cenó}.")) == 2


def test_every_document_is_in_one_text(root):
    documents = list(read_corpus(root / "recipes/everyday/ja-train.jsonl"))
    texts = list(joined_texts([(len(one.text), one) for one in documents], 200, seed=0))
    assert sorted(part for text in texts for part in text.text.split("\n\n")) == sorted(one.text for one in documents)
    assert sum(len(text.text) > 200 for text in texts) > 0.8 * len(texts)
