import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from markup import check_result, document
from transformers import AutoModelForTokenClassification

import modeling_zar
from modeling_zar.model.document import Span
from modeling_zar.model.japanese import Japanese
from modeling_zar.model.korean import Korean
from modeling_zar.model.passages import Passage
from modeling_zar.model.search import Guess, answers
from modeling_zar.model.units import UnitText
from modeling_zar.training.building import build_config, build_model
from modeling_zar.training.examples import search_rows
from modeling_zar.training.recipe import Settings

STORY = "비가 왔다. [1 그 소녀]는 집에 갔다. 날이 추웠다. 책을 {s1 읽었다}."


def _built(encoder, **variant):
    settings = Settings(encoder=str(encoder), model_type="zar-antecedent", **{"lora_rank": 0, "lstm_size": 8} | variant)
    config, tokenizer = build_config(settings)
    config.languages = ["ar", "es", "ja", "ko"]
    return config, tokenizer, settings


@pytest.fixture(scope="module")
def search(encoders):
    torch.manual_seed(0)
    config, tokenizer, settings = _built(encoders["bert"], search_window="all", gamma=0.001, head="zb1")
    return modeling_zar.ZeroAnaphoraPipeline(model=build_model(config, settings).eval(), tokenizer=tokenizer)


def _row(encoder, marked=STORY, **variant):
    config, tokenizer, _ = _built(encoder, **variant)
    (row,), _ = search_rows(document(marked, "ko"), tokenizer, config, [])
    return tokenizer, row, "".join(config.id2label[label] for label in row["labels"])


def _spelled(tokenizer, ids):
    return "".join(token.removeprefix("##") for token in tokenizer.convert_ids_to_tokens(ids))


@pytest.mark.parametrize(
    ("window", "text"),
    [
        ("0", "책을"),
        ("1", "날이추웠다.책을"),
        ("2", "그소녀는집에갔다.날이추웠다.책을"),
        ("all", "비가왔다.그소녀는집에갔다.날이추웠다.책을"),
    ],
)
def test_the_input_is_the_predicate_and_then_the_window(encoders, window, text):
    tokenizer, row, labels = _row(encoders["bert"], search_window=window)
    assert _spelled(tokenizer, row["input_ids"]) == f"[CLS]읽었다.[SEP]{text}읽었다.[SEP]"
    assert row["token_type_ids"].index(1) == row["input_ids"].index(tokenizer.sep_token_id) + 1
    antecedent = [token for token, label in zip(row["input_ids"], labels, strict=True) if label == "A"]
    assert _spelled(tokenizer, antecedent) == ("소녀는" if "소녀" in text else "")


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ({"token_scheme": "all"}, "AAAAA"),
        ({"token_scheme": "first"}, "AXXXX"),
        ({"units": "morphemes", "token_scheme": "all", "morpheme_scheme": "all"}, "AAAAAA"),
        ({"units": "morphemes", "token_scheme": "first", "morpheme_scheme": "all"}, "AXXAXX"),
        ({"units": "morphemes", "token_scheme": "all", "morpheme_scheme": "head"}, "XXXAAA"),
        ({"units": "morphemes", "token_scheme": "first", "morpheme_scheme": "head"}, "XXXAXX"),
    ],
)
def test_the_labels_of_figure_10(encoders, variant, expected):
    config, _, _ = _built(encoders["bert"], **variant)

    def letters(text, **_):
        """One token for each letter, and one before each unit."""
        offsets = [(i, i + 1) for i, c in enumerate(text) if c != " " for _ in range(1 + (not text[i - 1 : i].strip()))]
        return _Encoding(input_ids=[1] * len(offsets), offset_mapping=offsets)

    letters.unk_token_id = None
    gold = document("[1 학생]에게 주고 {s1 갔다}", "ko")
    text = UnitText(Passage.of(gold), letters, config)
    (piece,) = text.pieces(gold.zeros[0].predicate, 0)
    labels = "".join(config.id2label[label] for label in text.labels(piece, [0]))
    assert labels[piece.offset :].startswith(expected)
    assert "A" not in labels[: piece.offset] + labels[piece.offset + len(expected) :]


class _Encoding(dict):
    def sequence_ids(self):
        return [0] * len(self["input_ids"])


