"""A YAML recipe, overridden by command-line arguments. docs/training.md lists the keys."""

import argparse
import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments

from ..corpora.files import UTF8, read_text
from ..corpora.formats import read_corpus
from ..model.configuration import CHOICES
from ..model.document import Document
from ..model.errors import InputError, first_line
from ..model.languages import language_code, language_of
from ..precision import cpu_has_bfloat16

RECIPE_FOLDER = "{recipe}"
TRAINER_DEFAULTS = {
    "per_device_train_batch_size": 2,
    "learning_rate": 6e-4,
    "warmup_steps": 0.05,
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "save_total_limit": 2,
    "logging_steps": 50,
    "metric_for_best_model": "score",
    "greater_is_better": True,
    "remove_unused_columns": False,
    "dataloader_pin_memory": False,
    "report_to": "none",
}


@dataclass
class Corpus:
    name: str
    path: Path
    weight: float = 1.0
    encoding: str = UTF8
    documents: list[Document] | None = None
    """The part of the file that a fold of cross-validation trains on."""

    def read(self) -> list[Document]:
        documents = self.documents or list(read_corpus(self.path, encoding=self.encoding))
        if not documents:
            raise InputError(f"{self.path} holds no text")
        for document in documents:
            document.language = language_code(document.language) if document.language else language_of(document.text)
        return documents


def _variant(name: str, explanation: str) -> Any:
    """A field of the model's config, which keeps its own default unless the recipe sets it."""
    return field(default=None, metadata={"help": explanation} | ({"choices": CHOICES[name]} if name in CHOICES else {}))


@dataclass
class Settings:
    """What a recipe says beyond `TrainingArguments`."""

    train: list[str] = field(default_factory=list, metadata={"help": "Training files, each FILE or FILE=WEIGHT."})
    validation: list[str] = field(default_factory=list, metadata={"help": "Validation files."})
    data_dir: str = field(default=".", metadata={"help": "The folder that corpus files are relative to."})
    encoding: str = field(default=UTF8, metadata={"help": "Of the corpus files, such as cp949."})
    encoder: str = field(default="FacebookAI/xlm-roberta-base", metadata={"help": "An encoder, or a trained model."})
    start_from: str | None = field(default=None, metadata={"help": "A trained adapter to train further."})
    teacher: str | None = field(default=None, metadata={"help": "A trained model to distil onto the encoder."})
    encoder_layers: int = field(default=0, metadata={"help": "Keep the first N layers; 0 keeps all."})
    feed_forward_size: int = field(default=0, metadata={"help": "Keep N units of each such layer; 0 keeps all."})
    encoder_dropout: float = field(default=0.0, metadata={"help": "Dropout inside the encoder: slow on a CPU."})
    attn_implementation: str | None = field(default=None, metadata={"help": "eager is faster in bf16 on a CPU."})
    lora_rank: int = field(default=32, metadata={"help": "0 fine-tunes the whole encoder."})
    lora_first_layer: int = field(default=0, metadata={"help": "Layers below this one stay frozen, which is faster."})
    head_learning_rate: float = field(default=1e-3, metadata={"help": "--learning_rate is the encoder's."})
    window_size: int = field(default=512, metadata={"help": "Tokens in one encoder pass."})
    left_context: int = field(default=96, metadata={"help": "Tokens that a window repeats from the one before."})
    head_size: int = field(default=384, metadata={"help": "The width of mention and zero vectors."})
    joined_share: float = field(default=0.0, metadata={"help": "zar-joint: the share drawn as joined documents."})
    calibrate: bool = field(default=False, metadata={"help": "Fit scores and thresholds on the validation files."})
    save_float16: bool = field(default=False, metadata={"help": "Store the final adapter at half its size."})
    freeze_encoder: bool = field(default=False, metadata={"help": "Train the heads alone."})
    folds: int = field(default=0, metadata={"help": "Cross-validate over this many folds of the training documents."})
    model_type: str | None = field(default=None, metadata={"help": "zar-joint by default, or zar-antecedent."})
    strategy: str | None = _variant("strategy", "zar-joint: how zeros enter the model.")
    cluster_mention: str | None = _variant("cluster_mention", "The mention that shows a cluster to a pipeline's zero.")
    head: str | None = _variant("head", "zar-antecedent: what is added to the encoder.")
    layer_b_size: int | None = _variant("layer_b_size", "The width of zb2's layer B.")
    lstm_size: int | None = _variant("lstm_size", "The width of zbl's LSTM.")
    token_scheme: str | None = _variant("token_scheme", "The tokens of a word or morpheme that carry its label.")
    units: str | None = _variant("units", "What the encoder reads.")
    morpheme_scheme: str | None = _variant("morpheme_scheme", "The morphemes of a word that carry its label.")
    search_window: str | None = _variant("search_window", "Sentences searched before the zero's own, or `all`.")
    gamma: float | None = _variant("gamma", "The lowest probability of an antecedent.")
    tune_gamma: bool = field(default=False, metadata={"help": "Choose gamma on the validation files."})
    train_windows: list[int] = field(default_factory=list, metadata={"help": "Search windows to mix in training."})


