from collections import Counter
from pathlib import Path

import pytest
from markup import document

from modeling_zar import InputError
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.windows import EncodedText
from modeling_zar.training.features import gold_labels
from modeling_zar.training.mixing import Mix
from modeling_zar.training.recipe import parse_recipe


def test_the_command_line_overrides_the_recipe(tmp_path):
    (tmp_path / "r.yaml").write_text("train: {a.jsonl: 2, '{recipe}/b.knp': 0.5}\nlearning_rate: 1e-4\nseed: 3\n")
    recipe = parse_recipe([str(tmp_path / "r.yaml"), "--seed", "4", "--data_dir", "data", "--lora_rank=8"])
    assert (recipe.arguments.learning_rate, recipe.arguments.seed, recipe.settings.lora_rank) == (1e-4, 4, 8)
    assert [(c.path, c.weight) for c in recipe.train] == [(Path("data/a.jsonl"), 2), (tmp_path / "b.knp", 0.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [("train: [a]\nlora_rnak: 1", "unknown settings: lora_rnak"), ("a: 1\nb: [", "line 2"), ("seed: 1", "no training")],
)
def test_bad_recipes(tmp_path, text, message):
    (tmp_path / "r.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        parse_recipe([str(tmp_path / "r.yaml")])


def test_shipped_recipes_parse(root):
    recipes = {path.stem: parse_recipe([str(path)]) for path in root.glob("recipes/*.yaml")}
    assert "base" in recipes
    assert all(corpus.path.exists() for corpus in recipes["quick"].train + recipes["quick"].validation)


def test_weights_set_how_often_rows_are_drawn():
    mix, drawn = Mix([2, 4], [2, 0.5], seed=0), Counter()
    for epoch in range(2):
        mix.set_epoch(epoch)
        drawn.update(mix)
    assert drawn == {0: 4, 1: 4, 2: 1, 3: 1, 4: 1, 5: 1}


def test_labels_out_of_reach_are_counted(tiny):
    gold = document("[1 " + "la casa " * 60 + "azul] y [2 Ana]. {s1 Ardió}. {s2 Lloró}.")
    _, counts = gold_labels(
        gold, EncodedText(PlainText(gold.text), tiny.tokenizer, tiny.model.config), tiny.model.config
    )
    assert counts == {"mentions": 2, "lost mentions": 1, "zeros": 2, "lost zeros": 1}


def test_a_cpu_without_bfloat16_trains_in_float32_unless_forced(root, monkeypatch, capsys):
    monkeypatch.setattr("modeling_zar.training.recipe.cpu_has_bfloat16", lambda: False)
    base = [str(root / "recipes/base.yaml"), "--use_cpu"]
    assert not parse_recipe(base).arguments.bf16
    assert "float32" in capsys.readouterr().out
    assert parse_recipe([*base, "--bf16", "true"]).arguments.bf16


@pytest.mark.parametrize("language", ["ko", "ar", "ja", "es"])
def test_shipped_texts_are_valid_and_in_one_part_each(root, language):
    documents = [one for path in root.glob(f"recipes/model-written/{language}-*.jsonl") for one in read_corpus(path)]
    assert {one.language for one in documents} == {language}
    assert len({one.text for one in documents}) == len({one.id for one in documents}) == len(documents)
