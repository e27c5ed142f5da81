"""Training and resolving on a CUDA GPU, against the CPU."""

import json
import runpy
import shutil

import pytest
import torch
from markup import check_result, check_same_answers, document
from safetensors.torch import load_file

import modeling_zar
from modeling_zar.corpora.jsonl import to_record
from modeling_zar.training.run import main

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

STORIES = [
    document("[1 소녀]는 학교에 갔다. 책을 {s1 읽었다}.", "ko"),
    document("어제 [1 민수]가 왔다. 밥을 {s1 먹었다}.", "ko"),
    document("كتبت [1 ليلى] رسالة. ثم {s1 نامت}.", "ar"),
    document("[1 Ana] abrió la puerta. Después {s1 salió}.", "es"),
]
RECORDS = [  # of one window, and of several
    {"text": " ".join([story.text] * times), "language": story.language} for story in STORIES for times in (1, 12)
]
LEARN = "--lora_rank 0 --learning_rate 2e-3 --head_learning_rate 4e-3 --max_steps 200 --save_strategy no"
VARIANTS = {
    "end_to_end": "",
    "joint": "--strategy joint",
    "pipeline": "--strategy pipeline",
    "antecedent": "--model_type zar-antecedent --head zbl --lstm_size 32",
}


@pytest.fixture
def train(root, encoders, tmp_path):
    data = tmp_path / "stories.jsonl"
    data.write_text("\n".join(json.dumps(to_record(story)) for story in STORIES))

    def call(options):
        files = ["--train", str(data), "--validation", str(data), "--output_dir", str(tmp_path / "out")]
        small = f"--encoder_layers 0 --lora_first_layer 0 --head_size 48 --left_context 16 --eval_strategy no {options}"
        main([str(root / "recipes/quick.yaml"), *files, "--encoder", str(encoders["xlm-roberta"]), *small.split()])
        return tmp_path / "out"

    return call


def _answers(folder, given, **options):
    records = [{"text": story.text, "language": story.language} for story in STORIES]
    for record, story in zip(records, STORIES, strict=True):
        record |= {"predicates": [list(zero.predicate) for zero in story.zeros]} if given else {}
    return modeling_zar.load(folder, **options)(records)


def test_the_default_is_a_bfloat16_encoder_on_the_gpu(tiny_folder):
    resolve = modeling_zar.load(tiny_folder)
    assert resolve.model.device.type == "cuda"
    assert (resolve.model.encoder.dtype, resolve.model.classifier.weight.dtype) == (torch.bfloat16, torch.float32)
    for result, record in zip(resolve(RECORDS), RECORDS, strict=True):
        check_result(result, record["text"])


def test_float32_gives_the_cpus_answers(tiny_folder):
    cpu, gpu = (modeling_zar.load(tiny_folder, device=device, dtype="float32")(RECORDS) for device in ("cpu", "cuda"))
    assert any(result["zeros"] for result in cpu)
    check_same_answers(gpu, cpu)


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_what_the_gpu_learns_holds_on_both_devices(train, variant, precision):
    folder, given = train(f"{LEARN} {VARIANTS[variant]} --{precision} true"), variant == "antecedent"
    expected = _answers(folder, given, device="cpu")
    check_same_answers(_answers(folder, given, device="cuda", dtype="float32"), expected)
    for results in (expected, _answers(folder, given, device="cuda", dtype="bfloat16")):
        found = [[zero["antecedent"]["text"] for zero in result["zeros"]] for result in results]
        assert found == [[story.entities[0][0].of(story.text)] for story in STORIES]


def test_a_distilled_adapter_is_validated_calibrated_and_resumed(train, trained, capsys):
    steps = "--max_steps 4 --save_strategy steps --save_steps 2 --eval_strategy steps --eval_steps 4"
    options = f"--teacher {trained} --encoder_layers 1 --bf16 true --calibrate true {steps}"
    folder = train(options)
    whole = load_file(folder / "adapter_model.safetensors")
    (folder / "config.json").unlink()
    shutil.rmtree(folder / "checkpoint-4")
    train(options)
    assert "Resuming from" in capsys.readouterr().out
    torch.testing.assert_close(load_file(folder / "adapter_model.safetensors"), whole, atol=1e-3, rtol=0)
    check_result(modeling_zar.load(folder, device="cpu")(RECORDS[1]), RECORDS[1]["text"])


def test_an_endpoint_takes_the_gpu(exported):
    handler = runpy.run_path(str(exported / "handler.py"))["EndpointHandler"](str(exported))
    assert handler.resolve.model.device.type == "cuda"
    check_same_answers(handler({"inputs": RECORDS}), modeling_zar.load(exported, device="cpu")(RECORDS))


def test_int8_is_refused_on_a_gpu(tiny_folder):
    with pytest.raises(modeling_zar.InputError, match="runs on a CPU"):
        modeling_zar.load(tiny_folder, device="cuda", dtype="int8")
