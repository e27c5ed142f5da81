"""Language identification, with py3langid."""

from collections.abc import Collection
from functools import cache

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

SAMPLE = 2000
MARGIN = 6.0


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_of(text: str, preferred: Collection[str] = ("ar", "es", "ja", "ko")) -> str | None:
    if not regex.search(r"\p{L}", text):
        return None
    ranking = _identifier().rank(text[:SAMPLE])
    return next(
        (code for code, score in ranking if code in preferred and score > ranking[0][1] - MARGIN), ranking[0][0]
    )


def language_code(tag: str) -> str:
    """`ko` for `ko-KR`, `ko_KR` or `KO`."""
    return regex.split(r"[-_]", tag.strip().lower())[0]
