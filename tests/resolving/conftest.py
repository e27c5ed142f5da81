import json

import pytest


@pytest.fixture
def corpus(root, tmp_path):
    """Writes `in.jsonl`, of several batches of uneven documents, and returns its ids."""

    def write(count):
        lines = (root / "recipes/everyday/es-validation.jsonl").read_text("utf-8").splitlines()
        texts = [json.loads(line)["text"] for line in lines]
        records = [{"id": i, "text": texts[i % len(texts)][:20], "language": "es"} for i in range(count)]
        records[1]["text"] = " ".join(texts)
        for record in records[128:256]:
            record["predicates"] = []  # a whole batch without zeros
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return list(range(count))

    return write
