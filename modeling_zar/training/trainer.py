"""Trainer with our corpus mix, a learning rate for the heads, and validation on the real metrics."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from transformers import Trainer

from ..model.document import Document
from .distilling import Teacher
from .mixing import Mix
from .recipe import Settings
from .validation import validate


class ZarTrainer(Trainer):
    optimizer: Any
    control: Any

    def __init__(
        self,
        *,
        mix: Mix,
        validation: dict[str, list[Document]],
        settings: Settings,
        teacher: Teacher | None,
        **kwargs: Any,
    ):
        super().__init__(eval_dataset=validation or None, **kwargs)
        self.mix, self.validation, self.settings, self.teacher = mix, validation, settings, teacher
        self.model_accepts_loss_kwargs = False

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        taught = {"taught": self.teacher.states(inputs["texts"])} if self.teacher else {}
        return super().compute_loss(model, inputs | taught, *args, **kwargs)

    def _get_train_sampler(self, train_dataset: Any = None) -> Mix:
        return self.mix

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            groups: dict[tuple[bool, bool], list[torch.nn.Parameter]] = defaultdict(list)
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    groups["encoder" not in name.split("."), name in decayed].append(parameter)
            kind, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
            self.optimizer = kind(
                [
                    {
                        "params": parameters,
                        "lr": self.settings.head_learning_rate if is_head else self.args.learning_rate,
                        "weight_decay": self.args.weight_decay * decays,
                    }
                    for (is_head, decays), parameters in groups.items()
                ],
                **options,
            )
        return self.optimizer

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        model = self.accelerator.unwrap_model(self.model).eval()
        with self.accelerator.autocast():
            found = validate(model, self.processing_class, self.validation, self.settings.tune_gamma)
        metrics = {f"eval_{name}": value for name, value in found.items()}
        self.log({name: value for name, value in metrics.items() if not name.startswith("eval_at_")})
        self.state.log_history[-1] |= metrics  # the curve over gamma is kept, not printed
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Add our config, which PEFT leaves out, so that every checkpoint loads as a model."""
        super()._save(output_dir, state_dict)
        self.accelerator.unwrap_model(self.model).config.save_pretrained(Path(output_dir or self.args.output_dir))
