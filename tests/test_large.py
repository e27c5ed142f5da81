"""The bundled large model. The tests that run it do not download its encoder, which is 2.2 GB."""

import pytest
from huggingface_hub import try_to_load_from_cache
from markup import check_result

import modeling_zar
from modeling_zar.loading import load_config, locate

ENCODER = "FacebookAI/xlm-roberta-large"


@pytest.fixture(scope="module")
def large():
    if not isinstance(try_to_load_from_cache(ENCODER, "model.safetensors"), str):
        pytest.skip("its encoder is not downloaded: run `zar resolve --model large` once")
    return modeling_zar.load("large")


def test_its_name_finds_a_calibrated_model():
    config = load_config(locate("large"))
    assert config.encoder_name == ENCODER
    assert sorted(config.thresholds) == sorted(config.calibration) == ["ar", "es", "ja", "ko"]


def test_it_restores_each_language(large):
    examples = {
        "소녀는 도서관에 갔다. 책을 빌렸다.": "소녀가 책을",
        "وصلت الطالبة إلى المكتبة. ثم استعارت كتابا.": "استعارت الطالبة",
        "少女は図書館へ行った。本を借りた。": "少女が本を",
        "La niña fue a la biblioteca. No pudo encontrar el libro.": "La niña no pudo",
    }
    for text, restored in examples.items():
        result = large(text)
        check_result(result, text)
        assert restored in result["restored"]
