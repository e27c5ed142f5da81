import json
import os
import threading
from collections import Counter
from pathlib import Path

import huggingface_hub.constants
import pytest
import torch
from hypothesis import settings
from stand_in_hub import WRITER, Hub
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoModel, BertConfig, PreTrainedTokenizerFast, XLMRobertaConfig

import modeling_zar
from modeling_zar.cli import main
from modeling_zar.hub.exporting import export
from modeling_zar.training.building import build_config, build_model
from modeling_zar.training.recipe import Settings
from modeling_zar.training.run import main as train

pytest.register_assert_rewrite("markup")

ROOT = Path(__file__).parent.parent
TINY = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)  # tiny models gain nothing from more, and a busy machine then cannot stall them


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "formats").is_dir():
        pytest.skip("needs the corpora and scorer cases in ../shared")
    return folder


def _pieces():
    """Letters and frequent letter pairs, so that some tokens hold a noun's end and its particle."""
    files = sorted(ROOT.glob("recipes/everyday/*-train.jsonl"))
    text = " ".join(json.loads(line)["text"] for file in files for line in file.read_text("utf-8").splitlines())
    pairs = Counter(word[i : i + 2] for word in text.split() for i in range(len(word) - 1))
    return sorted(set("".join(text.split()))) + [pair for pair, _ in pairs.most_common(1500)]


def _xlm_roberta():
    vocabulary = [(piece, -1.0) for piece in ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", *_pieces()]]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=3))
    tokenizer.normalizer = normalizers.Replace("\n", " ")
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    special = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>"}
    config = XLMRobertaConfig(vocab_size=len(vocabulary), max_position_embeddings=66, **TINY)
    return config, PreTrainedTokenizerFast(tokenizer_object=tokenizer, mask_token="<mask>", **special)


def _bert():
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(prefix + piece for piece in _pieces() for prefix in ("", "##"))]
    tokenizer = Tokenizer(models.WordPiece({piece: index for index, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    special = {"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]", "unk_token": "[UNK]"}
    config = BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **TINY)
    return config, PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Folders of tiny random encoders, with windows of 64 tokens."""
    folders = {}
    for name, build in (("xlm-roberta", _xlm_roberta), ("bert", _bert)):
        torch.manual_seed(0)
        config, tokenizer = build()
        folders[name] = tmp_path_factory.mktemp(name)
        AutoModel.from_config(config).save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="session", params=["xlm-roberta", "bert"])
def encoder(request, encoders):
    return encoders[request.param]


def _untrained(encoder, folder):
    """A model whose random heads are biased to find many mentions and zeros."""
    torch.manual_seed(0)
    recipe = Settings(encoder=str(encoder), lora_rank=0, head_size=48, left_context=16)
    config, tokenizer = build_config(recipe)
    config.languages = ["ar", "es", "ja", "ko"]
    model = build_model(config, recipe)
    with torch.no_grad():
        model.classifier.weight *= 4
        model.span_head.edge_scores.bias += 3
        model.span_head.pair_score.bias += 2
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_folder(encoders, tmp_path_factory):
    return _untrained(encoders["xlm-roberta"], tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="session")
def tiny(encoder, tmp_path_factory):
    return modeling_zar.load(_untrained(encoder, tmp_path_factory.mktemp("model")), device="cpu")


@pytest.fixture(scope="session")
def trained(encoders, tmp_path_factory):
    """The output folder of a few steps of LoRA training, on top of the tiny model that finds many zeros."""
    folder = tmp_path_factory.mktemp("trained")
    start = _untrained(encoders["xlm-roberta"], folder / "start")
    files = [
        "--train",
        "{recipe}/everyday/ko-validation.jsonl",
        "--validation",
        "{recipe}/everyday/es-validation.jsonl",
    ]
    options = ["--encoder", str(start), "--output_dir", str(folder / "out"), "--max_steps", "2", "--use_cpu"]
    train(
        [str(ROOT / "recipes/quick.yaml"), *files, *options, "--head_learning_rate", "1e-5", "--lora_first_layer", "1"]
    )
    return folder / "out"


@pytest.fixture(scope="session")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports") / "zar-tiny"
    export(folder, str(trained))
    return folder


@pytest.fixture
def zar(tiny_folder, tmp_path, monkeypatch, capsys):
    """The command, in this process and an empty folder: its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        model = ["--model", str(tiny_folder)] if arguments[0] == "resolve" and "--model" not in arguments else []
        return main([*arguments, *model]), *capsys.readouterr()

    return call


@pytest.fixture
def hub(monkeypatch):
    """The stand-in Hub, which this process's client is logged in to."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", os.devnull)
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        monkeypatch.setenv("HF_TOKEN", WRITER)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server
        server.shutdown()
