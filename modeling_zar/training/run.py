"""`train.py`: from a recipe to a folder that `zar resolve --model` loads."""

import dataclasses
import json
import shutil
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from transformers import DataCollatorForTokenClassification, set_seed

from ..hub.publishing import full_name, publish_model
from ..loading import locate, model_file
from ..model.configuration import ZarJointConfig
from ..model.errors import InputError
from ..model.pretrained import PAD_MULTIPLE
from .building import build_config, build_model, is_new
from .calibrating import calibrate
from .distilling import SAMPLE_ROWS, Teacher
from .features import Collator
from .folds import cross_validate
from .mixing import coverage_table, training_set
from .recipe import Recipe, parse_recipe
from .trainer import ZarTrainer
from .validation import plot_gamma

RECORD = "run.json"
ADAPTER = "adapter_model.safetensors"
_MODEL_FILES = ("config.json", "adapter_config.json", "*.safetensors", "*.safetensors.index.json", "token*.json")


def _last_checkpoint(folder: Path) -> Path | None:
    """The newest checkpoint whose state, which Trainer writes last, is whole."""
    numbered = [path for path in folder.glob("checkpoint-*") if path.name.rpartition("-")[2].isdigit()]
    for path in sorted(numbered, key=lambda path: -int(path.name.rpartition("-")[2])):
        try:
            json.loads((path / "trainer_state.json").read_text(encoding="utf-8"))
        except (OSError, ValueError):
            continue
        return path
    return None


def _same_run(folder: Path, record: dict[str, Any]) -> bool:
    """The folder's run has these settings and data. Settings that its release did not have are not compared."""
    if not (folder / RECORD).exists():
        return False
    earlier = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    return earlier["corpora"] == record["corpora"] and record["settings"] == record["settings"] | earlier["settings"]


def _resume_from(recipe: Recipe, record: dict[str, Any]) -> str | None:
    """Carry on a run that was cut short. Never replace a finished model, or mix two runs in one folder."""
    if recipe.arguments.resume_from_checkpoint:
        return str(recipe.arguments.resume_from_checkpoint)
    folder = Path(str(recipe.arguments.output_dir))
    if (folder / "config.json").exists():
        raise InputError(f"{folder} already holds a model: remove it or choose another --output_dir")
    last = _last_checkpoint(folder)
    if last is None:
        return None
    if not _same_run(folder, record):
        raise InputError(f"{folder} holds checkpoints of other settings or data: choose another --output_dir")
    print(f"Resuming from {last}")
    return str(last)


def _record_of(model: str) -> Path | None:
    """A model's `run.json`. A checkpoint's is that of the run which holds it."""
    folder = Path(model).absolute()
    if folder.match("checkpoint-*") and (folder.parent / RECORD).exists():
        return folder.parent / RECORD
    return model_file(model, RECORD)


def _keep(checkpoint: Path, folder: Path, float16: bool) -> None:
    """Copy a checkpoint's model, without the optimizer's state. The config goes last: it marks a finished run."""
    for pattern in reversed(_MODEL_FILES):
        for file in checkpoint.glob(pattern):
            if float16 and file.name == ADAPTER:
                weights = {name: tensor.half() for name, tensor in load_file(file).items()}
                save_file(weights, folder / ADAPTER, metadata={"format": "pt"})
            else:
                shutil.copyfile(file, folder / file.name)


def main(argv: Sequence[str]) -> None:
    recipe = parse_recipe(argv)
    if recipe.settings.folds:
        cross_validate(recipe, train)
    else:
        train(recipe)


def train(recipe: Recipe) -> None:
    settings, arguments = recipe.settings, recipe.arguments
    folder = Path(str(arguments.output_dir))
    repo = recipe.publish_as and full_name(recipe.publish_as)  # a bad login shows before training, not after
    set_seed(arguments.seed)
    config, tokenizer = build_config(settings)
    validation = {"/".join(corpus.path.with_suffix("").parts[-2:]): corpus.read() for corpus in recipe.validation}
    dataset, mix, languages, corpora = training_set(recipe, tokenizer, config)
    config.languages = sorted({*config.languages, *languages})
    print(coverage_table(corpora), flush=True)

    chosen = {key: value for key, value in dataclasses.asdict(settings).items() if key != "data_dir"}
    record: dict[str, Any] = {"command": ["python", "train.py", *recipe.argv], "settings": chosen, "corpora": corpora}
    earlier = settings.start_from or (config.continues_model and config.encoder_name) or settings.teacher
    if earlier and (parent := _record_of(locate(earlier))):
        record["parent"] = json.loads(parent.read_text(encoding="utf-8"))  # its corpora keep their credit
    if settings.folds and (folder / "config.json").exists() and _same_run(folder, record):
        return
    checkpoint = _resume_from(recipe, record)
    multiple = None if config.window_size % PAD_MULTIPLE else PAD_MULTIPLE
    padding = DataCollatorForTokenClassification(tokenizer, pad_to_multiple_of=multiple)
    trainer = ZarTrainer(
        model=build_model(config, settings, arguments.bf16),
        args=arguments,
        train_dataset=dataset,
        data_collator=Collator(tokenizer, config) if isinstance(config, ZarJointConfig) else padding,
        processing_class=tokenizer,
        mix=mix,
        validation=validation,
        settings=settings,
        teacher=Teacher(settings.teacher, arguments.device, arguments.bf16) if settings.teacher else None,
    )
    if trainer.teacher and is_new(config, settings) and not checkpoint:
        sample = trainer.data_collator([dataset[row] for row in islice(mix, SAMPLE_ROWS)])["texts"]
        with trainer.accelerator.autocast():
            trainer.teacher.start(trainer.model, sample)

    def write_record() -> None:
        if arguments.should_save:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / RECORD).write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    write_record()
    trainer.train(resume_from_checkpoint=checkpoint)
    state = trainer.state
    best = Path(state.best_model_checkpoint or folder / f"checkpoint-{state.global_step}")
    if not best.exists():
        trainer.save_model(str(best))
    record |= {"steps": state.global_step, "kept": best.name, "log": state.log_history}
    write_record()
    if arguments.should_save:
        for entry in state.log_history:
            if "eval_gamma" in entry and best.name == f"checkpoint-{entry['step']}":
                plot_gamma(entry, folder / "gamma.png")
        if settings.calibrate:
            calibrate(best, (one for own in validation.values() for one in own), arguments.device)
        _keep(best, folder, settings.save_float16)
        print(f"Kept {best.name}. Try: zar resolve --model {folder} --text '...'")
        if repo:
            publish_model(repo, str(folder), bool(arguments.hub_private_repo))
