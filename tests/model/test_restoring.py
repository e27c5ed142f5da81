import unicodedata

from markup import document, restoration

from modeling_zar.model.normalizing import PlainText
from modeling_zar.model.restoring import restore

TWO_ZEROS = "[1 Ana] llegó. {s1 Cenó} y se {s1 acostó}."


def test_a_name_is_written_once_a_sentence():
    assert restoration(TWO_ZEROS, "es").text == "Ana llegó. Ana cenó y se acostó."


def test_not_where_the_sentence_names_it():
    assert restoration("[1 Ana] llegó y {s1 cenó}.", "es").text == "Ana llegó y cenó."
    assert restoration("Cuando {s1 llegó}, [1 Ana] cenó.", "es").text == "Cuando llegó, Ana cenó."


def test_every_zero():
    assert restoration(TWO_ZEROS, "es", every_zero=True).text == "Ana llegó. Ana cenó y Ana se acostó."


def test_every_zero_still_spares_a_quoted_speaker():
    marked = '[1 형]이 말했다. "먼저 {s1 먹었어}."'
    assert restoration(marked, "ko", every_zero=True).text == document(marked).text


def test_a_quote_may_run_over_several_lines():
    for opening, closing in ('""', "“”"):
        marked = f"[1 형]이 말했다. {opening}비가 온다.\n먼저 {{s1 간다}}.{closing}\n그리고 {{s1 나갔다}}."
        assert restoration(marked, "ko").text == document(marked).text.replace("나갔다", "형이 나갔다")


def test_threshold():
    parsed = document("[1 Ana] llegó. {s1 Cenó}.", "es")
    parsed.zeros[0].score = 0.4
    assert restore(parsed, PlainText(parsed.text)).text == parsed.text
    assert restore(parsed, PlainText(parsed.text), threshold=0.3).text == "Ana llegó. Ana cenó."


def test_outside_referents_are_not_written():
    found = restoration("어제 {sA 갔다}. 오늘 {s1 온다}. 또 {s1 간다}.", "ko")
    assert (found.text, found.names) == ("어제 갔다. 오늘 온다. 또 간다.", [None])


def test_a_noun_is_a_better_name_than_an_earlier_pronoun():
    assert restoration("[1 그]가 왔다. [1 의사]는 웃었다.", "ko").names == ["의사"]
    assert restoration("[1 Ella] vino. [1 La doctora] sonrió. [1 Ana] habló.", "es").names == ["Ana"]
    assert restoration("[1 彼]が来た。[1 彼]は笑った。", "ja").names == ["彼"]


def test_everything_else_stays_as_typed():
    marked = "\ufeff[1 Ana]\u00a0llegó  😀.\r\n\r\n\t\u200bNo   {s1 cenó}…\r\n"
    assert restoration(marked, "es").text == "\ufeffAna\u00a0llegó  😀.\r\n\r\n\t\u200bAna no   cenó…\r\n"


def test_decomposed_text():
    def nfd(text):
        return unicodedata.normalize("NFD", text)

    assert restoration(nfd("[1 학생]이 왔다. 비가 와서 {s1 갔다}."), "ko").text == (
        nfd("학생이 왔다. 비가 와서 학생") + "이 " + nfd("갔다.")
    )


def test_an_abbreviation_does_not_end_the_sentence():
    marked = "[1 Ana] vio al Sr. Gil y {s1 sonrió}."
    assert restoration(marked, "es").text == document(marked).text
