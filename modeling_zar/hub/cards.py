"""A model's card, made from the records that training and evaluation left beside it."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from ..model.configuration import ZarAntecedentConfig
from ..model.document import MAX_CHARACTERS
from ..model.errors import InputError
from ..model.pipeline import TASK
from . import handler
from .credits import credit_for

TEMPLATES = Path(__file__).parent / "templates"
RECORDS = ("run.json", "evaluation.json")
_MEASURES = {
    "detection": "detection F1",
    "resolution": "resolution F1",
    "accuracy": "accuracy with given zeros",
    "conll": "CoNLL F1",
}
_NAMES = {"ar": "Arabic", "es": "Spanish", "ja": "Japanese", "ko": "Korean"}
_EXAMPLES = {
    "ko": ("소녀는 도서관에 갔다. 책을 빌렸다.", "빌렸다"),
    "ar": ("وصلت الطالبة إلى المكتبة. ثم استعارت كتابا.", "استعارت"),
    "ja": ("少女は図書館へ行った。本を借りた。", "借りた"),
    "es": ("La niña fue a la biblioteca. Pidió un libro.", "Pidió"),
}


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise InputError(f"the model's {path.name} is broken JSON: {error}") from error


def _title(file: str) -> str:
    credit = credit_for(file)
    if credit is None:
        return Path(file).name
    return f"{credit.title}, {Path(file).name}" + (" (model-labelled)" if credit.model_labelled else "")


def _scores(run: dict[str, Any], evaluation: dict[str, Any]) -> Iterator[tuple[str, dict[str, float]]]:
    """Each data set's title and figures: those of `evaluate_zar.py`, or else the kept checkpoint's validation."""
    languages = set()
    for group in evaluation.get("groups", []):
        if group["language"] not in languages:  # a language's genres follow its total
            languages.add(group["language"])
            title = f"{group['language']}: {' + '.join(map(_title, group['files']))}"
            yield title, {name: group[name].get("f1", group[name].get("accuracy")) for name in _MEASURES}
    for entry in [] if evaluation else run.get("log", []):
        if "eval_score" in entry and run["kept"] == f"checkpoint-{entry['step']}":
            names = [found[1] for key in entry if (found := re.fullmatch(r"eval_(.*)_(?:conll|accuracy)", key))]
            for name, file in zip(names, run["settings"]["validation"], strict=False):
                own = {measure: entry[key] for measure in _MEASURES if (key := f"eval_{name}_{measure}") in entry}
                yield f"validation: {_title(file)}", own


def _stages(run: dict[str, Any]) -> list[dict[str, Any]]:
    """The runs that led to the model, the first one first."""
    return [*_stages(run["parent"]), run] if "parent" in run else [run]


def _corpora(run: dict[str, Any]) -> Iterator[dict[str, Any]]:
    every = {file: counts for stage in _stages(run) for file, counts in stage.get("corpora", {}).items()}
    for file, counts in every.items():
        yield {"title": _title(file), "credit": credit_for(file), "zeros": 0, **counts}


def _commands(run: dict[str, Any]) -> str:
    lines = "\n".join(shlex.join(stage.get("command", [])) for stage in _stages(run))
    return re.sub(r"(--data_dir[ =])(?:'[^']*'|\S+)", r"\1DIR", lines)


def model_card(folder: Path, config: dict[str, Any], name: str, adapter: bool) -> ModelCard:
    run, evaluation = (_read(folder / record) for record in RECORDS)
    scores, corpora = list(_scores(run, evaluation)), list(_corpora(run))
    results = [
        EvalResult(TASK, title, title, measure, value, task_name="Zero anaphora", metric_name=_MEASURES[measure])
        for title, figures in scores
        for measure, value in figures.items()
    ]
    text, verb = next((own for code, own in _EXAMPLES.items() if code in config["languages"]), ("...", "..."))
    base = config.get("encoder_name")
    data = ModelCardData(
        language=config["languages"],
        license="cc-by-sa-4.0" if any(corpus["credit"] for corpus in corpora) else "unknown",
        base_model=base if base and not os.path.isabs(base) else None,
        library_name="peft" if adapter else "transformers",
        pipeline_tag="token-classification",
        tags=[TASK, "coreference-resolution", "pro-drop"],
        model_name=name,
        eval_results=results or None,
    )
    return ModelCard.from_template(
        data,
        template_str=(TEMPLATES / "model_card.md").read_text(encoding="utf-8"),
        name=name,
        adapter=adapter,
        language_names=[_NAMES.get(code, code) for code in config["languages"]],
        example=text,
        predicate=[text.index(verb), text.index(verb) + len(verb)],
        searches=config["model_type"] == ZarAntecedentConfig.model_type,
        layers=config["text_config"]["num_hidden_layers"],
        measures=_MEASURES,
        scores=scores,
        corpora=corpora,
        command=_commands(run),
        limits=[f"{limit:,}" for limit in (MAX_CHARACTERS, handler.MAX_TEXTS, handler.MAX_CHARACTERS)],
    )
