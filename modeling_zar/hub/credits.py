"""Who made each corpus that our recipes name, and who labelled it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Credit:
    marker: str
    """A part of the corpus file's name."""
    title: str
    text: str
    model_labelled: bool


_NTREX = "translated news of NTREX-128 (Microsoft, CC BY-SA 4.0)"
_OURS = "model-written for modeling-zar, CC BY-SA 4.0"
CREDITS = (
    Credit(
        "model-labelled/ko-extra",
        "Extra Korean zero corpus",
        "text of Korean Wikipedia (CC BY-SA), Korean Wikinews (CC BY 2.5) and the readers of 두루책방 (CC BY 4.0), and "
        "stories by 방정환, 김동인 and 최서해 (public domain)",
        True,
    ),
    Credit(
        "model-labelled/ko-",
        "Korean zero corpus",
        f"Wikipedia text of the ECMT corpus (Nam et al. 2020, CC BY 4.0; text CC BY-SA), {_NTREX} and fiction of "
        "KoCoNovel (CC BY-SA 4.0)",
        True,
    ),
    Credit(
        "model-labelled/ar-",
        "Arabic zero corpus",
        f"Wikipedia text of ARCD (text CC BY-SA, repository MIT) and XQuAD (CC BY-SA 4.0), and {_NTREX}",
        True,
    ),
    Credit("ja-wac/", "Wikipedia Annotated Corpus", "labelled by Kyoto University, CC BY-SA 4.0", False),
    Credit(
        "ancora",
        "AnCora",
        "labelled by the University of Barcelona (Recasens and Martí 2010); ODbL, and CC BY 4.0 in CorefUD",
        False,
    ),
    Credit("everyday/", "Everyday texts", _OURS, True),
    Credit("model-written/", "Dialogue, stories and web prose", _OURS, True),
)


def credit_for(file: str) -> Credit | None:
    return next((credit for credit in CREDITS if credit.marker in file.replace("\\", "/")), None)
