"""From the network's probability, which is too sure of itself, to `score`."""

import math
from collections.abc import Sequence

SCORE_DIGITS = 5  # another batch can move a score's last digit, and scores agree within 1e-4
MARGIN = 0.01  # bounds the log odds, so that rounding noise near 0 and 1 stays small


def log_odds(probability: float) -> float:
    inside = MARGIN + (1 - 2 * MARGIN) * probability
    return math.log(inside / (1 - inside))


def calibrated(probability: float, line: Sequence[float] | None) -> float:
    """Platt scaling by `line`, a slope and a bias; without one, the probability itself."""
    if line:
        probability = 1 / (1 + math.exp(-line[0] * log_odds(probability) - line[1]))
    return round(probability, SCORE_DIGITS)
