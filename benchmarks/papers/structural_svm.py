"""A structural SVM: one weight vector scores every word of the window and "none", with a margin between the best
right choice and each wrong one. The loss is the squared hinge, which SciPy's L-BFGS solves.

The paper names no features. Ours come from the words alone, as its section 6 asks.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import FeatureHasher

from problems import Chooser, Problem, accuracy

PENALTIES = (3.0, 10.0, 30.0, 100.0)  # chosen among on validation
_HASHER = FeatureHasher(2**18, input_type="string")


def _features(problem: Problem) -> Iterator[list[str]]:
    verb, words = problem.verb.rstrip(".,!?\"'”’"), [word.rstrip(".,!?\"'”’") for word in problem.words]
    yield ["none", f"none {verb[-1:]}", f"none {verb[-2:]}", f"none {verb[:2]}", f"none {len(words).bit_length()}"]
    for index, (word, back) in enumerate(zip(words, problem.sentences_back, strict=True)):
        end, distance = word[-1:], (len(words) - index).bit_length()
        opens = not index or problem.sentences_back[index - 1] != back
        rivals = min(3, sum(later[-1:] == end for later in words[index + 1 :]))
        places = [f"distance {distance}", f"back {back}", f"opens {opens}", f"rivals {rivals}", f"verb {verb[-1:]}"]
        spelling = [f"word {word}", f"end {end}", f"end2 {word[-2:]}", f"start {word[:1]}", f"start2 {word[:2]}"]
        around = [f"before {words[index - 1][-1:] if index else ''}", f"after {[*words, verb][index + 1][-1:]}"]
        yield [*places, *spelling, *around, *(f"{end} {place}" for place in places), f"pair {word[:2]} {verb[:2]}"]


def _chooser(weights: np.ndarray) -> Chooser:
    def choose(asked: Sequence[Problem]) -> list[int]:
        scores = _HASHER.transform(row for one in asked for row in _features(one)) @ weights
        edges = np.cumsum([0, *(len(one.words) + 1 for one in asked)])
        return [int(scores[start:end].argmax()) for start, end in pairwise(edges)]

    return choose


def train(training: Sequence[Problem], validation: Sequence[Problem]) -> Chooser:
    rows = _HASHER.transform(row for one in training for row in _features(one))
    sizes = np.array([len(one.words) + 1 for one in training])
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    right = np.array([choice in one.right for one in training for choice in range(len(one.words) + 1)])

    def best(scores: np.ndarray) -> np.ndarray:
        """The row of each problem's highest score."""
        return np.lexsort((-scores, owner))[starts]

    def objective(weights: np.ndarray, penalty: float) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        with_margin = scores + ~right
        rival, answer = best(with_margin), best(np.where(right, scores, -np.inf))
        slack, pull = with_margin[rival] - scores[answer], np.zeros(len(scores))
        pull[rival] += 2 * slack
        pull[answer] -= 2 * slack
        return penalty * weights @ weights / 2 + slack @ slack, penalty * weights + rows.T @ pull

    start, options = np.zeros(rows.shape[1]), {"maxiter": 80}
    start[:] = np.random.default_rng(0).normal(0, 1e-3, len(start))  # at zero all choices tie
    solved = (minimize(objective, start, args=(p,), jac=True, method="L-BFGS-B", options=options) for p in PENALTIES)
    return max((_chooser(solution.x) for solution in solved), key=lambda choose: accuracy(choose, validation))
