import json
import shutil

import pytest
import torch
import yaml
from markup import document
from safetensors.torch import load_file

import modeling_zar
from modeling_zar.console import run
from modeling_zar.corpora.jsonl import to_record
from modeling_zar.model.calibration import calibrated
from modeling_zar.training.run import main

FILLER = "Hoy llueve mucho en el campo. " * 6  # longer than a window
STORIES = [
    ("ko", "[1 소녀]는 [2 책]을 샀다. 밤새 {s1,o2 읽었다}."),
    ("ar", "وصل [1 الولد] إلى [2 بيت[1 ه]]. ثم {s1 دخل[2 ه]}."),
    ("es", "[1 Ana] vino. " + FILLER + "Luego {s1 cenó}."),
    ("es", "Cuando {s1 llegó}, [1 Luis] dijo poco. {sA Tengo} sueño."),
]


@pytest.fixture
def recipe(tmp_path, encoders):
    lines = [json.dumps(to_record(document(marked, language))) for language, marked in STORIES]
    (tmp_path / "stories.jsonl").write_text("\n".join(lines))
    values = {"train": {"stories.jsonl": 2}, "validation": ["stories.jsonl"], "encoder": str(encoders["xlm-roberta"])}
    values |= {"head_size": 48, "lora_rank": 4, "left_context": 8, "per_device_train_batch_size": 1}
    values |= {"max_steps": 6, "use_cpu": True, "disable_tqdm": True, "save_total_limit": 9}
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(values))
    return [str(tmp_path / "recipe.yaml"), "--data_dir", str(tmp_path), "--output_dir", str(tmp_path / "out")]


def test_learns_exact_nested_mentions_and_links_across_windows(recipe, encoder, tmp_path):
    options = "--lora_rank 0 --max_steps 300 --learning_rate 2e-3 --head_learning_rate 4e-3 --save_strategy no"
    assert run(main, [*recipe, "--encoder", str(encoder), *options.split(), "--eval_strategy", "no"]) == 0
    resolve = modeling_zar.load(tmp_path / "out")
    assert resolve.model.config.languages == ["ar", "es", "ko"]
    for language, marked in STORIES:
        gold = document(marked)
        result = resolve(gold.text, language=language)
        assert [[(m["start"], m["end"]) for m in entity["mentions"]] for entity in result["entities"]] == gold.entities
        assert [(z["predicate"]["text"], z["role"], z["entity"], z["outside"]) for z in result["zeros"]] == [
            (zero.predicate.of(gold.text), zero.role, zero.entity, zero.outside) for zero in gold.zeros
        ]


def test_lora_keeps_the_best_checkpoint(recipe, encoder, tmp_path, capsys):
    assert run(main, [*recipe, "--encoder", str(encoder), "--encoder_layers", "1", "--max_steps", "12"]) == 0
    assert "out of reach" in capsys.readouterr().out
    out = tmp_path / "out"
    record = json.loads((out / "run.json").read_text("utf-8"))
    best = max((entry for entry in record["log"] if "eval_score" in entry), key=lambda entry: entry["eval_score"])
    assert record["kept"] == f"checkpoint-{best['step']}"
    name = "adapter_model.safetensors"
    assert (out / name).read_bytes() == (out / record["kept"] / name).read_bytes()
    assert not list(out.glob("*.bin"))
    assert modeling_zar.load(out).model.config.text_config.num_hidden_layers == 1


def test_a_resumed_run_ends_where_a_whole_one_does(recipe, tmp_path, capsys):
    arguments = [*recipe, *"--max_steps 15 --save_strategy steps --save_steps 5 --eval_strategy no".split()]
    out = tmp_path / "out"
    assert run(main, arguments) == 0
    whole = load_file(out / "adapter_model.safetensors")
    assert run(main, arguments) == 1
    assert "already holds a model" in capsys.readouterr().err

    (out / "config.json").unlink()  # as if killed while the second checkpoint was being written
    shutil.rmtree(out / "checkpoint-15")
    (out / "checkpoint-10/trainer_state.json").write_text("{")
    assert run(main, [*arguments, "--lora_rank", "8"]) == 1
    assert "other settings" in capsys.readouterr().err
    assert run(main, arguments) == 0
    assert f"Resuming from {out / 'checkpoint-5'}" in capsys.readouterr().out
    torch.testing.assert_close(load_file(out / "adapter_model.safetensors"), whole)


def test_an_adapter_is_trained_further_and_needs_its_start_no_more(recipe, tmp_path, capsys):
    first, second = tmp_path / "out", tmp_path / "second"
    assert run(main, recipe) == 0
    further = [*recipe, "--start_from", str(first), "--output_dir", str(second), "--joined_share", "0.5"]
    assert run(main, [*further, *"--learning_rate 1e-4 --head_learning_rate 1e-4 --seed 5 --lora_rank 8".split()]) == 0
    before, after = (load_file(folder / "adapter_model.safetensors") for folder in (first, second))
    torch.testing.assert_close(after, before, atol=1e-3, rtol=0)
    assert {"lora" in name for name in before if not torch.equal(before[name], after[name])} == {True, False}
    assert json.loads((second / "run.json").read_text("utf-8"))["parent"]["settings"]["start_from"] is None
    shutil.rmtree(first)
    modeling_zar.load(second).save_pretrained(first)
    assert run(main, further) == 1
    assert "pass it as --encoder" in capsys.readouterr().err


def test_a_run_that_starts_from_a_checkpoint_keeps_the_credits(recipe, tmp_path):
    assert run(main, recipe) == 0
    checkpoint = next((tmp_path / "out").glob("checkpoint-*"))
    assert run(main, [*recipe, "--start_from", str(checkpoint), "--output_dir", str(tmp_path / "second")]) == 0
    first, second = (json.loads((tmp_path / name / "run.json").read_text("utf-8")) for name in ("out", "second"))
    assert second["parent"] == first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--train nothing.jsonl", "no such file"),
        ("--train stories.jsonl=0", "above 0"),
        ("--encoder_layers 7", "has 2 layers"),
        ("--lora_first_layer 2", "one of the encoder"),
        ("--joined_share 2", "from 0 to 1"),
        ("--joined_share 0.5 --model_type zar-antecedent", "a setting of zar-joint"),
        ("--start_from /", "no config.json"),
        ("--label_smoothing_factor 0.1", "does not work"),
    ],
)
def test_mistakes_get_one_line(recipe, options, message, capsys):
    assert run(main, [*recipe, *options.split()]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_calibration_sets_scores_and_default_thresholds(tiny_folder, root, tmp_path, capsys):
    files = ["--train", "{recipe}/everyday/ko-validation.jsonl", "--validation", "{recipe}/everyday/es-train.jsonl"]
    options = ["--encoder", str(tiny_folder), "--output_dir", str(tmp_path), "--lora_first_layer", "0", "--use_cpu"]
    assert run(main, [str(root / "recipes/quick.yaml"), *files, *options, "--max_steps", "1", "--calibrate"]) == 0
    resolve, text = (
        modeling_zar.load(tmp_path, language="es"),
        "Ana abrió la puerta de la casa. Después salió al campo.",
    )
    config = resolve.model.config
    assert list(config.calibration) == list(config.thresholds) == ["es"]
    assert config.chain_scores and not modeling_zar.load(tiny_folder).model.config.chain_scores
    result = resolve(text)
    line = config.calibration.pop("es")
    expected = [calibrated(zero["score"], line) for zero in resolve(text)["zeros"]]
    assert expected
    assert [zero["score"] for zero in result["zeros"]] == pytest.approx(expected, abs=1e-3)
