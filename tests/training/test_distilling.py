import json

import pytest
import torch
from markup import check_same_answers

import modeling_zar
from modeling_zar.console import run
from modeling_zar.hub.exporting import export
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.windows import EncodedText
from modeling_zar.training.run import main

TEXT = "Ana abrió la puerta de la casa. Después salió al campo. " * 4  # longer than a window


@pytest.fixture
def distil(root, encoders, trained, tmp_path):
    def call(name, *options):
        files = ["--train", "{recipe}/everyday/es-validation.jsonl", "--eval_strategy", "no"]
        models = ["--teacher", str(trained), "--encoder", str(encoders["xlm-roberta"]), "--encoder_layers", "1"]
        rest = ["--lora_first_layer", "0", "--use_cpu", "--output_dir", str(tmp_path / name), "--left_context", "16"]
        return run(main, [str(root / "recipes/quick.yaml"), *files, *models, *rest, *options])

    return call


@torch.no_grad()
def states(folder):
    resolve = modeling_zar.load(folder)
    return resolve.model._token_states([EncodedText(PlainText(TEXT), resolve.tokenizer, resolve.model.config)])[0]


def test_a_student_starts_with_its_teachers_heads_and_near_its_vectors(distil, trained, tmp_path):
    assert distil("out", *"--max_steps 1 --learning_rate 0 --head_learning_rate 0".split()) == 0
    student, teacher = (modeling_zar.load(folder).model for folder in (tmp_path / "out", trained))
    assert student.config.text_config.num_hidden_layers == 1
    torch.testing.assert_close(student.linker.state_dict(), teacher.linker.state_dict())
    assert (states(tmp_path / "out") - states(trained)).square().mean() < 0.1 * states(trained).var(0).mean()
    record = json.loads((tmp_path / "out/run.json").read_text("utf-8"))
    assert record["parent"] == json.loads((trained / "run.json").read_text("utf-8"))


def test_the_teacher_holds_a_student_near_it(distil, trained, tmp_path):
    assert distil("start", "--max_steps", "1") == 0
    further = ["--start_from", str(tmp_path / "start"), "--max_steps", "20"]
    assert distil("taught", *further) == distil("alone", *further, "--teacher", "") == 0
    taught, alone = ((states(tmp_path / name) - states(trained)).square().mean() for name in ("taught", "alone"))
    assert taught < 0.7 * alone


def test_a_narrow_students_export_gives_its_answers(distil, tmp_path):
    assert distil("out", "--max_steps", "1", "--feed_forward_size", "40") == 0
    export(tmp_path / "merged", str(tmp_path / "out"))
    adapter, merged = (modeling_zar.load(tmp_path / name, language="es") for name in ("out", "merged"))
    for own in (adapter, merged):
        layer = own.model.encoder.encoder.layer[0]
        assert layer.intermediate.dense.weight.shape == layer.output.dense.weight.T.shape == (40, 48)
    assert adapter(TEXT)["zeros"]
    check_same_answers(merged([TEXT]), adapter([TEXT]))
    inputs = merged.tokenizer("Ana salió.", return_tensors="pt")
    torch.testing.assert_close(merged.model(**inputs).logits, adapter.model(**inputs).logits)


def test_a_teacher_that_does_not_fit_is_refused(distil, encoders, capsys):
    assert distil("out", "--encoder", str(encoders["bert"])) == 1
    assert "other tokens" in capsys.readouterr().err
    assert distil("out", "--strategy", "pipeline") == 1
    assert "end_to_end" in capsys.readouterr().err


@pytest.mark.parametrize("size", ["-1", "64"])
def test_feed_forward_layers_can_only_shrink(distil, capsys, size):
    assert distil("out", "--feed_forward_size", size) == 1
    assert "--feed_forward_size" in capsys.readouterr().err
