"""Speed, as ratios within one run, and what the faster ways cost in accuracy.

    python benchmarks/speed.py --data_dir CORPORA [MEASURE ...]

passes   text to result in float32 and int8 against a bare encoder pass, on the validation documents
small    the same against the bundled small model, or the one that --small names
joined   those documents as one text for each language, against the same documents alone
batch    two-sentence texts in one call, against one call each
startup  `zar resolve --text`, against a script that loads the encoder and runs it once
long     the time and memory of one document, at each of --sizes
profile  where the time of text to result goes

The things compared take turns, so that a change in the machine's load falls on both.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import torch

import modeling_zar
from modeling_zar.console import run
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.corpora.jsonl import from_record
from modeling_zar.model.document import Document
from modeling_zar.model.sentences import split_sentences
from modeling_zar.model.streaming import batches
from modeling_zar.scoring.counts import scores, total
from modeling_zar.scoring.zeros import Judge
from modeling_zar.training.joining import joined
from zar_cli import MODEL_HELP

VALIDATION = {
    "ko": "model-labelled/ko-validation.jsonl",
    "ar": "model-labelled/ar-validation.jsonl",
    "ja": "ja-wac/id/dev.id",
    "es": "es-ancora/es-validation.jsonl",
}
# A child's peak memory starts at its parent's, so `long` runs before this process loads a model.
MEASURES = ("long", "passes", "small", "joined", "batch", "startup", "profile")
TEXT = "소녀는 도서관에 갔다. 책을 빌렸다."
ENCODER_ALONE = """
import sys, torch
from transformers import AutoModel, AutoTokenizer
name, layers, text = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=True)
encoder = AutoModel.from_pretrained(name, num_hidden_layers=int(layers), local_files_only=True)
with torch.no_grad():
    encoder(**tokenizer(text, return_tensors="pt"))
