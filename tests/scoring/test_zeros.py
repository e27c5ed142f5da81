import pytest
from markup import document

from modeling_zar.model.document import Span
from modeling_zar.scoring.baselines import baseline
from modeling_zar.scoring.chains import exact_match_counts
from modeling_zar.scoring.counts import Count, scores
from modeling_zar.scoring.report import intervals
from modeling_zar.scoring.zeros import Judge


def prediction(marked):
    found = document(marked)
    for zero in found.zeros:
        zero.antecedent = None if zero.entity is None else found.entities[zero.entity][0]
    return found


def test_detection_is_one_to_one_by_role():
    counts = Judge(document("{sX aa bb} {oX cc}")).from_raw_text(prediction("{sX aa} {sX bb} {sX cc}"))
    assert (counts["detection"], counts["detection_objects"]) == (Count(1, 3, 1, 1), Count(0, 0, 0, 1))


@pytest.mark.parametrize(("language", "hits"), [("ko", [1, 0]), ("ja", [1, 0]), ("es", [0, 1]), ("ar", [0, 1])])
def test_resolution_compares_the_head_side(language, hits):
    judge = Judge(document("[1 aa bb] {s1 cc}", language))
    answers = ("aa [1 bb] {s1 cc}", "[1 aa] bb {s1 cc}")
    assert [judge.from_raw_text(prediction(answer))["resolution"].right for answer in answers] == hits


def test_resolution_leaves_out_later_and_outside_referents():
    judge = Judge(document("aa {s1 bb} [1 cc] {sA dd}", "es"))
    assert judge.from_raw_text(prediction("aa {s1 bb} [1 cc] {sX dd}"))["resolution"] == Count(0, 0, 0, 0)
    assert judge.from_raw_text(prediction("[1 aa] {s1 bb} cc dd"))["resolution"] == Count(0, 1, 0, 0)


def test_any_alternative_is_right():
    gold = document("[1 aa] [2 bb] {s1 cc}", "ja")
    gold.zeros[0].alternatives = (1,)
    assert Judge(gold).from_raw_text(prediction("aa [1 bb] {s1 cc}"))["resolution"].f1 == 100


def test_accuracy_in_a_window():
    judge = Judge(document("[1 Ana] vino. Llovía. {s1 Cenó}.", "es"))
    none, name = prediction("Ana vino. Llovía. {sX Cenó}."), prediction("[1 Ana] vino. Llovía. {s1 Cenó}.")
    assert [judge.with_given_zeros(none, window)["accuracy"].f1 for window in (0, 1, 2, None)] == [100, 100, 0, 0]
    assert [judge.with_given_zeros(name, window)["accuracy"].f1 for window in (1, None)] == [100, 100]


def test_accuracy_compares_head_words_or_base_phrases():
    assert (
        Judge(document("[1 소녀]는 {s1 갔다}", "ko"))
        .with_given_zeros(prediction("[1 소녀는] {s1 갔다}"))["accuracy"]
        .right
    )
    gold = document("[1 少女]は{s1 来た}", "ja")
    gold.words = [Span(0, 3), Span(3, 5)]
    assert Judge(gold).with_given_zeros(prediction("[1 少]女は{s1 来た}"))["accuracy"].right


def test_baselines():
    gold = document("[1 aa] [2 bb] {s2 cc} [1 dd]", "es")
    answers = [baseline(name, Judge(gold), gold).zeros[0].antecedent for name in ("none", "nearest", "first")]
    assert answers == [None, Span(3, 5), Span(0, 2)]


def test_conll_counts_zeros_as_mentions():
    gold = document("[1 aa] {s1 bb} {s1 cc}")
    assert scores(exact_match_counts(gold, document("[1 aa] {s1 b}b {s1 cc}")))["conll"]["f1"] == 100
    assert exact_match_counts(gold, document("[1 aa] {s1 bb} {sX cc}"))["muc"] == Count(1, 1, 1, 2)


def test_intervals_resample_documents():
    names = ("resolution", "accuracy", "muc", "bcub", "ceafe")
    documents = [dict.fromkeys(names, Count(right, 10, right, 10)) for right in (0, 10) * 50]
    assert intervals(documents)["resolution"] == pytest.approx([40, 60], abs=2)
