import unicodedata
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from modeling_zar.model.document import Span
from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.windows import EncodedText, cut_windows


@given(st.integers(1, 2000), st.sets(st.integers(1, 2000)), st.integers(8, 200), st.floats(0, 0.5))
def test_every_token_has_one_owner(tokens, starts, size, share):
    windows = cut_windows(tokens, sorted(start for start in starts if start < tokens), size, int(size * share))
    assert (windows[0].owned, windows[-1].end) == (0, tokens)
    assert all(before.end == after.owned for before, after in pairwise(windows))
    assert all(0 <= w.start <= w.owned < w.end <= w.start + size for w in windows)


def test_windows_end_between_sentences():
    assert {window.end for window in cut_windows(300, list(range(30, 300, 30)), 100, 20)} <= set(range(30, 301, 30))


@given(st.text())
def test_plain_offsets_map_back_in_order(text):
    plain = PlainText(text)
    spans = [plain.to_original(Span(i, i + 1)) for i in range(len(plain.text))]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)


def test_spellings_have_one_plain_form():
    clean = "소녀 llegó\nكتب"
    for typed in (
        unicodedata.normalize("NFD", clean),
        "\ufeff소녀\u00a0lle\u200bgó \r\n\r\nكتب",
        "소녀  llegó\nكَتـــَبَ",
    ):
        assert PlainText(typed).text == clean


def test_a_span_keeps_its_marks():
    plain = PlainText("وَكَتَبَ له")
    assert plain.to_original(Span(1, 4)).of(plain.original) == "كَتَبَ"
    assert plain.to_plain(Span(2, 9)) == Span(1, 4)


def test_a_run_that_is_no_word_is_shortened():
    for run in ("a" * 20_000, "ㅋ" * 20_000, "x1" * 10_000):
        plain = PlainText(f"{run} y")
        assert len(plain.text) < 40
        assert plain.to_original(Span(0, len(plain.text) - 2)) == Span(0, 20_000)


def test_special_tokens_in_the_text_are_text(tiny):
    text = EncodedText(PlainText("a </s> <mask> [SEP] <s> [PAD] b"), tiny.tokenizer, tiny.model.config)
    assert not set(text.ids) & (set(tiny.tokenizer.all_special_ids) - {tiny.tokenizer.unk_token_id})
    assert len(text.prefix) == len(text.suffix) == 1
