import os
import re
import subprocess
import sys
import threading

import pytest
from gradio_client import Client
from huggingface_hub import SpaceCard
from stand_in_hub import READER, WRITER

import modeling_zar
from modeling_zar.console import run
from modeling_zar.hub.publishing import main
from modeling_zar.training.run import main as train


def test_only_the_export_is_uploaded(hub, trained, exported, capsys):
    assert run(main, ["model", "zar", "--model", str(trained), "--private", "--adapter"]) == 0
    assert run(main, ["model", "zar", "--model", str(trained), "--private"]) == 0
    files = hub.repos["model", "tester/zar"]
    assert set(files) == {file.name for file in exported.iterdir()}
    assert files["model.safetensors"] == (exported / "model.safetensors").read_bytes()
    assert b'model="tester/zar"' in files["README.md"]
    assert hub.private["model", "tester/zar"]
    assert WRITER not in "".join(capsys.readouterr())


def test_a_dry_run_sends_nothing_and_needs_no_login(hub, trained, monkeypatch, capsys):
    monkeypatch.delenv("HF_TOKEN")
    assert run(main, ["model", "tester/zar", "--model", str(trained), "--dry-run"]) == 0
    assert "model.safetensors" in capsys.readouterr().out
    assert hub.requests == []


@pytest.mark.parametrize(("token", "message"), [("", "not logged in"), ("hf_wrong", "refused"), (READER, "write")])
def test_a_bad_token_gets_one_line(hub, monkeypatch, capsys, token, message):
    monkeypatch.setenv("HF_TOKEN", token)
    assert run(main, ["space", "tester/demo", "--model", "tester/zar"]) == 1
    out, err = capsys.readouterr()
    assert message in err and err.count("\n") == 1
    assert not token or token not in out + err


def test_private_never_uploads_to_a_public_repository(hub, capsys):
    hub.repos["space", "tester/demo"], hub.private["space", "tester/demo"] = {}, False
    assert run(main, ["space", "tester/demo", "--model", "tester/zar", "--private"]) == 1
    assert "is public" in capsys.readouterr().err
    assert hub.repos["space", "tester/demo"] == {}


def test_push_to_hub_publishes_our_export(hub, encoders, root, exported, tmp_path):
    options = "--max_steps 1 --encoder_layers 1 --lora_first_layer 0 --eval_strategy no --use_cpu"
    options += " --push_to_hub --hub_model_id pushed"
    folders = ["--encoder", str(encoders["bert"]), "--output_dir", str(tmp_path)]
    assert run(train, [str(root / "recipes/quick.yaml"), *options.split(), *folders]) == 0
    assert list(hub.repos) == [("model", "tester/pushed")]
    assert set(hub.repos["model", "tester/pushed"]) == {file.name for file in exported.iterdir()}


def test_the_published_space_runs_on_a_published_model(hub, trained, tmp_path):
    assert run(main, ["model", "tester/zar", "--model", str(trained)]) == 0
    assert run(main, ["space", "tester/demo", "--model", "tester/zar"]) == 0
    for name, content in hub.repos["space", "tester/demo"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert SpaceCard.load(tmp_path / "README.md").data.sdk == "gradio"
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path / "cache"), "PYTHONUNBUFFERED": "1"}
    text = "La niña fue a la biblioteca. Pidió un libro."
    with subprocess.Popen([sys.executable, "app.py"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as space:
        timer = threading.Timer(180, space.kill)
        timer.start()
        try:
            url = next(
                found[0] for line in space.stdout if (found := re.search(r"http://127.0.0.1:\d+", line.decode()))
            )
            result = Client(url, verbose=False, analytics_enabled=False).predict(text, api_name="/resolve")
        finally:
            timer.cancel()
            space.kill()
    assert result == modeling_zar.load(trained)(text)
