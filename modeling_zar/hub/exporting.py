"""A model as a complete Hub repository in a folder."""

import json
import os
import shutil
from collections.abc import Collection
from importlib.metadata import requires
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

from ..loading import load, locate, model_file
from ..model.errors import InputError
from ..model.pipeline import TASK
from .cards import RECORDS, model_card

PACKAGE = Path(__file__).parent.parent
ADAPTER_FILES = ("config.json", "adapter_config.json", "adapter_model.safetensors")
# Weights left from an earlier export would be loaded in place of the new ones.
WEIGHT_PATTERNS = (
    "adapter_config.json",
    "adapter_model.safetensors",
    "model*.safetensors",
    "model.safetensors.index.json",
)
_MODEL_NEEDS = ("numpy", "py3langid", "regex", "sentencex", "tqdm")
# The image of Inference Endpoints must keep its own versions: its server does not start under transformers 5.
_IN_THE_IMAGE = "torch>=2.5.1,<3\ntransformers>=4.51.3,<6\n"
_ENTRY = '''"""What the config points at. Transformers 4 copies only the files that this one names."""

from .configuration import ZarAntecedentConfig, ZarJointConfig
from .modeling import ZarForJointCoreference
from .pipeline import ZeroAnaphoraPipeline
from .search import ZarForAntecedentSearch
'''


def requirements(names: Collection[str]) -> str:
    """The package's own ranges for `names`, as a requirements file."""
    known = map(Requirement, requires("modeling-zar") or [])
    return "".join(sorted({f"{one.name}{one.specifier}\n" for one in known if one.name in names}))


def _write_merged(source: str, folder: Path) -> None:
    resolve = load(source, device="cpu")
    config = resolve.model.config
    config.auto_map = {
        "AutoConfig": f"zar.{type(config).__name__}",
        "AutoModelForTokenClassification": f"zar.{type(resolve.model).__name__}",
    }
    config.custom_pipelines = {
        TASK: {"impl": "zar.ZeroAnaphoraPipeline", "pt": ["AutoModelForTokenClassification"], "type": "text"}
    }
    if os.path.isabs(config.encoder_name or ""):  # a folder of the trainer's machine, which merged weights do not need
        config.encoder_name = config.text_config._name_or_path = ""
    # Transformers 4 gives a pipeline no tokenizer unless the config names one, and knows the plain kind by this name.
    kind = type(resolve.tokenizer).__name__
    config.tokenizer_class = "PreTrainedTokenizerFast" if kind == "TokenizersBackend" else kind
    resolve.model.save_pretrained(folder)
    resolve.tokenizer.save_pretrained(folder)
    settings = folder / "tokenizer_config.json"
    values = json.loads(settings.read_text(encoding="utf-8")) | {"tokenizer_class": config.tokenizer_class}
    settings.write_text(json.dumps(values, indent=2), encoding="utf-8")
    code = sorted((PACKAGE / "model").glob("[!_]*.py"))
    for file in (*code, PACKAGE / "hub" / "handler.py"):
        shutil.copyfile(file, folder / file.name)
    imports = "".join(f"from .{file.stem} import __name__ as _\n" for file in code)
    (folder / "zar.py").write_text(_ENTRY + imports, encoding="utf-8")
    needs = [*_MODEL_NEEDS, *["kiwipiepy"] * (getattr(config, "units", None) == "morphemes")]
    (folder / "requirements.txt").write_text(requirements(needs) + _IN_THE_IMAGE, encoding="utf-8")


def _write_adapter(source: str, folder: Path) -> None:
    load(source, device="cpu")  # what does not load is not exported
    for name in ADAPTER_FILES:
        if (file := model_file(source, name)) is None:
            raise InputError(f"{source} has whole weights and no adapter: export it without --adapter")
        shutil.copyfile(file, folder / name)


def export(out: Path, model: str | None = None, adapter: bool = False, overwrite: bool = False, name: str = "") -> None:
    """`name` is what the card calls the model: by default, the folder's name."""
    source = locate(model or None)
    if out.exists():
        if not out.is_dir():
            raise InputError(f"{out} is not a folder")
        if os.path.exists(source) and out.samefile(source):
            raise InputError(f"{out} is the model itself: choose another folder")
        if any(out.iterdir()) and not overwrite:
            raise InputError(f"{out} is not empty: pass --overwrite to replace the model in it")
    out.resolve().parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.resolve().parent, prefix=".export-") as staging:
        folder = Path(staging)
        (_write_adapter if adapter else _write_merged)(source, folder)
        for record in RECORDS:
            if file := model_file(source, record):
                shutil.copyfile(file, folder / record)
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        model_card(folder, config, name or out.resolve().name, adapter).save(folder / "README.md")
        out.mkdir(exist_ok=True)
        for stale in [file for pattern in (*WEIGHT_PATTERNS, *RECORDS) for file in out.glob(pattern)]:
            stale.unlink()
        for file in folder.glob("*.safetensors"):  # written for their owner alone, unlike the other files
            shutil.copymode(folder / "README.md", file)
        for file in list(folder.iterdir()):
            shutil.move(file, out / file.name)
