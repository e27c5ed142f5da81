import json
import shutil

import pytest
from huggingface_hub import ModelCard

import modeling_zar
from modeling_zar import InputError
from modeling_zar.console import run
from modeling_zar.hub.exporting import export
from modeling_zar.hub.handler import MAX_CHARACTERS, MAX_TEXTS, EndpointHandler
from modeling_zar.scoring.run import main as evaluate
from modeling_zar.training.run import main as train

TEXT = "La niña fue a la biblioteca. Pidió un libro."


def test_an_export_is_complete_and_has_no_adapter_or_pickle(exported):
    names = {file.name for file in exported.iterdir()}
    assert names >= {"model.safetensors", "tokenizer.json", "handler.py", "pipeline.py", "README.md"}
    assert {name.rpartition(".")[2] for name in names} == {"safetensors", "json", "py", "md", "txt"}
    assert "adapter_config.json" not in names
    assert "transformers>=4.51.3,<6" in (exported / "requirements.txt").read_text()


def test_the_adapter_alone(trained, exported, tmp_path):
    export(tmp_path / "a", str(trained), adapter=True)
    assert not list(tmp_path.glob("a/model*"))
    assert modeling_zar.load(tmp_path / "a")(TEXT) == modeling_zar.load(exported)(TEXT)
    with pytest.raises(InputError, match="no adapter"):
        export(tmp_path / "b", str(exported), adapter=True)
    assert [file.name for file in tmp_path.iterdir()] == ["a"]


def test_overwriting_removes_old_weights_and_nothing_else(trained, tmp_path):
    out = tmp_path / "out"
    export(out, str(trained), adapter=True)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        export(out, str(trained))
    export(out, str(trained), overwrite=True)
    assert (out / "notes.txt").exists() and not list(out.glob("adapter*"))


@pytest.mark.parametrize("rank", ["0", "4"])
def test_fine_tuning_goes_on_from_an_export(exported, root, tmp_path, rank):
    options = f"--lora_rank {rank} --max_steps 1 --learning_rate 0 --head_learning_rate 0 --eval_strategy no --use_cpu"
    data = ["--lora_first_layer", "0", "--train", "{recipe}/everyday/ar-validation.jsonl"]
    folders = ["--encoder", str(exported), "--output_dir", str(tmp_path / "out")]
    assert run(train, [str(root / "recipes/quick.yaml"), *options.split(), *data, *folders]) == 0
    assert modeling_zar.load(tmp_path / "out")(TEXT) == modeling_zar.load(exported)(TEXT)
    export(tmp_path / "again", str(tmp_path / "out"))
    card = (tmp_path / "again/README.md").read_text("utf-8")
    assert "ko-validation.jsonl" in card and "ar-validation.jsonl" in card


def test_the_card_reports_the_runs_own_validation(exported, trained):
    card = ModelCard.load(exported / "README.md")
    (logged,) = [entry for entry in json.loads((trained / "run.json").read_text())["log"] if "eval_score" in entry]
    assert (card.data.language, card.data.license) == (["ar", "es", "ja", "ko"], "cc-by-sa-4.0")
    assert {result.metric_type: result.metric_value for result in card.data.eval_results} == {
        name: logged[f"eval_everyday/es-validation_{name}"] for name in ("detection", "resolution", "conll")
    }
    assert all("model-labelled" in result.dataset_name for result in card.data.eval_results)
    assert "python train.py" in card.text


def test_the_card_prefers_an_evaluation(trained, root, tmp_path, capsys):
    model = shutil.copytree(trained, tmp_path / "model")
    evaluate(["--model", str(model), "--data", str(root / "recipes/everyday/ja-validation.jsonl"), "--json"])
    (model / "evaluation.json").write_text(report := capsys.readouterr().out, "utf-8")
    export(tmp_path / "out", str(model))
    found = {r.metric_type: r.metric_value for r in ModelCard.load(tmp_path / "out/README.md").data.eval_results}
    assert found["accuracy"] == json.loads(report)["groups"][0]["accuracy"]["accuracy"]


@pytest.fixture(scope="module")
def handler(exported):
    return EndpointHandler(exported)


def test_handler_takes_lists_records_and_parameters(handler):
    inputs = ["Hello.", {"text": TEXT, "id": 2, "predicates": [[29, 34]]}]
    first, second = handler({"inputs": inputs, "parameters": {"language": "es", "threshold": 1}})
    assert (first["language"], second["id"], len(second["zeros"]), second["restored"]) == ("es", 2, 1, TEXT)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, '"inputs"'),
        ([], '"inputs"'),
        ({"inputs": [5]}, "expected a text"),
        ({"inputs": {"id": 1}}, 'no "text"'),
        ({"inputs": "a", "parameters": {"speed": 1}}, '"parameters"'),
        ({"inputs": "a", "parameters": {"threshold": "high"}}, "threshold"),
        ({"inputs": "a", "parameters": {"every_zero": "false"}}, "every_zero"),
        ({"inputs": ["a"] * (MAX_TEXTS + 1)}, "may hold"),
        ({"inputs": ["a", {"text": "a" * MAX_CHARACTERS}]}, "may hold"),
    ],
)
def test_handler_refuses_bad_requests(handler, request_, message):
    with pytest.raises(ValueError, match=message):
        handler(request_)
