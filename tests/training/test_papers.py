import json
from pathlib import Path

import pytest
import torch
from markup import check_result, document
from safetensors.torch import load_file
from transformers import pipeline

import modeling_zar
from modeling_zar.console import run
from modeling_zar.corpora.jsonl import to_record
from modeling_zar.hub.exporting import export
from modeling_zar.scoring.run import main as evaluate
from modeling_zar.training.mixing import Mix
from modeling_zar.training.run import main

RECIPES = Path(__file__).parents[2] / "recipes"
PAPERS = sorted(path for pattern in ("kim-*", "aloraini-*", "gpu/*") for path in RECIPES.glob(f"{pattern}.yaml"))
STORIES = [
    ("ko", "[1 소녀]는 학교에 갔다. 책을 {s1 읽었다}."),
    ("ko", "어제 [1 민수]가 왔다. 밥을 {s1 먹었다}. 여기서는 조용히 {sX 해야} 한다."),
    ("ar", "وصل [1 الولد] إلى [2 بيت[1 ه]]. ثم {s1 دخل[2 ه]}."),
    ("ar", "كتبت [1 ليلى] رسالة. ثم {s1 نامت}. {sX يقال} ذلك."),
]
LEARN = "--lora_rank 0 --learning_rate 2e-3 --head_learning_rate 4e-3 --save_strategy no --eval_strategy no"


@pytest.fixture
def train(tmp_path, encoders):
    data = tmp_path / "stories.jsonl"
    data.write_text("\n".join(json.dumps(to_record(document(marked, language))) for language, marked in STORIES))

    def train(recipe, options=""):
        small = f"--encoder_layers 0 --max_steps 2 --bf16 false --use_cpu --disable_tqdm true --head_size 48 {options}"
        files = ["--train", str(data), "--validation", str(data), "--output_dir", str(tmp_path / "out")]
        return run(main, [str(RECIPES / recipe), *files, "--encoder", str(encoders["bert"]), *small.split()])

    return train


def _given(marked, language):
    gold = document(marked)
    return {"text": gold.text, "language": language, "predicates": [list(zero.predicate) for zero in gold.zeros]}


def test_every_system_has_a_recipe():
    assert [sum(path.name.startswith(paper) for path in RECIPES.glob("*")) for paper in ("kim", "aloraini")] == [9, 3]


@pytest.mark.parametrize("recipe", PAPERS, ids=lambda path: path.relative_to(RECIPES).as_posix())
def test_a_recipe_steps_and_leaves_a_model_that_exports(train, recipe, tmp_path):
    assert train(recipe, "--lstm_size 8" * ("kim" in recipe.name)) == 0
    assert json.loads((tmp_path / "out/run.json").read_text("utf-8"))["steps"] == 2
    record = _given(STORIES[1][1], "ko")
    result = modeling_zar.load(tmp_path / "out")(record)
    check_result(result, record["text"])
    export(tmp_path / "repo", str(tmp_path / "out"))
    assert pipeline("zero-anaphora", model=str(tmp_path / "repo"), trust_remote_code=True)(record) == result
    assert ("kiwipiepy" in (tmp_path / "repo/requirements.txt").read_text()) == recipe.stem.endswith(("-am", "-hm"))


@pytest.mark.parametrize("recipe", ["aloraini-joint.yaml", "aloraini-pipeline-first.yaml"])
def test_aloraini_learns_from_raw_text(train, recipe, tmp_path):
    assert train(recipe, f"{LEARN} --max_steps 200") == 0
    resolve = modeling_zar.load(tmp_path / "out")
    for language, marked in STORIES:
        gold = document(marked)
        result = resolve(gold.text, language=language)
        assert [[(m["start"], m["end"]) for m in entity["mentions"]] for entity in result["entities"]] == gold.entities
        assert [(z["predicate"]["text"], z["entity"], z["outside"]) for z in result["zeros"]] == [
            (zero.predicate.of(gold.text), zero.entity, zero.outside) for zero in gold.zeros
        ]


