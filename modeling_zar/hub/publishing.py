"""Publishing a model, the Space or the data set. Each is built in a new folder, so nothing stray is uploaded."""

import argparse
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi, SpaceCard, SpaceCardData, get_token
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import validate_repo_id

from zar_cli import MODEL_HELP

from ..data.building import build
from ..model.errors import InputError, ZarError, first_line
from .cards import RECORDS
from .exporting import PACKAGE, WEIGHT_PATTERNS, export, requirements

_SPACE_NEEDS = (
    "accelerate",
    "conllu",
    "numpy",
    "peft",
    "py3langid",
    "regex",
    "sentencex",
    "torch",
    "tqdm",
    "transformers",
)
_SPACE_SOURCES = ("*.py", "model/*.py", "corpora/*.py", "space/*.py")
_SPACE_APP = """from modeling_zar.space.app import main

if __name__ == "__main__":
    main(["--model", "{model}"])
"""
_LOGIN = "run `hf auth login` or set HF_TOKEN"


@contextmanager
def _hub_errors(repo: str) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status == 401:
            raise ZarError(f"the Hub refused your token: {_LOGIN}") from None
        if status == 403:
            raise ZarError(f"your token may not write to {repo}: use one with write access to it") from None
        raise ZarError(f"the Hub answered {status} for {repo}: {error.server_message or 'no reason given'}") from None
    except Exception as error:
        if not type(error).__module__.startswith("httpx"):  # the client's transport has had several names
            raise
        raise ZarError(f"cannot reach the Hub: {type(error).__name__}") from None


def _checked(repo: str) -> str:
    try:
        validate_repo_id(repo)
    except ValueError as error:
        raise InputError(first_line(error)) from error
    return repo


def full_name(repo: str) -> str:
    """Check the login, and put the user's name before a repository that has no owner."""
    _checked(repo)
    if not get_token():
        raise ZarError(f"you are not logged in to the Hub: {_LOGIN}")
    with _hub_errors(repo):
        user = HfApi().whoami()["name"]
    return repo if "/" in repo else f"{user}/{repo}"


def write_space(folder: Path, model: str) -> Path:
    """The app's own source, started on a model from the Hub."""
    for file in (file for pattern in _SPACE_SOURCES for file in PACKAGE.glob(pattern)):
        target = folder / file.relative_to(PACKAGE.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    (folder / "app.py").write_text(_SPACE_APP.format(model=_checked(model)), encoding="utf-8")
    (folder / "requirements.txt").write_text(requirements(_SPACE_NEEDS), encoding="utf-8")
    data = SpaceCardData(
        title="Zero anaphora",
        sdk="gradio",
        sdk_version=version("gradio"),
        python_version="3.11",
        app_file="app.py",
        license="apache-2.0",
        models=[model],
    )
    about = f"Finds omitted subjects and objects and writes them back, with [{model}](https://huggingface.co/{model})."
    SpaceCard(f"---\n{data.to_yaml()}\n---\n\n{about}\n").save(folder / "README.md")
    return folder


def publish(kind: str, repo: str, write: Callable[[Path, str], Path], private: bool, dry_run: bool = False) -> None:
    """`write` is given an empty folder and the repository's name, and returns the folder to upload."""
    repo = _checked(repo) if dry_run else full_name(repo)
    with TemporaryDirectory() as staging:
        folder = write(Path(staging), repo)
        for file in sorted(file for file in folder.rglob("*") if file.is_file()):
            print(f"{file.stat().st_size:>14,}  {file.relative_to(folder).as_posix()}")
        if dry_run:
            print(f"Dry run: nothing was sent to the {'private' if private else 'public'} {kind} {repo}")
            return
        api = HfApi()
        with _hub_errors(repo):
            sdk = "gradio" if kind == "space" else None
            url = api.create_repo(repo, repo_type=kind, private=private, exist_ok=True, space_sdk=sdk)
            if private and not api.repo_info(repo, repo_type=kind).private:
                raise ZarError(f"{repo} exists and is public: make it private first, or choose another name")
            stale = [*WEIGHT_PATTERNS, *RECORDS] if kind == "model" else None
            api.upload_folder(repo_id=repo, repo_type=kind, folder_path=folder, delete_patterns=stale)
    print(f"Published {url}")


def publish_model(repo: str, model: str | None, private: bool, adapter: bool = False, dry_run: bool = False) -> None:
    def write(folder: Path, name: str) -> Path:
        export(folder / "model", model, adapter, name=name)
        return folder / "model"

    publish("model", repo, write, private, dry_run)


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description="Publish to the Hugging Face Hub, with the standard login.")
    kinds = parser.add_subparsers(dest="kind", required=True)
    model, space, dataset = (kinds.add_parser(kind, allow_abbrev=False) for kind in ("model", "space", "dataset"))
    for kind in (model, space, dataset):
        kind.add_argument("repo", metavar="USER/NAME")
        kind.add_argument("--private", action="store_true")
        kind.add_argument("--dry-run", action="store_true", help="build and list the files; needs no login")
    model.add_argument("--model", help=MODEL_HELP)
    model.add_argument("--adapter", action="store_true", help="publish the adapter alone")
    space.add_argument("--model", required=True, help="the Hub id of a published model")
    dataset.add_argument("--upstream", type=Path, metavar="FOLDER", help="read clones here; default: download")
    args = parser.parse_args(argv)
    if args.kind == "model":
        publish_model(args.repo, args.model, args.private, args.adapter, args.dry_run)
    elif args.kind == "space":
        publish("space", args.repo, lambda folder, _: write_space(folder, args.model), args.private, args.dry_run)
    else:
        publish("dataset", args.repo, lambda to, name: build(to, args.upstream, name=name), args.private, args.dry_run)
