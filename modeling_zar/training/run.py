"""`train.py`: from a recipe to a folder that `zar resolve --model` loads."""

import dataclasses
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file, save_file
from transformers import set_seed

from ..corpora.formats import read_corpus
from ..hub.publishing import full_name, publish_model
from ..loading import model_file
from ..model.document import Document
from ..model.errors import InputError
from ..model.languages import language_of
from .building import build_config, build_model
from .features import Collator
from .mixing import coverage_table, training_set
from .recipe import Corpus, Recipe, parse_recipe
from .trainer import ZarTrainer

RECORD = "run.json"
ADAPTER = "adapter_model.safetensors"
_MODEL_FILES = ("config.json", "adapter_config.json", "*.safetensors", "*.safetensors.index.json", "token*.json")


def _validation(corpora: Sequence[Corpus]) -> dict[str, list[Document]]:
    sets = {}
    for corpus in corpora:
        documents = list(read_corpus(corpus.path))
        if not documents:
            raise InputError(f"{corpus.path} holds no text")
        for document in documents:
            document.language = document.language or language_of(document.text)
        sets["/".join(corpus.path.with_suffix("").parts[-2:])] = documents
    return sets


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


def _resume_from(recipe: Recipe, record: dict[str, object]) -> str | None:
    """Carry on a run that was cut short. Never replace a finished model, or mix two runs in one folder."""
    if recipe.arguments.resume_from_checkpoint:
        return str(recipe.arguments.resume_from_checkpoint)
    folder = Path(str(recipe.arguments.output_dir))
    if (folder / "config.json").exists():
        raise InputError(f"{folder} already holds a model: remove it or choose another --output_dir")
    last = _last_checkpoint(folder)
    if last is None:
        return None
    earlier = json.loads((folder / RECORD).read_text(encoding="utf-8")) if (folder / RECORD).exists() else {}
    if any(earlier.get(key) != record[key] for key in ("settings", "corpora")):
        raise InputError(f"{folder} holds checkpoints of other settings or data: choose another --output_dir")
    print(f"Resuming from {last}")
    return str(last)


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
    settings, arguments = recipe.settings, recipe.arguments
    folder = Path(str(arguments.output_dir))
    repo = recipe.publish_as and full_name(recipe.publish_as)  # a bad login shows before training, not after
    set_seed(arguments.seed)
    config, tokenizer = build_config(settings)
    validation = _validation(recipe.validation)
    dataset, mix, languages, corpora = training_set(recipe.train, tokenizer, config, arguments.seed)
    config.languages = sorted({*config.languages, *languages})
    print(coverage_table(corpora), flush=True)

    chosen = {key: value for key, value in dataclasses.asdict(settings).items() if key != "data_dir"}
    record: dict[str, object] = {"command": ["python", "train.py", *argv], "settings": chosen, "corpora": corpora}
    if config.continues_model and (parent := model_file(str(config.encoder_name), RECORD)):
        record["parent"] = json.loads(parent.read_text(encoding="utf-8"))  # its corpora keep their credit
    checkpoint = _resume_from(recipe, record)
    trainer = ZarTrainer(
        model=build_model(config, settings, arguments.bf16),
        args=arguments,
        train_dataset=dataset,
        data_collator=Collator(tokenizer, config),
        processing_class=tokenizer,
        mix=mix,
        validation=validation,
        head_learning_rate=settings.head_learning_rate,
    )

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
        _keep(best, folder, settings.save_float16)
        print(f"Kept {best.name}. Try: zar resolve --model {folder} --text '...'")
        if repo:
            publish_model(repo, str(folder), bool(arguments.hub_private_repo))
