import pytest

import pointer_network
import problems
import structural_svm
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.scoring.counts import total
from modeling_zar.scoring.zeros import Judge


@pytest.mark.parametrize("name", ["svm", "pointer"])
def test_a_baseline_learns_more_than_none(root, name, monkeypatch):
    monkeypatch.setattr(structural_svm, "PENALTIES", (3.0,))
    training, held_out = (list(read_corpus(root / f"recipes/everyday/ko-{s}.jsonl")) for s in ("train", "validation"))
    examples = [one for document in training for one in problems.problems(document, 3)]
    if name == "svm":
        choose = structural_svm.train(examples, examples)
    else:
        choose = pointer_network.train(examples, examples, [document.text.split() for document in training])

    def accuracy(chooser):
        pairs = zip(held_out, problems.resolve(chooser, held_out, 3), strict=True)
        return total(Judge(gold).with_given_zeros(own, 3) for gold, own in pairs)["accuracy"].f1

    assert accuracy(choose) > accuracy(lambda asked: [0] * len(asked)) + 10
