"""The joint model's configuration."""

from typing import Any

from transformers import AutoConfig, PretrainedConfig

from .errors import ModelError

FORMAT_VERSION = 1
STRATEGIES = ("end_to_end",)
# A predicate's first token says which of its arguments are omitted.
LABELS = (
    "O",
    "B-ZERO_SUBJECT",
    "I-ZERO_SUBJECT",
    "B-ZERO_OBJECT",
    "I-ZERO_OBJECT",
    "B-ZERO_BOTH",
    "I-ZERO_BOTH",
)


class ZarJointConfig(PretrainedConfig):
    """Configuration of `ZarForJointCoreference`.

    Args:
        text_config: the encoder's own configuration.
        encoder_name: the Hub id or folder of the pretrained encoder, which an adapter is applied to.
        continues_model: `encoder_name` is itself a trained model of this kind, heads included.
        strategy: how zeros enter the model.
        window_size: tokens in one encoder pass, special tokens included.
        left_context: tokens of the previous window that a window sees again.
        max_mention_tokens: the longest mention.
        max_antecedents: how many earlier mentions and zeros each one is compared with.
        max_postcedents: how many later ones a zero is compared with.
        head_size: the width of mention and zero vectors.
        head_dropout: dropout on the encoder's output.
        languages: the languages of the training data.
        format_version: the layout of the stored weights and of this file.
    """

    model_type = "zar-joint"
    sub_configs = {"text_config": AutoConfig}  # noqa: RUF012
    has_no_defaults_at_init = True

    def __init__(
        self,
        text_config: PretrainedConfig | dict[str, Any] | None = None,
        encoder_name: str | None = None,
        continues_model: bool = False,
        strategy: str = "end_to_end",
        window_size: int = 512,
        left_context: int = 96,
        max_mention_tokens: int = 96,
        max_antecedents: int = 256,
        max_postcedents: int = 48,
        head_size: int = 384,
        head_dropout: float = 0.1,
        languages: list[str] | None = None,
        format_version: int = FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise ModelError(f"the model has format {format_version}: upgrade modeling-zar to load it")
        if strategy not in STRATEGIES:
            raise ModelError(f"unknown strategy {strategy!r}: choose from {', '.join(STRATEGIES)}")
        if not isinstance(text_config, PretrainedConfig):
            text_config = AutoConfig.for_model(**(text_config or {"model_type": "xlm-roberta"}))
        self.text_config: Any = text_config
        self.encoder_name = encoder_name
        self.continues_model = continues_model
        self.strategy = strategy
        self.window_size = window_size
        self.left_context = left_context
        self.max_mention_tokens = max_mention_tokens
        self.max_antecedents = max_antecedents
        self.max_postcedents = max_postcedents
        self.head_size = head_size
        self.head_dropout = head_dropout
        self.languages = ["ar", "es", "ja", "ko"] if languages is None else languages
        self.format_version = format_version
        kwargs["id2label"] = dict(enumerate(LABELS))
        kwargs["label2id"] = {label: index for index, label in enumerate(LABELS)}
        super().__init__(**kwargs)
