import io
import json
import os
import sys
from pathlib import Path

import pytest

from modeling_zar.corpora import files
from modeling_zar.model.errors import InputError

TEXT = "Ana abrió la puerta. Después salió."


def record(name):
    return json.dumps({"id": name, "text": TEXT}) + "\n"


def ids(out):
    return [json.loads(line)["id"] for line in out.splitlines()]


def test_files_and_folders_come_in_order(zar, tmp_path):
    (tmp_path / "in/b").mkdir(parents=True)
    contents = {"in/c.TXT": TEXT, "in/a.jsonl": record(1) + record(2), "in/b/x.txt": TEXT, "z.md": TEXT}
    for name, content in (contents | {"in/.hidden.txt": TEXT, "in/photo.png": ""}).items():
        (tmp_path / name).write_text(content, "utf-8")
    status, out, err = zar("resolve", "z.md", "in", "--format", "jsonl")
    assert (status, ids(out)) == (0, ["z.md", 1, 2, "in/b/x.txt", "in/c.TXT"])
    assert err == "warning: not read, for its extension: in/photo.png\n"


def test_results_are_written_before_the_input_ends(zar, tmp_path, corpus, monkeypatch):
    corpus(300)
    lines, written = files.decoded_lines, {}

    def watched(*arguments, **options):
        for number, line in lines(*arguments, **options):
            written[number] = Path("out.txt").exists() and Path("out.txt").read_bytes().count(b"\n")
            yield number, line

    monkeypatch.setattr(files, "decoded_lines", watched)
    assert zar("resolve", "in.jsonl", "--output", "out.txt")[0] == 0
    assert max(number - done for number, done in written.items()) == 128


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("CP949", "소녀는 갔다."), ("Shift_JIS", "少女は行った。"), ("Windows-1256", "وصل الولد."), ("UTF-16", TEXT)],
)
@pytest.mark.parametrize("name", ["in.txt", "in.jsonl"])
def test_other_encodings(zar, tmp_path, encoding, text, name):
    content = text if name == "in.txt" else json.dumps({"text": text}, ensure_ascii=False)
    (tmp_path / name).write_bytes(content.encode(encoding))
    status, out, err = zar("resolve", name)
    assert (status, out, "--encoding" in err) == (1, "", True)
    assert json.loads(zar("resolve", name, "--encoding", encoding, "--format", "jsonl")[1])["text"] == text


BAD = [
    (b"{oops", "broken JSON"),
    (b'{"text": "caf\xe9"}', "not UTF-8"),
    (b'{"text": "a", "x": NaN}', "NaN"),
    (b'{"text": "a", "x": ' + b"[" * 500 + b"]" * 500 + b"}", "nested too deeply"),
    (b"[" * 1_000_000, "nested too deeply"),
    (b'{"id": 1}', 'no "text"'),
]


@pytest.mark.parametrize(("line", "message"), BAD, ids=[message for _, message in BAD])
def test_a_bad_record_stops_the_run_or_is_skipped(zar, tmp_path, line, message):
    (tmp_path / "in.jsonl").write_bytes(record(1).encode() + line + b"\n" + record(3).encode())
    status, _, err = zar("resolve", "in.jsonl", "--output", "out.jsonl")
    assert (status, ids(Path("out.jsonl").read_text("utf-8")), err.count("\n")) == (1, [1], 1)
    assert "in.jsonl, line 2" in err and message in err
    status, _, err = zar("resolve", "in.jsonl", "--output", "out.jsonl", "--resume", "--skip-bad")
    assert (status, ids(Path("out.jsonl").read_text("utf-8"))) == (3, [1, 3])
    assert "skipped: in.jsonl, line 2" in err and "Skipped 1 bad record\n" in err


def test_a_bad_file_is_skipped(zar, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"caf\xe9")
    (tmp_path / "b.txt").write_text(TEXT, "utf-8")
    status, out, err = zar("resolve", "a.txt", "b.txt", "--skip-bad", "--format", "jsonl")
    assert (status, ids(out), "skipped: a.txt, line 1" in err) == (3, ["b.txt"], True)


def test_an_endless_line_is_refused():
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"a" * len(buffer)
            return len(buffer)

    with pytest.raises(InputError, match="pipe, line 1: over the limit of 64,000,000"):
        next(files.decoded_lines(io.BufferedReader(Endless()), "pipe", "utf-8"))


def test_the_output_is_never_an_input(zar, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text(record(1))
    os.link("in/a.jsonl", "link.jsonl")
    assert "both an input and the output" in zar("resolve", "in", "--output", "link.jsonl", "--overwrite")[2]
    assert "inside the input folder" in zar("resolve", "in", "--output", "in/new.jsonl")[2]
    with open("in/a.jsonl") as source, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", source)
        assert zar("resolve", "--output", "link.jsonl", "--overwrite")[0] == 1
    with open("in/a.jsonl", "a") as target, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", target)
        assert zar("resolve", "in")[0] == 1
    assert Path("in/a.jsonl").read_text() == record(1)
