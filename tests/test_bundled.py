"""End to end, with the bundled models. The encoder is downloaded on first use."""

import re
import unicodedata

import pytest
from markup import check_result

import modeling_zar
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.loading import BUNDLED, BUNDLED_NAMES
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.windows import EncodedText
from modeling_zar.pretty import render

KOREAN = "소녀는 도서관에 갔다. 책을 빌렸다."
SPANISH = "La maestra abrió la ventana. Después borró la pizarra."


@pytest.fixture(scope="module")
def resolve():
    return modeling_zar.load()


def answers(result):
    names = {entity["id"]: entity["name"] for entity in result["entities"]}
    return [(zero["predicate"]["text"], zero["outside"] or names[zero["entity"]]) for zero in result["zeros"]]


@pytest.mark.parametrize("name", BUNDLED_NAMES)
def test_the_weights_are_small_and_hold_no_pickle(name):
    files = list(BUNDLED.with_name(name).iterdir())
    assert {file.suffix for file in files} == {".json", ".safetensors"}
    assert sum(file.stat().st_size for file in files) <= 25_000_000


def test_a_downloaded_encoder_needs_no_network(resolve, hub):
    assert modeling_zar.load()(KOREAN) == resolve(KOREAN)
    assert hub.requests == []


def test_a_whole_result(resolve):
    result = resolve({"id": "d1", "text": KOREAN})
    assert result["zeros"][0].pop("score") > 0.8
    girl = {"start": 0, "end": 2, "text": "소녀"}
    zero = {"predicate": {"start": 16, "end": 19, "text": "빌렸다"}, "role": "subject", "position": 13}
    assert result == {
        "id": "d1",
        "text": KOREAN,
        "language": "ko",
        "zeros": [zero | {"antecedent": girl, "entity": 0, "outside": None}],
        "entities": [{"id": 0, "name": "소녀", "mentions": [girl]}],
        "restored": "소녀는 도서관에 갔다. 소녀가 책을 빌렸다.",
    }


def test_the_readme_shows_real_output(resolve, root):
    rows = re.findall(
        r"^\| (?:Korean|Arabic|Japanese|Spanish) \| ([^|]+) \| ([^|]+) \|$",
        (root / "README.md").read_text("utf-8"),
        re.M,
    )
    assert len(rows) == 4
    for text, restored in rows:
        assert resolve(text)["restored"] == restored.replace("**", "")
    assert render(resolve(KOREAN)).splitlines()[0] in (root / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    "text",
    [
        KOREAN[:-1],
        "\ufeff" + KOREAN.replace(". ", ".\r\n"),
        KOREAN.replace(". ", ". 😀👍🏽 "),
        unicodedata.normalize("NFD", KOREAN),
        KOREAN.replace(" ", "\u00a0").replace("책", "\u200b책"),
        KOREAN.replace(". ", ". </s> <mask> *pro* "),
        f"<p>{KOREAN}</p>",
    ],
)
def test_untidy_text(resolve, text):
    result = resolve(text)
    check_result(result, text)
    assert [tuple(unicodedata.normalize("NFC", part) for part in pair) for pair in answers(result)] == [
        ("빌렸다", "소녀")
    ]


@pytest.mark.xfail(reason="the model keeps the first subject: see the README's limits", strict=True)
def test_a_zero_follows_a_change_of_subject(resolve):
    text = "민준은 시장에서 수박을 샀다. 집에 와서 동생과 나누어 먹었다. 동생은 배가 불렀다. 그래서 일찍 잠들었다."
    assert answers(resolve(text))[-1] == ("잠들었다", "동생")


def test_arabic_marks_change_nothing(resolve):
    result = resolve("فَتَحَ الطَّبِيـــبُ البَابَ. ثُمَّ جَلَسَ.")
    assert result["restored"] == "فَتَحَ الطَّبِيـــبُ البَابَ. ثُمَّ جَلَسَ الطَّبِيـــبُ."


def test_a_sentence_longer_than_a_window(resolve):
    text = "En la mesa había " + "pan, queso, fruta, vino, " * 70 + "y más cosas. " + SPANISH
    assert answers(resolve(text))[-1] == ("borró", "La maestra")


def test_one_very_long_word(resolve):
    text = "a" * 20_000 + ". " + SPANISH
    result = resolve(text, language="es")
    check_result(result, text)
    assert result["zeros"][-1]["predicate"]["text"] == "borró"


