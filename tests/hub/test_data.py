import functools
import hashlib
import json
import shutil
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
EXTRA = {
    "kowiki": (
        "ko",
        "5",
        {"wiki_00": '<doc id="4">\n.\n</doc>\n<doc id="5" title="형">\n형이 왔다.\n\n잤다.\n</doc>\n'},
    ),
    "kowikinews": ("ko", "1", {"a.csv": '제목,내용\r\n가,"나,\n다"\r\n형이 왔다.,잤다.\r\n'}),
    "tales": ("ko", "in/a.txt", {"in/a.txt": "형이 왔다.\n잤다."}),
    "stories": ("ko", "형.txt", {"형.txt": "  형이 왔다.\r\n\r\n잤다.\r\n"}),
}


@pytest.fixture
def clones(tmp_path, monkeypatch):
    (tmp_path / "labels").mkdir()
    monkeypatch.setattr(building, "LABELS", tmp_path / "labels")
    for source, (language, key, files) in (REPOSITORIES | EXTRA).items():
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
        for split in ["extra"] if source in EXTRA else building.SPLITS:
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


def test_the_extra_part_and_its_sources_are_needed_only_when_asked_for(clones, tmp_path):
    command = ["data", "build", str(tmp_path / "data"), "--upstream", str(clones), "--overwrite"]
    folder = tmp_path / "data/model-labelled"
    assert zar([*command, "--extra"]) == 0
    assert list(load_dataset(str(folder), "ko", cache_dir=str(tmp_path / "cache"))["extra"]["text"]) == [KOREAN] * 4
    assert "Wikinews" in (folder / "README.md").read_text("utf-8")
    for source in EXTRA:
        shutil.rmtree(clones / source)
    assert zar(command) == 0
    assert "wikinews" not in (folder / "README.md").read_text("utf-8").lower()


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
    files = [file for file in building.LABELS.glob("*.jsonl") if file.name != building.EXTRA]
    assert len(files) == 6
    for file in files:
        lines = (shared / "corpora/model-labelled" / file.name).read_text("utf-8").rstrip("\n").split("\n")
        expected = [json.loads(line) for line in lines]
        for record in expected:
            record["sha256"] = hashlib.sha256(record.pop("text").encode()).hexdigest()
        assert [json.loads(line) for line in file.read_text().splitlines()] == expected


def test_the_extra_labels_hold_no_text_and_lie_inside_their_documents():
    records = [json.loads(line) for line in (building.LABELS / building.EXTRA).read_text("utf-8").splitlines()]
    assert {record["source"] for record in records} == set(EXTRA)
    assert len({record["sha256"] for record in records}) == len(records)
    for record in records:
        assert "text" not in record
        spans = [zero["predicate"] for zero in record["zeros"]] + [s for own in record["entities"] for s in own]
        assert all(0 <= start < end <= record["origin"]["end"] - record["origin"]["start"] for start, end in spans)
