import unicodedata

import pytest
from markup import check_positions, restoration

from modeling_zar.model.korean import with_particle

POSITIONS = [
    "[1 민수]: ^벌써 {sX 갔어요}.",
    "아니요, ^아직 안 {sX 왔어요}.",
    "밤이 깊어서야 ^불을 {sX 껐다}.",
    "눈이 오자 ^십 년 동안 {sX 살던} 집을 나섰다.",
    "비가 많이 와서 ^집에서 영화를 {sX 봤다}.",
    "^아침을 {sX 먹고} ^곧바로 회사에 {sX 갔다}.",
    "날씨는 추웠지만 ^얇은 옷만 {sX 입었다}.",
    "그래서 ^다음 날 다시 병원을 {sX 찾았다}.",
    "버스가 오지 않자 ^역까지 {sX 걸었다}.",
    "수업이 끝난 뒤 ^친구들과 운동장에서 {sX 놀았다}.",
    "^엄마가 만든 김밥을 맛있게 {sX 먹었다}.",
    "^돈을 {sX 모으기} 위해 ^주말에도 {sX 일한다}.",
    "[1 동생]은 ^내일 일찍 {s1 오겠다고} 말했다.",
    "^음악을 {sX 들으면서} ^도서관에서 보고서를 {sX 썼다}.",
    "길이 막히니까 ^지하철을 {sX 타세요}.",
    '그가 물었다. "^밥은 {sX 먹었니}?"',
    '^"비가 오고 바람이 분다."라고 크게 {sX 외쳤다}.',
    "전화가 왔을 때 ^부엌에서 설거지를 {sX 하고} 있었다.",
    "가게가 문을 닫았는데, ^그것도 {sX 모르고} ^한참 {sX 기다렸다}.",
    "^창고 옆에서 자고 있는 고양이를 {sX 보았다}.",
    "손님이 자리에 앉자 ^차를 {sX 내왔다}.",
    "버스가 늦는 경우에는 ^따로 {sX 연락한다}.",
    "시간이 나면 ^할머니 댁에 {sX 들를} 것이다.",
    "^환경 문제에 대해서 길게 {sX 설명했고}, ^질문도 {sX 받았다}.",
    "문이 열리자마자 [1 아이]는 ^얼른 {oX 집었다}.",
    "산에서 나무를 베어다 ^사흘 만에 {oX 지었다}.",
    "^물을 가져다 {sX 주었다}.",
    "아무튼 ^내일 다시 {sX 올게요}.",
    "값이 비싸기 때문에 ^^아직 {sX,oX 사지} 못했다.",
    "하지만 ^1990년에 {sX 졸업}, ^이듬해 유학을 {sX 떠났다}.",
    "^책(비가 와서 젖은 것)을 햇볕에 {sX 말렸다}.",
]


@pytest.mark.parametrize("marked", POSITIONS)
def test_position_is_the_start_of_the_clause(marked):
    check_positions(marked, "ko")


@pytest.mark.parametrize(
    ("name", "subject", "object_"),
    [
        ("소녀", "소녀가", "소녀를"),
        ("학생", "학생이", "학생을"),
        ("나", "내가", "나를"),
        ("난", "내가", "나를"),
        ("저", "제가", "저를"),
        ("너", "네가", "너를"),
        ("누구", "누가", "누구를"),
        ("그건", "그것이", "그것을"),
        ("아폴로 11", "아폴로 11이", "아폴로 11을"),
        ("채널 2", "채널 2가", "채널 2를"),
        ("룸 100", "룸 100이", "룸 100을"),
        ("IBM", "IBM이", "IBM을"),
        ("KBS", "KBS가", "KBS를"),
        ("NASA", "NASA가", "NASA를"),
        ("Google", "Google이", "Google을"),
        ("Peter", "Peter가", "Peter를"),
        ("《토지》", "《토지》가", "《토지》를"),
        ("유엔(UNO)", "유엔(UNO)이", "유엔(UNO)을"),
    ],
)
def test_particle_follows_the_last_sound(name, subject, object_):
    assert (with_particle(name, "subject"), with_particle(name, "object")) == (subject, object_)


def test_particle_after_decomposed_hangul():
    name = unicodedata.normalize("NFD", "학생")
    assert with_particle(name, "subject") == name + "이"


@pytest.mark.parametrize(
    ("marked", "restored"),
    [
        ("[1 형]이 [2 사과]를 샀다. 바로 {s1,o2 먹었다}.", "형이 사과를 샀다. 형이 사과를 바로 먹었다."),
        ("[1 저]는 늦었어요. 택시를 {s1 탔어요}.", "저는 늦었어요. 제가 택시를 탔어요."),
        ("[1 형]이 왔다. [1 자기] 방에 {s1 들어갔다}.", "형이 왔다. 형이 자기 방에 들어갔다."),
        ('[1 형]이 말했다. "[1 나]는 갈게. 내일 {s1 올게}."', '형이 말했다. "나는 갈게. 내가 내일 올게."'),
        ('[1 형]이 말했다. "[2 민수]가 왔어. 방에서 {s2 자}."', '형이 말했다. "민수가 왔어. 민수가 방에서 자."'),
    ],
)
def test_restored(marked, restored):
    assert restoration(marked, "ko").text == restored


@pytest.mark.parametrize(
    "marked",
    [
        '[1 형]이 말했다. "배가 고파서 먼저 {s1 먹었어}."',
        '형이 물었다. "[1 민수]야, 어디 {s1 가니}?"',
        "[1 형]이 왔다. [1 그]는 손을 씻고 밥을 {s1 먹었다}.",
        '[1 형]이 왔다.\n"가자."\n{s1 하고} 웃었다.',
        '[1 형]이 왔다.\n"비가 온다."\n는 말을 {s1 들었다}.',
    ],
)
def test_left_alone(marked):
    assert restoration(marked, "ko").text == restoration(marked, None).text


def test_an_emphatic_reflexive_is_no_part_of_the_name():
    assert restoration("[1 선장 자신]이 왔다. 배를 {s1 고쳤다}.", "ko").text.endswith("선장이 배를 고쳤다.")
