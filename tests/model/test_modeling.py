import json

import pytest
import torch
from markup import document
from transformers import AutoModelForTokenClassification

import modeling_zar
from modeling_zar.model.linker import NO_LINK_COLUMNS, right_links
from modeling_zar.model.nodes import MENTION, Nodes
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.windows import EncodedText
from modeling_zar.training.building import build_config, build_model
from modeling_zar.training.features import gold_labels
from modeling_zar.training.recipe import Settings


def test_same_logits_as_an_adapter_and_merged(encoder, tmp_path):
    settings = Settings(encoder=str(encoder), encoder_layers=1, lora_rank=4, head_size=48)
    config, tokenizer = build_config(settings)
    model = build_model(config, settings).eval()
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.requires_grad:
                parameter.normal_(std=0.2)
    inputs = tokenizer(["소녀는 갔다.", "Llegó tarde y se fue."], padding=True, return_tensors="pt")
    expected = model(**inputs).logits
    assert expected.shape == (*inputs["input_ids"].shape, len(config.id2label))
    model.save_pretrained(tmp_path / "adapter")
    config.save_pretrained(tmp_path / "adapter")
    merged = model.merge_and_unload()
    merged.save_pretrained(tmp_path / "merged")
    for name in ("adapter", "merged"):
        loaded = AutoModelForTokenClassification.from_pretrained(tmp_path / name)
        assert type(loaded) is modeling_zar.ZarForJointCoreference
        torch.testing.assert_close(loaded(**inputs).logits, expected, atol=1e-4, rtol=1e-4)
        torch.testing.assert_close(loaded.state_dict(), merged.state_dict())


def test_a_model_is_built_from_its_config_alone(tiny):
    config = modeling_zar.ZarJointConfig.from_dict(json.loads(tiny.model.config.to_json_string()))
    model = AutoModelForTokenClassification.from_config(config)
    assert config.get_text_config().hidden_size == 48
    assert model(input_ids=torch.tensor([[5, 6, 7]])).logits.isfinite().all()


def test_a_newer_format_is_refused():
    with pytest.raises(modeling_zar.ModelError, match="upgrade"):
        modeling_zar.ZarJointConfig(format_version=99)


def _labelled(tiny, marked):
    gold = document(marked)
    text = EncodedText(PlainText(gold.text), tiny.tokenizer, tiny.model.config)
    return text, gold_labels(gold, text, tiny.model.config)[0]


@pytest.mark.parametrize("marked", ["Llueve.", "{sX Llegó}.", "[1 Ana] vino. " + "No {s1 comió} nada. " * 30])
def test_every_parameter_gets_a_finite_gradient(tiny, marked):
    text, labels = _labelled(tiny, marked)
    loss = tiny.model(texts=[text], labels=[labels]).loss
    gradients = torch.autograd.grad(loss, list(tiny.model.parameters()))
    assert all(gradient.isfinite().all() for gradient in gradients)


def test_correct_antecedents(tiny):
    _, gold = _labelled(tiny, "{s1 Llegó} [1 Ana] y {s1 vio} [1 su] casa. {sA Voy}.")
    keys = sorted([*((span, MENTION) for span in gold.mentions), *gold.zeros])
    spans, kinds = (torch.tensor(column) for column in zip(*keys, strict=True))
    right = right_links(Nodes(spans, kinds, torch.zeros(5), torch.zeros(5, 1)), gold)
    assert [row.nonzero()[:, 0].tolist() for row in right[:, NO_LINK_COLUMNS:]] == [[1, 3], [], [0, 1], [1], []]
    assert right[:, :NO_LINK_COLUMNS].nonzero().tolist() == [[4, 1]]
