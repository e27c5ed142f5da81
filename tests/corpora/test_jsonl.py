import json

import pytest
from markup import document

from modeling_zar import InputError
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.corpora.jsonl import from_record, to_record

# Format 1, as users have stored it: these two lines must open in every later release.
CORPUS_LINE = (
    '{"id": "d1", "language": "ko", "genre": "story", "text": "소녀는 갔다. 잤다.", "entities": [[[0, 2]]],'
    ' "zeros": [{"predicate": [8, 10], "role": "subject", "entity": 0, "outside": null}]}'
)
RESULT_LINE = (
    '{"id": "d1", "text": "소녀는 갔다. 잤다.", "language": "ko", "zeros": [{"predicate": {"start": 8, "end": 10,'
    ' "text": "잤다"}, "role": "subject", "position": 8, "antecedent": {"start": 0, "end": 2, "text": "소녀"},'
    ' "entity": 0, "outside": null, "score": 0.97}], "entities": [{"id": 0, "name": "소녀", "mentions": [{"start": 0,'
    ' "end": 2, "text": "소녀"}]}], "restored": "소녀는 갔다. 소녀가 잤다.", "meta": {"genre": "story"}}'
)


@pytest.mark.parametrize("line", [CORPUS_LINE, RESULT_LINE])
def test_stored_lines_open(line):
    assert to_record(from_record(json.loads(line))) == json.loads(CORPUS_LINE)


def test_alternatives_and_words_round_trip():
    original = document("[1 兄]と[2 弟]。{s1 来た}", "ja")
    original.zeros[0].alternatives, original.words = (1, "speaker"), original.entities[0]
    assert from_record(json.loads(json.dumps(to_record(original)))) == original


def test_a_file_saved_on_windows(tmp_path):
    (tmp_path / "f.jsonl").write_bytes(f"{CORPUS_LINE}\r\n\r\n{CORPUS_LINE}".encode("utf-8-sig"))
    assert list(read_corpus(tmp_path / "f.jsonl")) == [from_record(json.loads(CORPUS_LINE))] * 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "broken JSON"),
        ("[" * 100_000, "broken JSON"),
        ("[]", "JSON object"),
        (CORPUS_LINE.replace("[8, 10]", "[8, 99]"), "outside its text"),
        (CORPUS_LINE.replace('"entity": 0', '"entity": 3'), "entity 3"),
        (CORPUS_LINE.replace('"entity": 0', '"entity": null'), "needs an"),
        (CORPUS_LINE.replace("subject", "topic"), "role"),
    ],
    ids=range(7),
)
def test_errors_name_the_line(tmp_path, line, message):
    (tmp_path / "f.jsonl").write_text(f"{CORPUS_LINE}\n\n{line}\n", "utf-8")
    with pytest.raises(InputError, match=f"f.jsonl, line 3: .*{message}"):
        list(read_corpus(tmp_path / "f.jsonl"))
