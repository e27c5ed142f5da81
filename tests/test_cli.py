import io
import json
import os
import subprocess
import sys

import pytest

from modeling_zar.corpora.formats import read_corpus
from modeling_zar.loading import BUNDLED
from modeling_zar.pretty import render

TEXT = "소녀는 도서관에 갔다.\n책을 빌렸다."
RECORD = json.dumps({"text": TEXT})


def test_a_file_a_record_standard_input_and_an_argument_agree(zar, tmp_path, monkeypatch):
    saved = TEXT.replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "a.txt").write_bytes(saved)
    (tmp_path / "b.JSONL").write_text(RECORD)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved)))
    sources = (["a.txt"], ["b.JSONL"], [], ["--text", TEXT])
    results = [json.loads(zar("resolve", *source, "--format", "jsonl")[1]) for source in sources]
    assert [result.pop("id") for result in results] == ["a.txt", None, None, None]
    assert results == [results[0]] * 4
    assert zar("resolve", "a.txt", "--format", "text")[1] == results[0]["restored"] + "\n"


def test_the_output_format_follows_the_extension(zar, tmp_path):
    for name in ("out.conllu", "out.jsonl"):
        assert zar("resolve", "--text", TEXT, "--output", name)[0] == 0
        (found,) = read_corpus(tmp_path / name)
        assert (found.text, found.language, bool(found.zeros)) == (TEXT, "ko", True)


def test_nothing_is_replaced_without_overwrite(zar, tmp_path):
    (tmp_path / "in.jsonl").write_text(RECORD)
    (tmp_path / "bad.jsonl").write_text("{")
    (tmp_path / "old.jsonl").write_text("old")
    assert zar("resolve", "in.jsonl", "--output", "old.jsonl")[0] == 1
    assert zar("convert", "in.jsonl", "old.jsonl")[0] == 1
    assert zar("resolve", "bad.jsonl", "--output", "old.jsonl", "--overwrite")[0] == 1
    assert zar("resolve", "in.jsonl", "--output", "in.jsonl", "--overwrite")[0] == 1
    assert [(tmp_path / name).read_text() for name in ("old.jsonl", "in.jsonl")] == ["old", RECORD]
    assert zar("resolve", "in.jsonl", "--output", "old.jsonl", "--overwrite")[0] == 0
    assert json.loads((tmp_path / "old.jsonl").read_text("utf-8"))["text"] == TEXT


@pytest.mark.parametrize(
    ("line", "message"),
    [("{oops", "broken JSON"), ('{"id": 1}', 'no "text"'), ('{"text": "a", "predicates": [[0, 5]]}', "outside")],
)
def test_a_bad_record_stops_after_the_good_ones(zar, tmp_path, line, message):
    (tmp_path / "in.jsonl").write_text(f"{RECORD}\n{line}\n")
    status, out, err = zar("resolve", "in.jsonl", "--format", "jsonl")
    assert (status, json.loads(out)["text"], err.count("\n")) == (1, TEXT, 1)
    assert "in.jsonl, line 2" in err and message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("resolve missing.txt", "no such file"),
        ("resolve long.txt", "2,000,000"),
        ("resolve cp949.txt", "line 1: not UTF-8 text: name its encoding with --encoding"),
        ("resolve cp949.txt --encoding rot13", "not a text encoding"),
        ("resolve --text a --dtype int8 --device meta", "int8 runs on a CPU"),
        ("resolve --text a --model .", "not a model folder"),
        ("resolve --text a --output no/out.txt", "folder does not exist"),
        ("resolve --text a --threshold 7", "from 0 to 1"),
        ("convert long.txt out.jsonl", "unknown corpus format"),
        ("convert in.jsonl out.knp", "cannot write .knp"),
    ],
)
def test_one_clear_line(zar, tmp_path, arguments, message):
    (tmp_path / "long.txt").write_text("a" * 2_000_001)
    (tmp_path / "cp949.txt").write_bytes(TEXT.encode("cp949"))
    status, out, err = zar(*arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_another_language_is_a_warning(zar):
    status, out, err = zar("resolve", "--text", "The dog ran home.", "--format", "text")
    assert (status, out) == (0, "The dog ran home.\n")
    assert err.startswith("warning:") and err.count("\n") == 1


def test_a_lone_surrogate_survives(zar, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": TEXT + "\ud800"}))
    assert zar("resolve", "in.jsonl", "--output", "out.jsonl")[0] == 0
    assert json.loads((tmp_path / "out.jsonl").read_text("utf-8"))["text"] == TEXT + "\ud800"


def test_convert_says_what_is_lost(zar, tmp_path):
    zero = {"predicate": [2, 3], "entity": 0, "alternatives": ["speaker"]}
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "a b", "entities": [[[0, 1]]], "zeros": [zero]}))
    assert "1 zeros' alternative referents" in zar("convert", "in.jsonl", "out.conllu")[2]


def test_pretty():
    mention = {"start": 0, "end": 3, "text": "Ana"}
    zero = {"predicate": {"text": "Cenó"}, "role": "subject", "position": 6, "entity": 0, "outside": None, "score": 0.9}
    entities = [{"id": 0, "name": "Ana", "mentions": [mention]}]
    result = {"id": None, "text": "Ana.\x1b Cenó.", "zeros": [zero], "entities": entities, "restored": "Ana. Ana cenó."}
    assert render(result) == "[Ana]0.\ufffd (∅0)Cenó.\n  0.90  subject of Cenó: Ana\nrestored: Ana. Ana cenó.\n"
    assert "\x1b[0;36m[Ana]0\x1b[0m" in render(result, colour=True)


def _process(code, *arguments, **environment):
    command = [sys.executable, "-c", f"import sys; from modeling_zar.cli import main; {code}", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def test_an_encoder_that_cannot_be_downloaded(tmp_path):
    arguments = ("resolve", "--text", TEXT, "--model", str(BUNDLED))
    done = _process("sys.exit(main())", *arguments, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot download or open the encoder FacebookAI/xlm-roberta-base" in done.stderr


def test_resolving_imports_only_what_it_needs(tiny_folder):
    done = _process("main(); print(*sys.modules)", "resolve", "--text", TEXT, "--model", str(tiny_folder))
    imported = set(done.stdout.splitlines()[-1].split())
    assert "torch" in imported
    assert not imported & {"datasets", "evaluate", "gradio", "conllu", "rhoknp", "peft", "modeling_zar.training"}


def test_help_does_not_import_torch():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "zar_cli", "--help"], capture_output=True)
    assert (done.returncode, b"resolve" in done.stdout, b"argparse" in done.stderr) == (0, True, True)
    assert b"torch" not in done.stderr
