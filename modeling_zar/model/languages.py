"""Language identification, with py3langid."""

from collections.abc import Collection
from functools import cache

import regex
from py3langid.langid import MODEL_FILE, RAW_FLOOR, LanguageIdentifier

SAMPLE = 1000  # characters from the start of a text, and as many from its middle
# A few words of Spanish can look a little more like Galician. In log-probability, the same words in another
# language are usually 20 or more away.
MARGIN = 7.0
_SCRIPTS = {"ar": r"\p{Arabic}", "es": r"\p{Latin}", "ja": r"[\p{Hiragana}\p{Katakana}]", "ko": r"\p{Hangul}"}
_DIALECTS = {"ary": "ar", "arz": "ar"}


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_of(text: str, preferred: Collection[str] = tuple(_SCRIPTS)) -> str | None:
    """The text's language, or None if it has none. A close call goes to one of `preferred`."""
    sample = text[:SAMPLE] + text[max(SAMPLE, len(text) // 2) :][:SAMPLE]
    if not regex.search(r"\p{L}", sample):
        return None
    sample = " ".join(dict.fromkeys(sample.split()))  # repeats would add a close call up to more than `MARGIN`
    ranking = [(_DIALECTS.get(code, code), score) for code, score in _identifier().rank(sample)]
    best, top = ranking[0]
    if top <= RAW_FLOOR:
        return None
    close = (code for code, score in ranking if code in preferred and score > top - MARGIN)
    return next((code for code in close if regex.search(_SCRIPTS.get(code, ""), sample)), best)


def language_code(tag: str) -> str:
    """`ko` for `ko-KR`, `ko_KR` or `KO`."""
    return regex.split(r"[-_]", tag.strip().lower())[0]
