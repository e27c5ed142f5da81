import functools
import hashlib
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from datasets import load_dataset

from modeling_zar.cli import main as zar
from modeling_zar.console import run
from modeling_zar.data import building, upstream
from modeling_zar.hub.publishing import main as publish

KOREAN, ARABIC = "형이 왔다.\n잤다.", "جاء علي.\nنام."
SQUAD = json.dumps({"data": [{"paragraphs": []}, {"paragraphs": [{"context": " جاء علي. "}, {"context": "نام."}]}]})
# A small upstream repository in each source's own shape, and the document in it.
REPOSITORIES = {
    "ecmt": ("ko", "7", {"a.conllu": "# newdoc id = 7\n# text = 형이 왔다.\n1\tx\n\n# text = 잤다.\n"}),
    "koconovel": ("ko", "1_0", {"a b/text.jsonl": json.dumps({"doc_id": "1_0", "text": "형이 왔다.\r\n잤다.\n"})}),
    "ntrex": ("ar", "n", {"DOCUMENT_IDS.tsv": "m\nn\nn\n", "a.arb.txt": "x\r\nجاء علي.\r\nنام.\r\n"}),
    "arcd": ("ar", "1", {"a.json": SQUAD}),
    "xquad": ("ar", "1", {"a.json": SQUAD.replace('" ', '"\\ufeff')}),
}


@pytest.fixture
def clones(tmp_path, monkeypatch):
    (tmp_path / "labels").mkdir()
    monkeypatch.setattr(building, "LABELS", tmp_path / "labels")
    for source, (language, key, files) in REPOSITORIES.items():
        monkeypatch.setitem(upstream.SOURCES, source, {"repository": f"x/{source}", "commit": "c", "files": [*files]})
        for name, content in files.items():
            for path in (tmp_path / "clones" / source / name, tmp_path / "web/x" / source / "c" / name):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode())
        text = KOREAN if language == "ko" else ARABIC
        record = {"id": source, "language": language, "source": source, "genre": "story"}
        record |= {"origin": {"key": key, "start": 0, "end": len(text)}}
        record |= {"sha256": hashlib.sha256(text.encode()).hexdigest(), "entities": [[[0, 1]]]}
        record |= {"zeros": [{"predicate": [7, 9], "role": "subject", "entity": 0, "outside": None}]}
        for split in building.SPLITS:
            with open(tmp_path / f"labels/{language}-{split}.jsonl", "a") as file:
                print(json.dumps(record), file=file)
    return tmp_path / "clones"


def test_download_and_load(clones, tmp_path, monkeypatch):
    files = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "web")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(upstream, "RAW_FILES", f"http://127.0.0.1:{server.server_port}")
        status = zar(["data", "build", str(tmp_path / "data")])
        server.shutdown()
    assert status == 0
    for language, texts in (("ko", [KOREAN] * 2), ("ar", [ARABIC] * 3)):
        loaded = load_dataset(str(tmp_path / "data/model-labelled"), language, cache_dir=str(tmp_path / "cache"))
        assert list(loaded) == ["train", "validation", "test"]
        assert list(loaded["test"]["text"]) == texts
    assert zar(["data", "build", str(tmp_path / "data"), "--upstream", str(clones)]) == 1  # it exists


def test_a_changed_text_is_an_error(clones, tmp_path, capsys):
    (clones / "ecmt/a.conllu").write_text("# newdoc id = 7\n# text = 형이 갔다.\n# text = 잤다.\n", "utf-8")
    assert zar(["data", "build", str(tmp_path / "data"), "--upstream", str(clones)]) == 1
    assert "checksum of ecmt differs" in capsys.readouterr().err
    assert not (tmp_path / "data").exists()


def test_the_published_card_opens_with_who_labelled_it(clones, hub):
    assert run(publish, ["dataset", "tester/zeros", "--upstream", str(clones)]) == 0
    files = hub.repos["dataset", "tester/zeros"]
    assert len(files) == 7
    title, first = files["README.md"].decode().split("---\n")[2].strip().split("\n\n")[:2]
    assert "model-labelled" in title and first.startswith("**This data set is model-labelled.**")


def test_the_shipped_labels_are_the_corpus_without_its_text(shared):
    files = list(building.LABELS.glob("*.jsonl"))
    assert len(files) == 6
    for file in files:
        lines = (shared / "corpora/model-labelled" / file.name).read_text("utf-8").rstrip("\n").split("\n")
        expected = [json.loads(line) for line in lines]
        for record in expected:
            record["sha256"] = hashlib.sha256(record.pop("text").encode()).hexdigest()
        assert [json.loads(line) for line in file.read_text().splitlines()] == expected
