import json
import unicodedata

import pytest
import transformers
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from markup import check_result

import modeling_zar
from modeling_zar import InputError, LanguageWarning, ModelError

KOREAN = "소녀는 도서관에 갔다. 책을 빌렸다."
SPANISH = "La niña fue a la biblioteca. Pidió un libro."


def test_shape_of_a_result(tiny):
    result = tiny(KOREAN)
    assert isinstance(tiny, transformers.Pipeline)
    assert list(result) == ["id", "text", "language", "zeros", "entities", "restored"]
    assert list(result["zeros"][0]) == ["predicate", "role", "position", "antecedent", "entity", "outside", "score"]
    assert json.loads(json.dumps(result)) == result


def test_kinds_of_input(tiny):
    texts = [KOREAN, SPANISH]
    listed = tiny(texts)
    assert [result["language"] for result in listed] == ["ko", "es"]
    assert tiny(Dataset.from_dict({"text": texts})["text"]) == tiny(Dataset.from_dict({"text": texts})) == listed
    lazy = tiny(text for text in texts)
    assert [next(lazy), *lazy] == listed
    assert tiny([]) == []


def test_other_fields_come_back_under_meta(tiny):
    result = tiny({"text": KOREAN, "id": 7, "language": "ko-KR", "page": 3})
    assert (result["id"], result["language"], result["meta"]) == (7, "ko", {"page": 3})


def test_given_predicates_replace_detection(tiny):
    zeros = tiny({"text": KOREAN, "predicates": [[15, 20], [9, 11]]})["zeros"]
    assert [(zero["predicate"]["text"], zero["role"]) for zero in zeros] == [
        ("갔다", "subject"),
        (" 빌렸다.", "subject"),
    ]
    assert tiny({"text": KOREAN, "predicates": []})["zeros"] == []


def test_no_document_is_cut_short(tiny):
    text = " ".join([KOREAN] * 100)
    result = tiny({"text": text, "predicates": [[len(text) - 4, len(text) - 1]]})
    check_result(result, text)
    assert result["zeros"][0]["predicate"]["text"] == "빌렸다"


def test_another_unicode_form_gives_the_same_answer(tiny):
    def answers(result):
        return [
            (unicodedata.normalize("NFC", z["predicate"]["text"]), z["entity"], z["score"]) for z in result["zeros"]
        ]

    assert answers(tiny("\ufeff" + unicodedata.normalize("NFD", KOREAN))) == answers(tiny(KOREAN))


@given(
    st.lists(
        st.one_of(
            st.text(st.characters(exclude_categories=()), max_size=5),
            st.sampled_from([*KOREAN, *'y "no" 「は」(لم) ,\n', "</s>"]),
        )
    ).map("".join),
    st.sampled_from(["ko", "ar", "ja", "es"]),
)
def test_offsets_slice_any_text(tiny, text, language):
    result = tiny(text, language=language, threshold=0, every_zero=True)
    check_result(result, text)
    assert json.loads(json.dumps(result, allow_nan=False)) == result


@pytest.mark.parametrize("times", [1, 3, 40])
def test_repeating_a_text_does_not_change_its_language(tiny, times):
    assert tiny("Ana abrió la puerta. Después salió. " * times)["language"] == "es"


@pytest.mark.parametrize("text", ["", " \n", "😀 123", "The dog ran home. It was tired.", "他去了图书馆，借了一本书。"])
def test_other_languages_get_a_warning(tiny, text):
    with pytest.warns(LanguageWarning):
        result = tiny(text)
    assert result == {"id": None, "text": text, "language": None, "zeros": [], "entities": [], "restored": text}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"id": 1}, 'no "text"'),
        ({"text": 5}, "must be a string"),
        (None, "expected a text"),
        (b"abc", "expected a text"),
        ({"text": "abc", "predicates": [[1, 9]]}, "outside its text"),
        ({"text": "abc", "predicates": [[2, 2]]}, "empty"),
        ({"text": "abc", "predicates": [1, 2]}, r"\[start, end\]"),
        ({"text": "a c", "predicates": [[1, 2]]}, "white space"),
        ({"text": "a" * 2_000_001}, "limit is 2,000,000"),
    ],
)
def test_bad_input(tiny, record, message):
    with pytest.raises(InputError, match=message):
        tiny(record)


def test_results_before_a_bad_record_are_not_lost(tiny):
    results = tiny(iter([KOREAN, {}]))
    assert next(results)["text"] == KOREAN
    with pytest.raises(InputError):
        next(results)


def test_bad_options(tiny):
    for options in ({"threshold": 2}, {"treshold": 0.5}, {"language": 1}):
        with pytest.raises(InputError):
            tiny(KOREAN, **options)


def test_options_given_to_load_are_defaults(tiny_folder):
    assert modeling_zar.load(tiny_folder, language="es")("The dog ran home.")["language"] == "es"


def test_the_task_is_registered(tiny_folder):
    stock = transformers.pipeline("zero-anaphora", model=str(tiny_folder), device="cpu")
    assert stock(KOREAN) == modeling_zar.load(tiny_folder, device="cpu")(KOREAN)


def test_what_is_no_model(tmp_path, encoders, tiny_folder):
    for folder, message in ((tmp_path, "no config.json"), (encoders["bert"], "not a zero anaphora model")):
        with pytest.raises(ModelError, match=message):
            modeling_zar.load(folder)
    (tmp_path / "config.json").write_text("{")
    with pytest.raises(ModelError):
        modeling_zar.load(tmp_path)
    with pytest.raises(InputError, match="device"):
        modeling_zar.load(tiny_folder, device="abacus")