@dataclass
class Recipe:
    settings: Settings
    arguments: TrainingArguments
    train: list[Corpus]
    validation: list[Corpus]
    publish_as: str | None
    argv: Sequence[str]


def _read(path: Path) -> dict[str, Any]:
    content = read_text(path, None)
    try:
        values = yaml.safe_load(content)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {min(mark.line + 1, len(content.splitlines()))}" if mark else ""
        raise InputError(f"{path}{line}: broken YAML: {getattr(error, 'problem', first_line(error))}") from error
    if not isinstance(values, dict):
        raise InputError(f"{path}: a recipe must be a mapping of settings")
    known = {f.name for kind in (Settings, TrainingArguments) for f in dataclasses.fields(kind)}
    if unknown := [str(key) for key in values if key not in known]:
        raise InputError(f"{path}: unknown settings: {', '.join(unknown)}")
    return values


def _as_arguments(values: dict[str, Any]) -> list[str]:
    """A recipe's values go through the same parser as the command line's, so they get the same checks."""
    arguments = []
    for key, value in values.items():
        if key in ("train", "validation") and isinstance(value, dict):
            value = [f"{name}={weight}" for name, weight in value.items()]
        if value is not None and value != []:
            items = value if isinstance(value, list) else [json.dumps(value) if isinstance(value, dict) else value]
            arguments += [f"--{key}", *map(str, items)]
    return arguments


def _corpus(entry: str, settings: Settings, recipe: Path) -> Corpus:
    name, _, number = entry.rpartition("=")
    try:
        weight = float(number) if name else 1.0
    except ValueError:
        name, weight = entry, 1.0
    name = name or entry
    if not 0 < weight < float("inf"):
        raise InputError(f"the weight of {name} must be above 0")
    path = Path(settings.data_dir) / name.replace(RECIPE_FOLDER, str(recipe.resolve().parent))
    return Corpus(name, path, weight, settings.encoding)


def parse_recipe(argv: Sequence[str]) -> Recipe:
    parser = HfArgumentParser(
        (Settings, TrainingArguments),  # type: ignore[arg-type]
        usage="python train.py RECIPE [--data_dir DIR] [--output_dir DIR] [--any_training_argument ...]",
        formatter_class=argparse.HelpFormatter,
    )
    if not argv or argv[0].startswith("-"):
        parser.parse_known_args([argument for argument in argv if argument in ("-h", "--help")])
        raise InputError("name a recipe first: python train.py recipes/quick.yaml")
    path = Path(argv[0])
    values = {"output_dir": f"runs/{path.stem}", **TRAINER_DEFAULTS, **_read(path)}
    chosen = vars(parser.parse_args([*_as_arguments(values), *argv[1:]]))
    settings = Settings(**{f.name: chosen.pop(f.name) for f in dataclasses.fields(Settings)})
    if not settings.train:
        raise InputError(f"{path} names no training files under `train`")
    if not 0 <= settings.joined_share <= 1:
        raise InputError("--joined_share must be from 0 to 1")
    for name in ("tune_gamma", "calibrate"):
        if getattr(settings, name) and not settings.validation:
            raise InputError(f"--{name} needs validation files: name some, or pass --{name} false")
    if settings.folds and chosen["push_to_hub"]:
        raise InputError("--folds trains several models, so it cannot go with --push_to_hub")
    if chosen["label_smoothing_factor"]:
        raise InputError("--label_smoothing_factor does not work with this model: it would replace the loss")
    if chosen["hub_token"]:
        raise InputError("--hub_token would be stored with the run: use `hf auth login` or HF_TOKEN")
    # Trainer's own push would upload checkpoints, a pickle and a stock card.
    publish_as = chosen["hub_model_id"] or Path(chosen["output_dir"]).resolve().name if chosen["push_to_hub"] else None
    chosen["push_to_hub"] = False
    if not settings.validation:
        chosen |= {"eval_strategy": "no", "metric_for_best_model": None}
    if not torch.accelerator.is_available():
        chosen["use_cpu"] = True  # or Trainer refuses bf16, and several processes do not find each other
    forced = any(argument.partition("=")[0] == "--bf16" for argument in argv)
    if chosen["bf16"] and chosen["use_cpu"] and not forced and not cpu_has_bfloat16():
        print("This CPU has no bfloat16 instructions: training in float32.")
        chosen["bf16"] = False
    try:
        arguments = TrainingArguments(**chosen)
    except ValueError as error:
        raise InputError(first_line(error)) from error
    train, validation = (
        [_corpus(entry, settings, path) for entry in entries] for entries in (settings.train, settings.validation)
    )
    return Recipe(settings, arguments, train, validation, publish_as, argv)
