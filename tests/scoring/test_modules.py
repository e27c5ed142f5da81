import json
import re

import evaluate
import pytest
from markup import document

from modeling_zar.corpora.jsonl import to_record
from modeling_zar.scoring import metric_path


def _cases(folder):
    for line in (folder / "expected.jsonl").read_text().splitlines():
        case = json.loads(line)
        yield case, (folder / case["key"]).read_text(), (folder / case["response"]).read_text()


def _differences(case, found):
    return [
        (case["response"], case["match"], name, key, value, round(found[name][key], 2))
        for name, figures in case["scores"].items()
        for key, value in figures.items()
        if abs(found[name][key] - value) > 0.011  # the reference scorer cuts its figures off, without rounding
    ]


def _conll_entities(text):
    """Entities in the order in which the file first opens them."""
    entities, unclosed = {}, {}
    rows = [line.split()[-1] for line in text.splitlines() if line.strip() and not line.startswith("#")]
    for index, cell in enumerate(rows):
        for opens, entity, closes in re.findall(r"(\(?)(\d+)(\)?)", cell):
            if opens:
                entities.setdefault(entity, [])
                unclosed.setdefault(entity, []).append(index)
            if closes:
                entities[entity].append([unclosed[entity].pop(), index + 1])
    return list(entities.values())


def test_equal_to_the_corefud_scorer(shared):
    metric = evaluate.load(metric_path("corefud"))
    cases = list(_cases(shared / "formats/corefud-scorer-cases"))
    differences = []
    for case, key, response in cases:
        differences += _differences(case, metric.compute(predictions=[response], references=[key], match=case["match"]))
    assert len(cases) > 100
    assert differences == []


def test_equal_to_the_conll_scorer(shared):
    metric = evaluate.load(metric_path("coreference"))
    cases = list(_cases(shared / "formats/conll-scorer-cases"))
    differences = []
    for case, key, response in cases:
        predictions, references = [_conll_entities(response)], [_conll_entities(key)]
        found = metric.compute(predictions=predictions, references=references, singletons=case["singletons"])
        differences += _differences(case, found)
    assert len(cases) > 30
    assert differences == []


def test_coreference_module():
    gold, predicted = [[[0, 1], [2, 3], [4, 5]], [[8, 9]]], [[[0, 1], [2, 3]]]
    found = evaluate.load(metric_path("coreference")).compute(predictions=[predicted], references=[gold])
    assert (found["muc"]["recall"], found["bcub"]["precision"], found["ceafe"]["f1"]) == (50, 100, pytest.approx(80))


def test_zeros_module():
    gold = to_record(document("[1 Ana] vino. {s1 Cenó} y {s1 durmió}.", "es"))
    result = to_record(document("[1 Ana] vino. {s1 Cenó} y durmió.", "es"))
    result["zeros"][0]["antecedent"] = {"start": 0, "end": 3}
    inputs = {"predictions": [json.dumps(result)], "references": [json.dumps(gold)]}
    metric = evaluate.load(metric_path("zeros"))
    assert metric.compute(**inputs)["resolution"] == {"precision": 100, "recall": 50, "f1": pytest.approx(200 / 3)}
    assert metric.compute(**inputs, given=True) == {"accuracy": 50}