def test_one_word(resolve):
    for word in ("갔다", "도서관"):
        result = resolve(word)
        assert (result["language"], result["entities"], result["restored"]) == ("ko", [], word)


def test_each_language_has_its_own_default_threshold(resolve, monkeypatch):
    monkeypatch.setattr(resolve.model.config, "thresholds", {"es": 1.0})
    spanish, korean = "Ana abrió la puerta. Después salió.", "민수는 문을 열었다. 그리고 밖으로 나갔다."
    assert resolve(spanish)["restored"] == spanish != resolve(spanish, threshold=0.5)["restored"]
    assert resolve(korean)["restored"] != korean


def windows(resolve, text):
    return EncodedText(PlainText(text), resolve.tokenizer, resolve.model.config).windows


def test_a_name_that_returns_after_fifty_windows_joins_its_chain(root):
    resolve = modeling_zar.load(device="cpu", dtype="int8")
    others = "\n".join(document.text for document in read_corpus(root / "recipes/everyday/es-train.jsonl")) + "\n"
    between = others * (50 // (len(windows(resolve, others)) - 1) + 1)
    assert len(windows(resolve, between)) >= 50
    text = f"Tomás Arriaga cuidaba el faro. Vivía solo.\n{between}Tomás Arriaga volvió por fin. Encendió la luz."
    result = resolve(text)
    mentions = result["entities"][result["zeros"][-1]["entity"]]["mentions"]
    assert [mention["start"] for mention in mentions if mention["text"] == "Tomás Arriaga"] == [0, text.rindex("Tomás")]


TWINS = pytest.mark.parametrize(
    ("story", "one", "other"),
    [
        ("{}는 의사이다. 큰 병원에서 일한다. 매일 환자를 돌본다.\n", "김수아", "박현우"),
        ("يعمل {} في مستشفى كبير. يعالج المرضى كل يوم. ثم يعود إلى البيت.\n", "سمير حداد", "خالد منصور"),
        ("{}は医者だ。大きな病院で働いている。毎日患者を診る。\n", "山本健", "佐藤誠"),
        ("{} es médico. Trabaja en un hospital grande. Atiende a muchos niños.\n", "Pablo Ortega", "Andrés Molina"),
    ],
)


@TWINS
def test_two_people_are_not_merged_at_the_edge_of_a_window(resolve, root, story, one, other):
    """They have the same story, and a growing text moves the edge through both."""
    twins = story.format(one) + story.format(other)
    language = resolve(twins)["language"]
    filler = [each.text + "\n" for each in read_corpus(root / f"recipes/everyday/{language}-validation.jsonl")]
    before = ""
    while len(resolve.tokenizer(before)["input_ids"]) < 310:
        before += filler.pop()
    after, texts = "".join(filler), {}
    for size in range(0, len(after), 5):
        text = before + twins + after[:size]
        encoded = EncodedText(PlainText(text), resolve.tokenizer, resolve.model.config)
        edge = encoded.offsets[encoded.windows[-1].owned, 0]
        if len(encoded.windows) == 2 and len(before) + 1 < edge < len(before + twins) - 1:
            texts.setdefault(edge, text)
    assert len(texts) >= 4
    for text, result in zip(texts.values(), resolve(list(texts.values())), strict=True):
        names = [{mention["text"] for mention in entity["mentions"]} for entity in result["entities"]]
        assert not any({one, other} <= own for own in names)
        for name in (one, other):
            first = next(zero for zero in result["zeros"] if zero["predicate"]["start"] > text.index(name))
            assert name in names[first["entity"]]


@pytest.mark.xfail(reason="see the limits in the README and docs/speed.md")
@TWINS
def test_two_people_stay_apart_in_tiny_windows(resolve, monkeypatch, story, one, other):
    """They have the same story, and the second window starts between them or inside either."""
    text, cuts = story.format(one) + story.format(other), set()
    tokens = len(resolve.tokenizer(text)["input_ids"])
    for size in (tokens // 2 + 4, tokens * 2 // 3, tokens - 1):
        monkeypatch.setattr(resolve.model.config, "window_size", size)
        cuts.add(windows(resolve, text)[1])
        result = resolve(text)
        for entity in result["entities"]:
            assert not {one, other} <= {mention["text"] for mention in entity["mentions"]}
        assert (answers(result)[0][1], answers(result)[-1][1]) == (one, other)
    assert len(cuts) > 1
