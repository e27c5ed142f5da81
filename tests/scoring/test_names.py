import random

import pytest
from markup import document

from modeling_zar.model.calibration import calibrated
from modeling_zar.scoring.counts import Count
from modeling_zar.scoring.names import judged_scores, name_counts
from modeling_zar.scoring.report import calibration_error
from modeling_zar.scoring.zeros import Judge
from modeling_zar.training.calibrating import choose_threshold, fit_line

STORY = "[1 Ana] vio a [2 Luis] y {{s1 sonrió}}. Luego {{s1 cenó}}. Luego {{s{} durmió}}. Hoy {{s{} llueve}}."


def pair():
    """Two right zeros, a wrong name, and a name for what has none."""
    gold, predicted = document(STORY.format(2, "X"), "es"), document(STORY.format(1, 2), "es")
    for zero, score in zip(predicted.zeros, (0.9, 0.8, 0.6, 0.3), strict=True):
        zero.score, zero.antecedent = score, predicted.entities[zero.entity][0]
    return Judge(gold), predicted


def test_only_written_names_count():
    assert name_counts(*pair(), [0, 0.5, 0.55, 0.7, 1]) == [
        Count(1, 3, 1, 2),
        Count(1, 2, 1, 2),
        Count(1, 2, 1, 2),
        Count(1, 1, 1, 2),
        Count(0, 0, 0, 2),
    ]
    assert choose_threshold([pair()]) == 0.62


def test_scores_are_judged_for_every_zero():
    judged = list(judged_scores(*pair()))
    assert judged == [(0.9, True), (0.8, True), (0.6, False), (0.3, False)]
    assert calibration_error(judged) == pytest.approx(100 * (0.1 + 0.2 + 0.6 + 0.3) / 4)


def test_links_to_an_earlier_sentence_count_apart():
    judge, predicted = pair()
    assert judge.by_distance(predicted) == {"same_sentence": Count(1, 1, 1, 1), "earlier_sentence": Count(1, 2, 1, 2)}


def test_the_fit_finds_how_overconfident_scores_are():
    draw, line = random.Random(0), [0.5, -0.4]
    judged = [(score := draw.random(), draw.random() < calibrated(score, line)) for _ in range(5000)]
    assert fit_line(judged) == pytest.approx(line, abs=0.06)
    assert (
        calibration_error([(calibrated(score, line), right) for score, right in judged]) < calibration_error(judged) / 3
    )
