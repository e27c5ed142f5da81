"""`zar data build`: the stand-off labels joined to their upstream text, with a data set card."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from huggingface_hub import DatasetCard, DatasetCardData

from ..corpora.jsonl import read_records
from ..hub.cards import TEMPLATES
from ..hub.credits import credit_for
from ..model.errors import InputError
from .upstream import SOURCES, upstream_documents

LABELS = Path(__file__).parent / "labels"
FOLDER = "model-labelled"
LANGUAGES, SPLITS = ("ko", "ar"), ("train", "validation", "test")
EXTRA = "ko-extra.jsonl"


def _fields(**types: str) -> list[dict[str, Any]]:
    return [{"name": name, "dtype": dtype} for name, dtype in types.items()]


# Stated, since a column that is null all through one file would get another type there.
_FEATURES = [
    *_fields(id="string", language="string", source="string", genre="string"),
    {"name": "origin", "struct": _fields(key="string", start="int64", end="int64")},
    *_fields(text="string"),
    {"name": "entities", "list": {"list": {"list": "int64"}}},
    {
        "name": "zeros",
        "list": [{"name": "predicate", "list": "int64"}, *_fields(role="string", entity="int64", outside="string")],
    },
]


def _card(files: dict[str, list[dict[str, Any]]], name: str) -> DatasetCard:
    parts = {code: [file for file in files if file.startswith(code)] for code in LANGUAGES}
    used = {record["source"] for own in files.values() for record in own}
    data = DatasetCardData(
        language=list(LANGUAGES),
        license="cc-by-sa-4.0",
        annotations_creators="machine-generated",
        pretty_name="Model-labelled Korean and Arabic zero anaphora",
        task_categories=["token-classification"],
        task_ids=["coreference-resolution"],
        configs=[
            {"config_name": code, "data_files": [{"split": Path(f).stem.partition("-")[2], "path": f} for f in own]}
            for code, own in parts.items()
        ],
        dataset_info=[{"config_name": code, "features": json.loads(json.dumps(_FEATURES))} for code in LANGUAGES],
    )
    counts = {
        file: [len(own), sum(len(r["zeros"]) for r in own), sum(len(entity) for r in own for entity in r["entities"])]
        for file, own in files.items()
    }
    return DatasetCard.from_template(
        data,
        template_str=(TEMPLATES / "dataset_card.md").read_text(encoding="utf-8"),
        name=name,
        counts=counts,
        conventions=(Path(__file__).parent / "conventions.md").read_text(encoding="utf-8"),
        credits=dict.fromkeys(credit_for(f"{FOLDER}/{file}") for file in files),
        sources={name: source for name, source in SOURCES.items() if name in used},
    )


def build(
    data_dir: Path, upstream: Path | None = None, overwrite: bool = False, name: str = FOLDER, extra: bool = False
) -> Path:
    """Write the corpus to `data_dir/model-labelled`, where the recipes look. Nothing is written unless all is well."""
    folder = data_dir / FOLDER
    names = [f"{language}-{split}.jsonl" for language in LANGUAGES for split in SPLITS] + [EXTRA] * extra
    if not overwrite and (taken := [file for file in (*names, "README.md") if (folder / file).exists()]):
        raise InputError(f"{folder / taken[0]} exists: pass --overwrite to replace it")
    documents = cache(upstream_documents)

    def with_text(record: dict[str, Any]) -> dict[str, Any]:
        source, origin = record["source"], record["origin"]
        text = documents(source, record["language"], upstream).get(origin["key"], "")[origin["start"] : origin["end"]]
        if hashlib.sha256(text.encode()).hexdigest() != record["sha256"]:
            where = f"{SOURCES[source]['repository']} at {SOURCES[source]['commit']}"
            raise InputError(f"the checksum of {record['id']} differs: its text is not that of {where}")
        return dict(("text", text) if key == "sha256" else (key, value) for key, value in record.items())

    files = {file: [with_text(record) for _, record in read_records(LABELS / file)] for file in names}
    folder.mkdir(parents=True, exist_ok=True)
    for file, records in files.items():
        lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (folder / file).write_text(lines, encoding="utf-8", newline="\n")
    _card(files, name).save(folder / "README.md")
    return folder
