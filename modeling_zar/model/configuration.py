"""The configurations of the joint model and of the antecedent model."""

from collections.abc import Sequence
from typing import Any

from transformers import AutoConfig, PretrainedConfig

from .errors import ModelError

FORMAT_VERSION = 1
CHOICES = {
    "strategy": ("end_to_end", "joint", "pipeline"),
    "cluster_mention": ("first", "last"),
    "head": ("zb1", "zb2", "zbl"),
    "token_scheme": ("first", "all"),
    "units": ("words", "morphemes"),
    "morpheme_scheme": ("head", "all"),
}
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
# Antecedent, not antecedent, and a secondary token, which has no say in its word's label.
ANTECEDENT_LABELS = ("A", "N", "X")


def _chosen(name: str, value: str) -> str:
    if value not in CHOICES[name]:
        raise ModelError(f"unknown {name} {value!r}: choose from {', '.join(CHOICES[name])}")
    return value


def _with_labels(kwargs: dict[str, Any], labels: Sequence[str]) -> dict[str, Any]:
    return kwargs | {"id2label": dict(enumerate(labels)), "label2id": {label: i for i, label in enumerate(labels)}}


class ZarConfig(PretrainedConfig):
    """What both models' configurations hold.

    Args:
        text_config: the encoder's own configuration.
        encoder_name: the Hub id or folder of the pretrained encoder, which an adapter is applied to.
        continues_model: `encoder_name` is itself a trained model of this kind, heads included.
        window_size: tokens in one encoder pass, special tokens included.
        head_dropout: dropout on the encoder's output.
        languages: the languages of the training data.
        calibration: for each calibrated language, the slope and bias that turn a probability into `score`.
        thresholds: for each of them, the lowest `score` at which a name is written back by default.
        feed_forward_size: how many units of each of the encoder's feed-forward layers are kept; None is all.
        format_version: the layout of the stored weights and of this file.
    """

    sub_configs = {"text_config": AutoConfig}  # noqa: RUF012
    has_no_defaults_at_init = True

    def __init__(
        self,
        text_config: PretrainedConfig | dict[str, Any] | None = None,
        encoder_name: str | None = None,
        continues_model: bool = False,
        window_size: int = 512,
        head_dropout: float = 0.1,
        languages: list[str] | None = None,
        format_version: int = FORMAT_VERSION,
        calibration: dict[str, list[float]] | None = None,
        thresholds: dict[str, float] | None = None,
        feed_forward_size: int | None = None,
        **kwargs: Any,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise ModelError(f"the model has format {format_version}: upgrade modeling-zar to load it")
        if not isinstance(text_config, PretrainedConfig):
            text_config = AutoConfig.for_model(**(text_config or {"model_type": "xlm-roberta"}))
        self.text_config: Any = text_config
        self.encoder_name = encoder_name
        self.continues_model = continues_model
        self.window_size = window_size
        self.head_dropout = head_dropout
        self.languages = ["ar", "es", "ja", "ko"] if languages is None else languages
        self.calibration = dict(calibration or {})
        self.thresholds = dict(thresholds or {})
        self.feed_forward_size = feed_forward_size
        self.format_version = format_version
        super().__init__(**kwargs)


class ZarJointConfig(ZarConfig):
    """Configuration of `ZarForJointCoreference`. It also takes the arguments of `ZarConfig`.

    Args:
        strategy: how zeros enter the model: `end_to_end`, or `joint` or `pipeline` of Aloraini et al. 2022.
        cluster_mention: `pipeline` shows a cluster by its `first` mention, or by its `last` before the zero.
        left_context: tokens of the previous window that a window sees again.
        max_mention_tokens: the longest mention.
        max_antecedents: how many earlier mentions and zeros each one is compared with.
        max_postcedents: how many later ones a zero is compared with.
        head_size: the width of mention and zero vectors.
        projection_size: the encoder's vectors are projected to this width, which is a distilled model's teacher's.
        chain_scores: `score` includes the doubt that the antecedent is in its entity. `calibration` depends on it.
    """

    model_type = "zar-joint"

    def __init__(
        self,
        text_config: PretrainedConfig | dict[str, Any] | None = None,
        *,
        strategy: str = "end_to_end",
        cluster_mention: str = "last",
        left_context: int = 96,
        max_mention_tokens: int = 96,
        max_antecedents: int = 256,
        max_postcedents: int = 48,
        head_size: int = 384,
        projection_size: int | None = None,
        chain_scores: bool = False,
        **kwargs: Any,
    ) -> None:
        self.strategy = _chosen("strategy", strategy)
        self.cluster_mention = _chosen("cluster_mention", cluster_mention)
        self.left_context = left_context
        self.max_mention_tokens = max_mention_tokens
        self.max_antecedents = max_antecedents
        self.max_postcedents = max_postcedents
        self.head_size = head_size
        self.projection_size = projection_size
        self.chain_scores = chain_scores
        super().__init__(text_config, **_with_labels(kwargs, LABELS))

    @property
    def _state_size(self) -> int:
        """The width of the token vectors that the heads read."""
        return self.projection_size or self.text_config.hidden_size


class ZarAntecedentConfig(ZarConfig):
    """Configuration of `ZarForAntecedentSearch`, after Kim et al. 2021. It also takes the arguments of `ZarConfig`.

    Args:
        head: `zb1` is the output layer alone, `zb2` has layer B under it, and `zbl` an LSTM.
        layer_b_size: the width of layer B.
        lstm_size: the width of the LSTM.
        token_scheme: `all` tokens of a word or morpheme carry its label, or only the `first`.
        units: the encoder reads `words`, or Korean `morphemes`.
        morpheme_scheme: `all` morphemes of a word carry its label, or only its `head`, which is the last.
        search_window: how many sentences before the zero's own are searched; None is the whole earlier text.
        gamma: the lowest probability at which the best token's word is the answer.
    """

    model_type = "zar-antecedent"

    def __init__(
        self,
        text_config: PretrainedConfig | dict[str, Any] | None = None,
        *,
        head: str = "zbl",
        layer_b_size: int = 2048,
        lstm_size: int = 256,
        token_scheme: str = "all",
        units: str = "words",
        morpheme_scheme: str = "all",
        search_window: int | None = 3,
        gamma: float = 0.85,
        **kwargs: Any,
    ) -> None:
        if not 0 < gamma <= 1:
            raise ModelError(f"gamma must be above 0 and at most 1, not {gamma}")
        if search_window is not None and search_window < 0:
            raise ModelError(f"search_window must be 0 or more sentences, not {search_window}")
        if min(layer_b_size, lstm_size) < 1:
            raise ModelError("layer_b_size and lstm_size must be at least 1")
        self.head = _chosen("head", head)
        self.layer_b_size = layer_b_size
        self.lstm_size = lstm_size
        self.token_scheme = _chosen("token_scheme", token_scheme)
        self.units = _chosen("units", units)
        self.morpheme_scheme = _chosen("morpheme_scheme", morpheme_scheme)
        self.search_window = search_window
        self.gamma = gamma
        secondary = token_scheme == "first" or (units, morpheme_scheme) == ("morphemes", "head")
        super().__init__(text_config, **_with_labels(kwargs, ANTECEDENT_LABELS[: 2 + secondary]))
