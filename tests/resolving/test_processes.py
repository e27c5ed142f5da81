"""Real processes: two under `accelerate launch` on loopback, and one whose output fails."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from markup import document
from safetensors.torch import load_file

from modeling_zar.corpora.jsonl import to_record
from modeling_zar.training.run import main as train


def launch(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    command += ["--main_process_ip", "127.0.0.1", "--main_process_port", str(port), *map(str, arguments)]
    alone = {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | alone, timeout=600)


def test_two_processes_resume_and_write_the_output_of_one(zar, corpus, tiny_folder):
    corpus(400)
    with open("in.jsonl", "a") as file:
        file.write("{oops\n")
    run = ("resolve", "in.jsonl", "--output", "out.jsonl", "--resume", "--model", str(tiny_folder))
    assert zar(*run)[0] == 1
    whole = Path("out.jsonl").read_bytes()
    assert whole.count(b"\n") == 400
    Path("out.jsonl").write_bytes(whole[: whole.index(b'{"id": 130') + 9])  # three batches are left
    done = launch("-m", "zar_cli", *run)
    assert done.returncode and done.stderr.count("error: in.jsonl, line 401") == 1
    assert Path("out.jsonl").read_bytes() == whole


def test_two_processes_train_the_model_of_one(root, tiny_folder, tmp_path):
    """A step's two rows are of uneven size, and one has no zeros."""
    texts = ["[1 Ana] llegó. {s1 Cenó}. " * 20, "El mar es azul. " * 60]
    data = tmp_path / "train.jsonl"
    data.write_text("\n".join(json.dumps(to_record(document(text, "es"))) for text in texts))
    start = tmp_path / "start"
    start.mkdir()
    for file in tiny_folder.iterdir():
        (start / file.name).write_bytes(file.read_bytes().replace(b'"head_dropout": 0.1', b'"head_dropout": 0.0'))
    options = [root / "recipes/quick.yaml", "--encoder", start, "--train", data, "--validation", data, "--use_cpu"]
    options += ["--lora_first_layer", "0", "--optim", "sgd", "--max_steps", "3", "--metric_for_best_model", "score"]
    options += ["--eval_strategy", "steps", "--eval_steps", "3", "--save_strategy", "steps", "--save_steps", "3"]
    done = launch(root / "train.py", *options, "--output_dir", tmp_path / "two")
    assert done.returncode == 0, done.stderr
    train([*map(str, options), "--gradient_accumulation_steps", "2", "--output_dir", str(tmp_path / "one")])
    one, two = (load_file(tmp_path / name / "adapter_model.safetensors") for name in ("one", "two"))
    assert any(weight.any() for name, weight in two.items() if "lora_B" in name)
    torch.testing.assert_close(two, one, rtol=1e-3, atol=1e-8)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_line(zar, corpus):
    corpus(3)
    assert zar("resolve", "in.jsonl", "--output", "/dev/full") == (
        1,
        "",
        "error: cannot write /dev/full: No space left on device\n",
    )


def test_a_closed_pipe_is_one_line(corpus, tiny_folder, tmp_path):
    corpus(3)
    command = [sys.executable, "-m", "zar_cli", "resolve", tmp_path / "in.jsonl", "--model", tiny_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        process.stdout.close()
        assert process.stderr.read() == "error: the output pipe was closed before everything was written\n"
    assert process.returncode == 141
