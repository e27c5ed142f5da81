import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
import transformers
from datasets import Dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import check_result, check_same_answers

import modeling_zar
from modeling_zar.int8 import Int8Linear

FILES = sorted(Path(__file__).parents[2].glob("recipes/everyday/*-validation.jsonl"))
OWN = [[json.loads(line)["text"] for line in file.read_text("utf-8").splitlines()[:4]] for file in FILES]
TEXTS = [text for own in OWN for text in (own[0][:14], own[0], " ".join(own))]


@pytest.fixture(scope="module")
def serial(tiny):
    return {text: tiny(text) for text in TEXTS}


@settings(max_examples=10)
@given(st.lists(st.sampled_from(TEXTS), min_size=2, max_size=8), st.integers(1, 8))
def test_an_answer_does_not_depend_on_its_batch(tiny, serial, texts, size):
    check_same_answers(tiny(texts, batch_size=size), [serial[text] for text in texts])


def test_threads_get_the_serial_results(tiny, serial):
    tiny.tokenizer.backend_tokenizer.enable_truncation(8)  # as some are saved: the next call has to change it
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(tiny, TEXTS * 2)) == [serial[text] for text in TEXTS * 2]


def test_datasets_map(tiny, serial):
    def restore(batch):
        return {"restored": [result["restored"] for result in tiny(batch["text"])]}

    mapped = Dataset.from_dict({"text": TEXTS}).map(restore, batched=True, new_fingerprint="restored")
    assert list(mapped["restored"]) == [serial[text]["restored"] for text in TEXTS]


def test_a_progress_function_is_told_of_every_character(tiny):
    told = []
    tiny(TEXTS, progress=told.append)
    assert len(told) > len(TEXTS) and sum(told) == pytest.approx(sum(map(len, TEXTS)), rel=0.02)


@pytest.mark.parametrize("dtype", ["bfloat16", "int8"])
def test_a_smaller_number_format_is_close(tiny_folder, dtype):
    exact, small = (modeling_zar.load(tiny_folder, device="cpu", dtype=own) for own in ("float32", dtype))
    inputs = exact.tokenizer(TEXTS[1][:40], return_tensors="pt")
    with torch.no_grad():
        expected, found = exact.model(**inputs).logits, small.model(**inputs).logits
    assert found.dtype == torch.float32
    assert 0 < (found - expected).norm() < 0.05 * expected.norm()
    for result, text in zip(small(TEXTS[:3]), TEXTS, strict=False):
        check_result(result, text)


def test_an_int8_model_is_not_saved_without_its_weights(tiny_folder, tmp_path):
    with pytest.raises(modeling_zar.ModelError, match="cannot be saved"):
        modeling_zar.load(tiny_folder, device="cpu", dtype="int8").model.save_pretrained(tmp_path)


def test_the_stock_pipeline_keeps_the_heads_in_float32(tiny_folder):
    resolve = transformers.pipeline("zero-anaphora", model=str(tiny_folder), device="cpu", dtype="bfloat16")
    assert (resolve.model.encoder.dtype, resolve.model.classifier.weight.dtype) == (torch.bfloat16, torch.float32)
    assert resolve(TEXTS[1])["zeros"]


@torch.no_grad()
def test_int8_survives_a_large_channel_and_a_large_neighbour():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 16), torch.randn(50, 64)
    inputs[:, 3] += 200
    small = Int8Linear(layer, inputs[:25])
    inputs[-1] *= 1000
    assert (small(inputs)[:-1] - layer(inputs)[:-1]).abs().max() < 0.05
