import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from markup import check_result, document

import modeling_zar
from modeling_zar.corpora.jsonl import to_record
from modeling_zar.model.clusters import shown_clusters
from modeling_zar.model.document import Span
from modeling_zar.model.gaps import Gaps, identification_loss, identify
from modeling_zar.model.markers import MarkedText
from modeling_zar.model.nodes import OBJECT, SUBJECT, Gold
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.windows import EncodedText
from modeling_zar.training.building import build_config, build_model
from modeling_zar.training.features import Collator
from modeling_zar.training.recipe import Settings


@pytest.fixture(scope="module", params=["joint", "pipeline"])
def eager(request, encoders):
    """A model whose random heads find many mentions and zeros."""
    torch.manual_seed(0)
    settings = Settings(encoder=str(encoders["xlm-roberta"]), lora_rank=0, head_size=48, strategy=request.param)
    config, tokenizer = build_config(settings)
    config.languages = ["ar", "es", "ja", "ko"]
    model = build_model(config, settings).eval()
    with torch.no_grad():
        model.identifier.scores.bias += 2.4
        model.span_head.edge_scores.bias += 3
        model.span_head.pair_score.bias += 2
    return modeling_zar.ZeroAnaphoraPipeline(model=model, tokenizer=tokenizer)


@given(
    st.lists(
        st.sampled_from(["وصل", "الولدُ", "*pro*", " ", " ", ".", "\r\n", "\u200b", "😀", "갔다", "ـ"]), max_size=40
    )
)
def test_offsets_slice_the_users_own_text(eager, pieces):
    text = "".join(pieces)
    check_result(eager(text, language="ar"), text)


def test_given_predicates_replace_the_identifier(eager):
    text = "وصل الولد *pro* إلى البيت. ثم نام."
    assert len(eager(text)["zeros"]) > 2
    assert [zero["predicate"]["text"] for zero in eager({"text": text, "predicates": [[30, 33]]})["zeros"]] == ["نام"]
    assert eager({"text": text, "predicates": []})["zeros"] == []


@pytest.mark.parametrize("marked", ["Llueve.", "{sX Llegó}.", "[1 Ana] vino. " + "No {s1 comió} nada. " * 30])
def test_the_loss_has_finite_gradients(eager, marked):
    batch = Collator(eager.tokenizer, eager.model.config)([{"records": [json.dumps(to_record(document(marked)))]}])
    parameters = dict(eager.model.named_parameters())
    gradients = torch.autograd.grad(eager.model(**batch).loss, list(parameters.values()), allow_unused=True)
    assert all(gradient.isfinite().all() for gradient in gradients if gradient is not None)
    assert dict(zip(parameters, gradients, strict=True))["identifier.scores.weight"].any()


def test_a_marker_follows_its_verb_and_joins_its_entity():
    gold = document("[1 Ana] trajo [2 el pan que {s1 hizo} ayer]. {s1,o2 Cortó}, {sX dicen}.")
    zeros = {(zero.predicate, OBJECT if zero.role == "object" else SUBJECT): zero.referents for zero in gold.zeros}
    mentions = {span: index for index, entity in enumerate(gold.entities) for span in entity}
    marked = MarkedText(gold.text, zeros)
    assert marked.plain.text == "Ana trajo el pan que hizo *pro* ayer. Cortó *pro* *pro*, dicen *pro*."
    found = [
        (span.of(marked.plain.text), entity)
        for span, entity in sorted(marked.gold(Gold(mentions, zeros)).mentions.items())
    ]
    assert found == [
        ("Ana", 0),
        ("el pan que hizo *pro* ayer", 1),
        ("*pro*", 0),
        ("*pro*", 0),
        ("*pro*", 1),
        ("*pro*", -4),
    ]
    assert [marked.to_unmarked(marked.to_marked(span)) for span in mentions] == list(mentions)
    assert not any(map(marked.to_unmarked, marked.markers.values()))


def test_only_gaps_after_tagged_verbs_are_tried(tiny):
    text = EncodedText(PlainText("Ana vino y cenó"), tiny.tokenizer, tiny.model.config)
    gaps, verbs = Gaps(text, torch.zeros(len(text.ids), 2)), [Span(4, 8), Span(11, 15)]
    logits = torch.tensor([[9.0, 9, -9], [9, -9, -9], [-9, 9, -9], [9, 9, -9]], requires_grad=True)
    assert list(identify(gaps, logits.detach(), verbs)) == [(Span(11, 15), SUBJECT)]
    assert list(identify(gaps, logits.detach(), None)) == [(Span(0, 3), SUBJECT), (Span(11, 15), SUBJECT)]
    (gradient,) = torch.autograd.grad(identification_loss(gaps, logits, [(Span(11, 15), SUBJECT)], verbs), logits)
    assert gradient[:, 1].bool().tolist() == [False, True, False, True]


@pytest.mark.parametrize(("shown", "expected"), [("first", [0, 1, 4]), ("last", [1, 2, 4])])
def test_a_cluster_is_shown_by_its_first_mention_or_its_last_before_the_zero(shown, expected):
    clusters, starts = {0: "a", 1: "b", 2: "a", 3: "a", 4: "c", 5: "c"}, [0, 10, 20, 40, 50, 60]
    config = modeling_zar.ZarJointConfig(strategy="pipeline", cluster_mention=shown)
    assert shown_clusters(clusters, starts, [Span(30, 33)], config) == [expected]
