import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from modeling_zar.resolving.resuming import only_writer

RUN = ("resolve", "in.jsonl", "--output", "out.jsonl")


def test_any_cut_gives_the_unbroken_output(zar, corpus):
    corpus(132)
    assert zar(*RUN, "--resume")[0] == 0  # with nothing to resume, it starts
    whole = Path("out.jsonl").read_bytes()
    ends = [index + 1 for index, byte in enumerate(whole) if byte == ord("\n")]
    for size in (0, 5, whole.index("ó".encode()) + 1, ends[127], ends[128], ends[-1] - 1, ends[-1]):
        Path("out.jsonl").write_bytes(whole[:size])
        assert zar(*RUN, "--resume")[0] == 0
        assert Path("out.jsonl").read_bytes() == whole
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.jsonl", "out.jsonl.resume"]


def test_real_kills(zar, corpus, tiny_folder):
    corpus(640)
    assert zar("resolve", "in.jsonl", "--output", "whole.jsonl")[0] == 0
    output, sizes = Path("out.jsonl"), [0]
    for extra in ([], ["--resume"]):
        with subprocess.Popen([sys.executable, "-m", "zar_cli", *RUN, "--model", tiny_folder, *extra]) as process:
            while process.poll() is None and not (output.exists() and output.stat().st_size > sizes[-1]):
                time.sleep(0.001)
            process.kill()
        sizes.append(output.stat().st_size)
    assert sizes[1] < sizes[2] < Path("whole.jsonl").stat().st_size
    assert zar(*RUN, "--resume")[0] == 0
    assert output.read_bytes() == Path("whole.jsonl").read_bytes()


def _replace(name, old, new):
    content = Path(name).read_bytes()
    assert old in content
    Path(name).write_bytes(content.replace(old, new, 1))


def _change_a_weight():
    content = Path("model/model.safetensors").read_bytes()
    Path("model/model.safetensors").write_bytes(content[:-4] + bytes([content[-4] ^ 1]) + content[-3:])


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda: _replace("in.jsonl", b'"id": 2', b'"id": 9'), [], "the input changed"),
        (_change_a_weight, [], "the model changed"),
        (lambda: None, ["--threshold", "0.9"], "--threshold changed"),
        (lambda: Path("out.jsonl.resume").unlink(), [], "is missing"),
        (lambda: _replace("out.jsonl", b'"id": 0', b'"id": 9'), [], "line 1 is not the result"),
    ],
)
def test_it_refuses_another_run(zar, corpus, tiny_folder, change, options, message):
    corpus(3)
    shutil.copytree(tiny_folder, "model")
    zar(*RUN, "--model", "model")
    Path("out.jsonl").write_bytes(Path("out.jsonl").read_bytes()[:-9])
    change()
    before = Path("out.jsonl").read_bytes()
    status, _, err = zar(*RUN, "--model", "model", "--resume", *options)
    assert (status, err.count("\n"), Path("out.jsonl").read_bytes()) == (1, 1, before)
    assert message in err


def test_it_needs_a_jsonl_file_that_nobody_is_writing(zar, corpus):
    corpus(3)
    assert "needs files or folders" in zar("resolve", "in.jsonl", "--resume")[2]
    with only_writer(Path("out.jsonl")):
        assert "another run is writing out.jsonl" in zar(*RUN, "--resume")[2]
