"""One text gives one JSON, however the model is reached."""

import json
import os
import subprocess
import sys

from gradio_client import Client

import modeling_zar
from modeling_zar.cli import main as zar
from modeling_zar.hub.publishing import publish_model
from modeling_zar.space.app import build_app, launch

TEXT = "소녀는 도서관에 갔다. 책을 빌렸다."
WITHOUT_THE_PACKAGE = """
import json, re, runpy, sys
sys.modules.update(dict.fromkeys(["modeling_zar", "peft", "conllu", "rhoknp"]))  # importing them now fails
from transformers import AutoModelForTokenClassification, pipeline

folder, repo, text = sys.argv[1:]
found = {}
for name in (folder, repo):
    model = AutoModelForTokenClassification.from_pretrained(name, trust_remote_code=True)
    assert type(model).__module__.startswith("transformers_modules")
    found[name] = pipeline("zero-anaphora", model=name, trust_remote_code=True)(text)
found["handler"] = runpy.run_path(folder + "/handler.py")["EndpointHandler"](folder)({"inputs": text})
snippet = {}
exec(re.search("```python(.*?)```", open(folder + "/README.md", encoding="utf-8").read(), re.S)[1], snippet)
found["card"] = snippet["result"]
labels = [token["entity"] for token in pipeline("token-classification", model=folder, trust_remote_code=True)(text)]
print(json.dumps([found, labels]))
"""


def test_same_result_everywhere(trained, exported, hub, tmp_path, capsys):
    resolve = modeling_zar.load(trained)
    expected = resolve(TEXT)
    assert expected["zeros"] and expected["entities"]

    assert zar(["resolve", "--model", str(exported), "--text", TEXT, "--format", "jsonl"]) == 0
    found = {"command": json.loads(capsys.readouterr().out.splitlines()[-1])}

    publish_model("tester/zar", str(trained), private=False)
    command = [sys.executable, "-I", "-X", "utf8", "-c", WITHOUT_THE_PACKAGE, exported.name, "tester/zar", TEXT]
    environment = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
    done = subprocess.run(command, cwd=exported.parent, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    outside, labels = json.loads(done.stdout.splitlines()[-1])
    assert labels and all("ZERO_" in label for label in labels)

    app = build_app(resolve)
    try:
        url = launch(app, prevent_thread_lock=True, quiet=True)
        found["space"] = Client(url, verbose=False, analytics_enabled=False).predict(TEXT, api_name="/resolve")
    finally:
        app.close()
    names = ("command", "space", exported.name, "tester/zar", "handler", "card")
    assert found | outside == dict.fromkeys(names, expected)