def test_a_long_window_is_split_and_the_best_token_wins(search):
    gold = document("민수는 산에 갔다. 어제 비가 많이 왔다. " * 12 + "책을 {sX 읽었다}.", "ko")
    passage = Passage.of(gold, given=True)
    text = UnitText(passage, search.tokenizer, search.model.config)
    pieces = list(text.pieces(gold.zeros[0].predicate, None))
    assert len(pieces) > 2
    assert all(
        len(piece.input_ids) <= 64 and piece.input_ids[: piece.offset] == pieces[0].input_ids[: piece.offset]
        for piece in pieces
    )
    assert [token for piece in pieces[::-1] for token in text.ids[piece.tokens]] == text.ids.tolist()
    best = (0, None)
    for piece in pieces:
        segments = [0] * piece.offset + [1] * (len(piece.input_ids) - piece.offset)
        logits = search.model(torch.tensor([piece.input_ids]), token_type_ids=torch.tensor([segments])).logits
        scored = zip(logits.softmax(-1)[0, piece.offset : -1, 0].tolist(), text.word[piece.tokens], strict=True)
        best = max([best, *((p, text.words[word]) for p, word in scored if word < len(text.words) - 1)])
    ((guess,),) = search.model._search([passage], search.tokenizer)
    assert (guess.probability, guess.word) == (pytest.approx(best[0], abs=1e-5), best[1])


def test_gamma_decides_between_the_word_and_none():
    passage = Passage.of(document("소녀는 갔다. 읽었다.", "ko"))
    guesses = [Guess(Span(8, 11), 0.5, Span(0, 3), 0.8)]
    (found,), (none,) = answers(passage, guesses, 0.8).zeros, answers(passage, guesses, 0.85).zeros
    assert (found.antecedent, found.entity, found.score) == (Span(0, 2), 0, 0.4)
    assert (none.antecedent, none.outside, none.score) == (None, "unspecified", pytest.approx(0.1))


@pytest.mark.parametrize(
    ("grammar", "word", "noun"),
    [
        (Korean(), "소녀는", "소녀"),
        (Korean(), "학생에게는", "학생"),
        (Korean(), "아이", "아이"),
        (Korean(), "“IBM이", "IBM"),
        (Korean(), "《토지》는", "토지"),
        (Korean(), "김구(金九,", "김구"),
        (Korean(), "내가", "내"),
        (Japanese(), "少女には、", "少女"),
    ],
)
def test_an_answer_loses_its_particle(grammar, word, noun):
    assert grammar.noun_of(word, Span(0, len(word))).of(word) == noun


@pytest.mark.parametrize("head", ["zb1", "zb2", "zbl"])
def test_same_logits_as_an_adapter_and_merged(encoder, head, tmp_path):
    config, tokenizer, settings = _built(encoder, head=head, lora_rank=4, layer_b_size=20, token_scheme="first")
    model = build_model(config, settings).eval()
    with torch.no_grad():
        for parameter in filter(lambda parameter: parameter.requires_grad, model.parameters()):
            parameter.normal_(std=0.2)
    inputs = tokenizer(["소녀는 갔다."], return_tensors="pt")
    expected = model(**inputs).logits
    model.save_pretrained(tmp_path / "adapter")
    config.save_pretrained(tmp_path / "adapter")
    model.merge_and_unload().save_pretrained(tmp_path / "merged")
    for name in ("adapter", "merged"):
        loaded = AutoModelForTokenClassification.from_pretrained(tmp_path / name)
        assert type(loaded) is modeling_zar.ZarForAntecedentSearch
        assert loaded.config.id2label == {0: "A", 1: "N", 2: "X"}
        assert loaded.classifier.in_features == {"zb1": 48, "zb2": 20, "zbl": 8}[head]
        torch.testing.assert_close(loaded(**inputs).logits, expected, atol=1e-4, rtol=1e-4)


def test_without_a_detector_it_asks_for_predicates(search):
    with pytest.raises(modeling_zar.InputError, match='"predicates"'):
        search("소녀는 갔다. 읽었다.")
    assert search({"text": "소녀는 갔다.", "predicates": []})["zeros"] == []


@given(st.text(st.sampled_from("소녀는 갔다.\r\n\u200b\ufeff😀<s>é\u1100\u1161の本"), max_size=120), st.data())
def test_any_text_and_predicates_give_a_valid_result(search, text, data):
    visible = [i for i, letter in enumerate(text) if letter.isalnum()]
    starts = data.draw(st.sets(st.sampled_from(visible), max_size=4)) if visible else []
    result = search({"text": text, "language": "ko", "predicates": [[i, i + 1] for i in starts]})
    check_result(result, text)
    assert [zero["predicate"]["start"] for zero in result["zeros"]] == sorted(starts)