"""
ONE_DOCUMENT = """
import json, resource, sys, time, modeling_zar
resolve = modeling_zar.load(sys.argv[1] or None, device="cpu")
text = open(sys.argv[2], encoding="utf-8").read()
resolve(text[:200])
start = time.perf_counter()
json.dumps(resolve(text))
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def resolution_f1(documents: Iterable[Document], results: Iterable[dict[str, Any]]) -> float:
    pairs = zip(documents, map(from_record, results), strict=True)
    return scores(total(Judge(gold).from_raw_text(own) for gold, own in pairs))["resolution"]["f1"]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:,.2f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.documents = {code: list(read_corpus(args.data_dir / file)) for code, file in VALIDATION.items()}
        self.alone: dict[str, list[dict[str, Any]]] = {}

    @cached_property
    def resolve(self) -> modeling_zar.ZeroAnaphoraPipeline:
        resolve = modeling_zar.load(self.args.model, device="cpu")
        resolve(TEXT)
        return resolve

    def _tokens(self, texts: list[str]) -> torch.Tensor:
        rows = self.resolve.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        return torch.tensor([token for own in rows for token in own])

    @torch.no_grad()
    def bare(self, ids: torch.Tensor) -> float:
        """The seconds of the encoder alone, over the tokens in pieces of 512, four at a time."""
        whole = len(ids) // 512 * 512
        pieces = [own for own in (*ids[:whole].view(-1, 512).split(4), ids[None, whole:]) if own.numel()]
        return sum(timed(self.resolve.model.encoder, own)[0] for own in pieces)

    def passes(self) -> None:
        self._against("int8", modeling_zar.load(self.args.model, device="cpu", dtype="int8"))

    def small(self) -> None:
        self._against("small", modeling_zar.load(self.args.small, device="cpu"))

    def _against(self, title: str, other: modeling_zar.ZeroAnaphoraPipeline) -> None:
        other(TEXT)
        row("Language", "Tokens", "Tokens a second", "Ours / bare", f"Ours / {title}", "F1", f"F1, {title}")
        everything = Counter[str]()
        for code, documents in self.documents.items():
            spent: Any = Counter()
            results: dict[str, list[dict[str, Any]]] = {"ours": [], "other": []}
            for texts in batches((document.text for document in documents), str):
                ids = self._tokens(texts)
                spent.update(tokens=len(ids), bare=self.bare(ids))
                for name, resolve in (("ours", self.resolve), ("other", other)):
                    seconds, own = timed(resolve, texts)
                    spent[name] += seconds
                    results[name] += own
            self.alone[code] = results["ours"]
            everything += spent
            row(code, *self._ratios(spent), *(resolution_f1(documents, own) for own in results.values()))
        row("all", *self._ratios(everything), "", "")

    @staticmethod
    def _ratios(spent: Counter[str]) -> tuple[object, ...]:
        ours = spent["ours"]
        return spent["tokens"], round(spent["tokens"] / ours), ours / spent["bare"], ours / spent["other"]

    def joined(self) -> None:
        row("Language", "Characters", "F1, alone", "F1, joined", "Antecedents in another document, %")
        for code, documents in self.documents.items():
            alone, whole = self.alone.get(code) or self.resolve([one.text for one in documents]), joined(documents)
            result = self.resolve(whole.text)
            both = resolution_f1(documents, alone), resolution_f1([whole], [result])
            row(code, len(whole.text), *both, _strays(result, documents))

    def _two_sentences(self, code: str) -> Iterator[str]:
        for document in cycle(self.documents[code]):
            spans = split_sentences(document.text, code)
            yield from (document.text[a.start : b.end] for a, b in zip(spans[::2], spans[1::2], strict=False))

    def batch(self) -> None:
        """Prose from the corpora, and the short everyday texts, cut to two sentences."""
        row("Texts", "Tokens a text", "One call each / one call", "Same spans and links", "Largest score difference")
        prose = [text for code in VALIDATION for text in islice(self._two_sentences(code), self.args.texts // 4)]
        short = [
            document.text[: split_sentences(document.text, document.language)[:2][-1].end]
            for document in read_corpus(Path(__file__).parent.parent / "recipes/everyday")
        ]
        for name, texts in (("prose", prose), ("everyday", list(islice(cycle(short), self.args.texts)))):
            if name not in self.args.kinds:
                continue
            before, first = timed(list, map(self.resolve, texts[::2]))
            together, results = timed(self.resolve, texts)
            after, second = timed(list, map(self.resolve, texts[1::2]))
            pairs = list(zip([*first, *second], [*results[::2], *results[1::2]], strict=True))
            zeros = [pair for a, b in pairs for pair in zip(a["zeros"], b["zeros"], strict=False)]
            gap = max(abs(a.pop("score") - b.pop("score")) for a, b in zeros)
            tokens = sum(map(len, self.resolve.tokenizer(texts)["input_ids"])) / len(texts)
            same = sum(a == b for a, b in pairs)
            row(name, tokens, (before + after) / together, f"{same} of {len(texts)}", f"{gap:.5f}")

    def startup(self) -> None:
        config, model = self.resolve.model.config, ["--model", self.args.model] if self.args.model else []
        ours = [sys.executable, "-m", "zar_cli", "resolve", "--text", TEXT, *model]
        layers = str(config.text_config.num_hidden_layers)
        theirs = [sys.executable, "-c", ENCODER_ALONE, config.encoder_name, layers, TEXT]
        pairs = [[timed(_output, command)[0] for command in (ours, theirs)] for _ in range(self.args.runs)]
        row("zar, s", "Encoder alone, s", "Median ratio", "zar --help, s")
        help_seconds = timed(_output, [sys.executable, "-m", "zar_cli", "--help"])[0]
        row(*map(median, zip(*pairs, strict=True)), median(a / b for a, b in pairs), help_seconds)

    def long(self) -> None:
        row("Characters", "Seconds", "Against the size before", "Peak memory, GB")
        whole, before = joined(self.documents[self.args.language]).text + "\n\n", None
        for size in self.args.sizes:
            with TemporaryDirectory() as folder:
                path = Path(folder, "long.txt")
                path.write_text((whole * (size // len(whole) + 1))[:size], encoding="utf-8")
                printed = _output([sys.executable, "-c", ONE_DOCUMENT, self.args.model or "", str(path)])
            seconds, peak = map(json.loads, printed.split())
            row(
                size,
                seconds,
                seconds / before if before else "",
                peak * (1 if sys.platform == "darwin" else 1024) / 1e9,
            )
            before = seconds

    def profile(self) -> None:
        texts = [text for own in self.documents.values() for text in _first_texts(own, 4000)]
        resolve, encoder = self.resolve, self.resolve.model.encoder
        parts = {
            "encoder": [encoder],
            "its linear layers": [m for m in encoder.modules() if type(m) is torch.nn.Linear],
        }
        spent: Any = Counter()
        hooks = []
        for name, modules in parts.items():
            for module in modules:
                hooks += [
                    module.register_forward_pre_hook(lambda *_, n=name: spent.update({n: -time.perf_counter()})),
                    module.register_forward_hook(lambda *_, n=name: spent.update({n: time.perf_counter()})),
                ]
        seconds, _ = timed(resolve, texts)
        for hook in hooks:
            hook.remove()
        row("Part", "Share of the time, %")
        row("the encoder's linear layers", 100 * spent["its linear layers"] / seconds)
        row("its attention and the rest of it", 100 * (spent["encoder"] - spent["its linear layers"]) / seconds)
        row("heads, decoding, restoring and all else", 100 * (1 - spent["encoder"] / seconds))


def _strays(result: dict[str, Any], documents: list[Document]) -> float:
    """In the joined text, the percentage of antecedents that lie in another document than their zero."""
    ends = list(accumulate(len(document.text) + 2 for document in documents))
    places = [
        [bisect(ends, z[key]["start"]) for key in ("predicate", "antecedent")]
        for z in result["zeros"]
        if z["antecedent"]
    ]
    return 100 * sum(own != other for own, other in places) / len(places)


def _first_texts(documents: list[Document], characters: int) -> Iterator[str]:
    for document in documents:
        yield document.text
        if (characters := characters - len(document.text)) < 0:
            return


def _output(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", choices=(*MEASURES, []), metavar="MEASURE", help="default: all")
    parser.add_argument("--data_dir", type=Path, required=True)
    parser.add_argument("--model", help=MODEL_HELP)
    parser.add_argument("--small", default="small", help="for small")
    parser.add_argument("--texts", type=int, default=1000, help="for batch")
    parser.add_argument("--kinds", nargs="+", choices=("prose", "everyday"), default=["prose", "everyday"])
    parser.add_argument("--runs", type=int, default=5, help="for startup")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000], help="for long")
    parser.add_argument("--language", choices=VALIDATION, default="es", help="for long")
    args = parser.parse_args(argv)
    bench = Bench(args)
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads on {os.cpu_count()} cores")
    for measure in sorted(args.measures or MEASURES, key=MEASURES.index):
        print(f"\n{measure}", flush=True)
        getattr(bench, measure)()


if __name__ == "__main__":
    raise SystemExit(run(main))
