import json

import pytest
from markup import document

from modeling_zar import InputError
from modeling_zar.corpora.formats import read_corpus

SENTENCES = [{"id": "s1", "form": "내 동생이 빵을 샀다."}, {"id": "s2", "form": "그는 웃고 먹었다. 부럽다."}]
EXPECTED = document("[1 내 동생]이 [2 빵]을 샀다.\n[1 그]는 웃고 {s1,o2 먹었다}. {sA 부럽다}.", "ko")


def _span(sentence, begin, end, form="", **more):
    return {"form": form, "sentence_id": sentence, "begin": begin, "end": end, **more}


CHAINS = [{"mention": [_span("s1", 0, 4), _span("s2", 0, 1)]}]
RELEASE_2020 = {
    "id": "d1",
    "sentence": SENTENCES,
    "CR": CHAINS,
    "ZA": [
        {
            "predicate": _span("s2", 6, 9),
            "antecedent": [_span("s1", 2, 4, type="subject"), _span("s1", 6, 7, type="object")],
        },
        {"predicate": _span("s2", 11, 14), "antecedent": [_span("-1", -1, -1, "나", type="subject")]},
    ],
}


def _read(tmp_path, content):
    (tmp_path / "own.json").write_text(content, "utf-8", newline="")
    return list(read_corpus(tmp_path / "own.json"))


def _file(record):
    return json.dumps({"id": "corpus", "document": [record]}, indent=2, ensure_ascii=False)


def test_the_2020_release(tmp_path):
    assert _read(tmp_path, "\ufeff" + _file(RELEASE_2020).replace("\n", "\r\n")) == [EXPECTED]


@pytest.mark.parametrize("nowhere", ["-1", -1, None])
def test_the_2025_release(tmp_path, nowhere):
    eating = [
        {"restored": {"form": "그가", "type": "subject"}, "antecedent": _span("s2", 0, 1)},
        {"restored": {"form": "빵을", "type": "object"}, "antecedent": [_span("s1", 6, 7)]},
    ]
    envy = [{"restored": {"form": "내가", "type": "subject"}, "antecedent": _span(nowhere, nowhere, nowhere, None)}]
    items = [{"predicate": _span("s2", 6, 9), "ellipsis": eating}, {"predicate": _span("s2", 11, 14), "ellipsis": envy}]
    record = {"id": "d1", "sentence": [SENTENCES[0], SENTENCES[1] | {"ZA": items}], "CR": CHAINS}
    assert _read(tmp_path, _file(record)) == [EXPECTED]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"begin": 11', '"begin": "11"', "ZA[1].predicate.begin must be a whole number"),
        ('"type": "object"', '"type": "adverb"', "ZA[0].antecedent[1].type must be subject or object"),
        ('"form": "내 동생이 빵을 샀다."', '"form": null', "sentence[0].form must be a string"),
        ('"end": 14', '"end" 14', "broken JSON"),
    ],
)
def test_an_unknown_shape_is_refused_with_its_line(tmp_path, old, new, message):
    content = _file(RELEASE_2020).replace(old, new)
    line = content[: content.index(new)].count("\n") + 1
    with pytest.raises(InputError, match=rf"own.json, line {line}: ") as error:
        _read(tmp_path, content)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "must be an object"),
        ('{"text": "a"}\n{"text": "b"}', "name JSON lines .jsonl"),
        (_file({"utterance": []}), 'has no "sentence"'),
        (_file({"sentence": SENTENCES}), 'has no "ZA" or "CR"'),
        (_file(RELEASE_2020).replace('"end": 14', '"end": 99'), "outside its sentence"),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        _read(tmp_path, content)