def test_kim_learns_and_the_package_finds_its_zeros(train, tmp_path, capsys):
    assert train("kim-zbl-ft.yaml", f"{LEARN} --max_steps 120 --train_windows 3 --lstm_size 32") == 0
    resolve = modeling_zar.load(tmp_path / "out")
    assert [z["antecedent"] and z["antecedent"]["text"] for z in resolve(_given(STORIES[1][1], "ko"))["zeros"]] == [
        "민수",
        None,
    ]
    assert resolve("소녀는 학교에 갔다. 책을 읽었다.")["restored"] == "소녀는 학교에 갔다. 소녀가 책을 읽었다."
    capsys.readouterr()
    options = ["--model", str(tmp_path / "out"), "--data", str(tmp_path / "stories.jsonl"), "--json", "--window", "2"]
    assert run(evaluate, options) == 0
    assert [group["accuracy"]["accuracy"] for group in json.loads(capsys.readouterr().out)["groups"]] == [100, 100]


def test_an_exported_antecedent_model_asks_for_predicates_and_its_card_gives_them(train, tmp_path, monkeypatch):
    assert train("kim-zb1-at.yaml") == 0
    export(tmp_path / "repo", str(tmp_path / "out"))
    card = (tmp_path / "repo/README.md").read_text("utf-8")
    assert "accuracy with given zeros" in card.split("---")[1]
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(card.split("```python")[1].split("```")[0], names)
    assert names["result"]["zeros"][0]["predicate"]["text"] == "빌렸다"
    with pytest.raises(ValueError, match='"predicates"'):
        names["resolve"]("소녀는 갔다. 읽었다.")


def test_gamma_is_tuned_and_plotted(train, tmp_path):
    assert train("kim-zb1-at.yaml", "--max_steps 6") == 0
    record = json.loads((tmp_path / "out/run.json").read_text("utf-8"))
    entry = next(e for e in record["log"] if "eval_score" in e and record["kept"] == f"checkpoint-{e['step']}")
    gamma = modeling_zar.load(tmp_path / "out").model.config.gamma
    assert entry[f"eval_at_{gamma}"] == entry["eval_score"] == max(v for k, v in entry.items() if "_at_" in k)
    assert (tmp_path / "out/gamma.png").read_bytes().startswith(b"\x89PNG")


def test_a_frozen_encoder_stays_as_it_was(train, encoders, tmp_path):
    assert train("kim-zbl-at-frozen.yaml", "--tune_gamma false") == 0
    before, after = (load_file(folder / "model.safetensors") for folder in (encoders["bert"], tmp_path / "out"))
    assert all(torch.equal(after[f"encoder.{name}"], before[name]) for name in before if "pooler" not in name)
    assert modeling_zar.load(tmp_path / "out").model.config.gamma == 0.85


@pytest.mark.parametrize(("recipe", "measure"), [("kim-zb1-at.yaml", "accuracy"), ("aloraini-joint.yaml", "conll")])
def test_cross_validation_holds_out_each_document_once(train, recipe, measure, tmp_path):
    assert train(recipe, "--folds 2") == 0
    folds = [tmp_path / f"out/fold-{number}" for number in (1, 2)]
    held = [
        json.loads(line)["text"] for fold in folds for line in (fold / "held-out.jsonl").read_text("utf-8").splitlines()
    ]
    assert sorted(held) == sorted(document(marked).text for _, marked in STORIES)
    (counts,) = json.loads((folds[0] / "run.json").read_text("utf-8"))["corpora"].values()
    assert counts["documents"] == 2
    report = (tmp_path / "out/cross_validation.json").read_text()
    assert len(json.loads(report)[measure]["folds"]) == 2
    written = (folds[0] / "config.json").stat().st_mtime_ns
    assert train(recipe, "--folds 2") == 0  # finished folds are not trained again
    assert (folds[0] / "config.json").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [
        ("kim-zb1-at.yaml", "--strategy joint", "a setting of zar-joint"),
        ("aloraini-joint.yaml", "--head zb2", "a setting of zar-antecedent"),
        ("kim-zb1-at.yaml", "--gamma 0", "gamma must be"),
        ("kim-zb1-at.yaml", "--search_window far", "or all"),
        ("kim-zb1-at.yaml", "--folds 9", "from 2 to"),
        ("kim-zb1-at.yaml", "--encoder {model}", "cannot change to zar-antecedent"),
    ],
)
def test_mistakes_get_one_line(train, recipe, options, message, tiny_folder, capsys):
    assert train(recipe, options.format(model=tiny_folder)) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_batches_hold_rows_of_similar_length():
    rows = list(Mix([41], [1], seed=0, lengths=range(41), batch=4))
    assert sorted(rows) == list(range(41))
    assert all(max(rows[i : i + 4]) - min(rows[i : i + 4]) <= 4 for i in range(0, 40, 4))
