import pytest
from markup import document, restoration


@pytest.mark.parametrize(
    ("language", "marked", "restored"),
    [
        ("ko", "[1 수진]: [2 동생]은 어디 있어?\n[3 민호]: 벌써 {s2 갔어}.", "민호: 동생이 벌써 갔어."),
        ("ja", "[1 美香]：[2 弟]はどこ？\r\n[3 健]：もう{s2 帰った}。", "健：弟がもう帰った。"),
        ("ar", "[1 سلمى]: أين ذهب [2 الطبيب] اليوم؟\n[3 عمر]: {s2 خرج} مبكرا.", "عمر: خرج الطبيب مبكرا."),
        ("es", "[1 Eva]: ¿Y [2 el jefe] qué hace?\n[3 Luis]: Ya {s2 salió}.", "Luis: El jefe ya salió."),
    ],
)
def test_a_third_person_is_named_after_the_label(language, marked, restored):
    assert restoration(marked, language).text.splitlines()[-1] == restored


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("ko", "[1 수진]: 비가 오네. 우산을 {s1 샀어}.\n[2 민호]: 좋네. 어디서 {s1 샀어}?"),
        ("ja", "[1 美香]：雨だね。傘を{s1 買った}。\n[2 健]：いいね。どこで{s1 買った}？"),
        ("ar", "[1 سلمى]: الجو بارد. {s1 اشتريت} معطفا.\n[2 عمر]: جميل. أين {s1 وجدت} هذا؟"),
        ("ar", "قال [1 عمر]: الجو بارد. {s1 أريد} معطفا.\nقالت [2 سلمى]: حسنا."),
        ("es", "[1 Eva]: Llueve. No {s1 tenía} paraguas.\n[2 Luis]: Vaya. ¿{s1 Quiere} uno?"),
    ],
)
def test_i_and_you_do_not_become_names(language, marked):
    assert restoration(marked, language, every_zero=True).text == document(marked).text


def test_a_speaker_keeps_their_own_pronoun():
    marked = "[1 수진]: [1 저]는 괜찮아요. 벌써 {s1 먹었어요}.\n[2 민호]: 언제 {s1 먹었어요}?"
    assert restoration(marked, "ko").text == document(marked).text.replace("벌써", "제가 벌써")


def test_my_father_is_only_the_speakers():
    marked = "Eva: Vino [1 mi padre] ayer.\nLuis: ¿Ya {s1 cenó}?\nEva: No {s1 quiso}."
    assert restoration(marked, "es").text == "Eva: Vino mi padre ayer.\nLuis: ¿Ya cenó?\nEva: Mi padre no quiso."
    marked = '"Vino [1 mi padre]", dijo Eva. Allí estaba [1 el anciano]. {s1 Sonreía}.'
    assert restoration(marked, "es").text.endswith("El anciano sonreía.")


def test_one_labelled_line_is_no_script():
    assert restoration("[1 Ana]: una vida. {s1 Nació} en Lima.", "es").text == "Ana: una vida. Ana nació en Lima."
