"""Trainer with our corpus mix, a learning rate for the heads, and validation on the real metrics."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from transformers import Trainer

from ..model.decoding import decode
from ..model.document import Document
from ..model.modeling import HEADS
from ..model.windows import EncodedText
from ..scoring.chains import exact_match_counts
from ..scoring.counts import Counts, scores, total
from ..scoring.zeros import Judge
from .mixing import Mix


class ZarTrainer(Trainer):
    optimizer: Any
    control: Any

    def __init__(self, *, mix: Mix, validation: dict[str, list[Document]], head_learning_rate: float, **kwargs: Any):
        super().__init__(eval_dataset=validation or None, **kwargs)
        self.mix, self.validation, self.head_learning_rate = mix, validation, head_learning_rate
        self.model_accepts_loss_kwargs = False

    def _get_train_sampler(self, train_dataset: Any = None) -> Mix:
        return self.mix

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            groups: dict[tuple[bool, bool], list[torch.nn.Parameter]] = defaultdict(list)
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    groups[any(part in HEADS for part in name.split(".")), name in decayed].append(parameter)
            kind, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
            self.optimizer = kind(
                [
                    {
                        "params": parameters,
                        "lr": self.head_learning_rate if is_head else self.args.learning_rate,
                        "weight_decay": self.args.weight_decay * decays,
                    }
                    for (is_head, decays), parameters in groups.items()
                ],
                **options,
            )
        return self.optimizer

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        """Resolve the validation texts. `score` is the mean over files of 2/3 resolution F1 and 1/3 CoNLL F1."""
        metrics: dict[str, float] = {}
        combined = []
        for name, documents in self.validation.items():
            found = scores(self._counts(documents))
            metrics |= {f"eval_{name}_{m}": round(found[m]["f1"], 2) for m in ("detection", "resolution", "conll")}
            combined.append((2 * found["resolution"]["f1"] + found["conll"]["f1"]) / 3)
        metrics["eval_score"] = mean(combined)
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _counts(self, documents: Sequence[Document]) -> Counts:
        model = self.accelerator.unwrap_model(self.model).eval()
        texts = [EncodedText(document.text, self.processing_class, model.config) for document in documents]
        with self.accelerator.autocast():
            graphs = model._predict(texts, [None] * len(texts))
        predictions = [decode(graph, text.plain) for graph, text in zip(graphs, texts, strict=True)]
        return total(
            Judge(gold).from_raw_text(predicted) | exact_match_counts(gold, predicted)
            for gold, predicted in zip(documents, predictions, strict=True)
        )

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Add our config, which PEFT leaves out, so that every checkpoint loads as a model."""
        super()._save(output_dir, state_dict)
        self.accelerator.unwrap_model(self.model).config.save_pretrained(Path(output_dir or self.args.output_dir))
