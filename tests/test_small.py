"""End to end, with the bundled small model."""

import json
import shutil

import pytest
from markup import check_result

import modeling_zar
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.training.validation import validate

SPANISH = "La maestra abrió la ventana. Después borró la pizarra."
MISSED = pytest.mark.xfail(reason="the small model finds no zero here", strict=True)


@pytest.fixture(scope="module")
def small():
    return modeling_zar.load("small")


@pytest.mark.parametrize(
    ("text", "predicate", "name"),
    [
        ("소녀는 도서관에 갔다. 책을 빌렸다.", "빌렸다", "소녀"),
        ("وصلت الطالبة إلى المكتبة. ثم استعارت كتابا.", "استعارت", "الطالبة"),
        pytest.param("少女は図書館へ行った。本を借りた。", "借りた", "少女", marks=MISSED),
        (SPANISH, "borró", "La maestra"),
    ],
)
def test_a_short_example(small, text, predicate, name):
    result = small(text)
    check_result(result, text)
    assert [(zero["predicate"]["text"], zero["antecedent"]["text"]) for zero in result["zeros"]] == [(predicate, name)]


@pytest.mark.parametrize("language", ["ko", "ar", "ja", "es"])
def test_it_resolves_each_language(small, root, language):
    documents = list(read_corpus(root / f"recipes/everyday/{language}-validation.jsonl"))
    assert validate(small.model, small.tokenizer, {"own": documents})["own_resolution"] > 40
    assert language in small.model.config.thresholds


def test_the_command_line_runs_and_exports_it(small, zar, tmp_path):
    assert json.loads(zar("resolve", "--model", "small", "--text", SPANISH, "--format", "jsonl")[1]) == small(SPANISH)
    assert zar("export", "out", "--model", "small", "--adapter")[0] == 0
    card = (tmp_path / "out/README.md").read_text("utf-8")
    assert "on 3 layers" in card and "recipes/base.yaml" in card and "recipes/small-2.yaml" in card
    assert "recipes/small-4.yaml" in card


def test_it_runs_in_int8():
    (zero,) = modeling_zar.load("small", device="cpu", dtype="int8")(SPANISH)["zeros"]
    assert zero["antecedent"]["text"] == "La maestra"


def test_only_a_model_folder_hides_it(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small").mkdir()
    assert modeling_zar.load("small").model.config.text_config.hidden_size == 768
    shutil.copytree(trained, tmp_path / "small", dirs_exist_ok=True)
    assert modeling_zar.load("small").model.config.text_config.hidden_size == 48
