import json

import evaluate
import pytest

from modeling_zar.cli import main as zar
from modeling_zar.console import run
from modeling_zar.scoring import metric_path
from modeling_zar.scoring.run import main


def test_table_and_errors(tiny_folder, root, tmp_path, capsys):
    data = [str(root / f"recipes/everyday/{language}-validation.jsonl") for language in ("ko", "ar")]
    arguments = ["--model", str(tiny_folder), "--data", *data, "--errors", str(tmp_path / "errors.txt")]
    assert run(main, arguments) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:3] for line in lines[1:3]] == [["ko", "everyday", "30"], ["ar", "everyday", "30"]]
    assert "nearest" in lines[4]
    assert "spurious zero" in (tmp_path / "errors.txt").read_text("utf-8")
    assert run(main, arguments) == 1
    assert "--overwrite" in capsys.readouterr().err


def test_predictions_on_gold_tokens_score_as_reported(tiny_folder, root, tmp_path, capsys):
    gold, output = tmp_path / "gold.conllu", tmp_path / "predicted.conllu"
    assert zar(["convert", str(root / "recipes/everyday/es-validation.jsonl"), str(gold)]) == 0
    rows = [line.split("\t") for line in gold.read_text("utf-8").split("\n")]
    for row in rows:
        if row[0].isdigit():
            row[6] = str(int(row[0]) - 1)  # a chain for a tree, which turns head match on
    gold.write_text("\n".join(map("\t".join, rows)), "utf-8")
    assert run(main, ["--model", str(tiny_folder), "--data", str(gold), "--json", "--predictions", str(output)]) == 0
    (group,) = json.loads(capsys.readouterr().out)["groups"]
    texts = {"predictions": [output.read_text("utf-8")], "references": [gold.read_text("utf-8")]}
    rescored = evaluate.load(metric_path("corefud")).compute(**texts)
    assert group["match"] == "head"
    assert 0 < group["conll"]["f1"] == pytest.approx(rescored["conll"]["f1"], abs=0.01)
