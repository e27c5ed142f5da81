import pytest
from markup import check_positions, restoration

POSITIONS = [
    "雨が降ったので、^家で映画を{sX 見た}。",
    "^朝ご飯を{sX 食べて}、^すぐに会社へ{sX 行った}。",
    "外は寒かったが、^薄い上着だけを{sX 着ていた}。",
    "そして、^翌日もう一度病院を{sX 訪ねた}。",
    "バスが来なかったから^駅まで{sX 歩いた}。",
    "授業が終わってから、^友達と公園で{sX 遊んだ}。",
    "^母が作った弁当をおいしそうに{sX 食べた}。",
    "^お金を{sX 貯めるために}、^週末も{sX 働いている}。",
    "[1 弟]は^明日早く{s1 来ると}言った。",
    "^音楽を{sX 聞きながら}^図書館でレポートを{sX 書いた}。",
    "時間があれば^祖母の家に{sX 寄る}。",
    "彼が尋ねた。「^もうご飯を{sX 食べたの}?」",
    "^「雨が降って、風も強い」と大声で{sX 叫んだ}。",
    "電話が鳴ったとき、^台所で皿を{sX 洗っていた}。",
    "^東京から大阪まで、新幹線で{sX 行った}。",
    "^環境問題について詳しく{sX 説明し}、^質問にも{sX 答えた}。",
    "ベルが鳴ると、^急いで玄関へ{sX 向かった}。",
    "駅に着いたら[1 姉]は^すぐに{oX 捨てた}。",
    "値段が高いけれど、^^すぐに{sX,oX 買った}。",
    "^昨日、初めて寿司を{sX 握った}。",
    "^本(雨が降って濡れたもの)をベランダで{sX 乾かした}。",
    "風がやみ、^畑に種を{sX まいた}。",
]


@pytest.mark.parametrize("marked", POSITIONS)
def test_position_is_the_start_of_the_clause(marked):
    check_positions(marked, "ja")


@pytest.mark.parametrize(
    ("marked", "restored"),
    [
        ("[1 兄]は[2 桃]を買った。すぐに{s1,o2 食べた}。", "兄は桃を買った。兄が桃をすぐに食べた。"),
        ("[1 田中]さんが来た。お茶を{s1 飲んだ}。", "田中さんが来た。田中さんがお茶を飲んだ。"),
        ("ジョン・[1 スミス]が来た。お茶を{s1 飲んだ}。", "ジョン・スミスが来た。ジョン・スミスがお茶を飲んだ。"),
        ("[1 私]は[1 学生]です。毎日{s1 走ります}。", "私は学生です。私が毎日走ります。"),
        ("[1 兄]が来た。町の{s1 [1 医者]だ}。", "兄が来た。兄が町の医者だ。"),
    ],
)
def test_restored(marked, restored):
    assert restoration(marked, "ja").text == restored


@pytest.mark.parametrize(
    "marked",
    [
        "[1 兄]が言った。「先に{s1 食べたよ}」",
        "兄が聞いた。「[1 花子]、どこへ{s1 行くの}」",
        "[1 兄]は手を{s1 洗って}、座った。",
        "赤い[1 もの]が見えた。すぐに{s1 消えた}。",
    ],
)
def test_left_alone(marked):
    assert restoration(marked, "ja").text == restoration(marked, None).text
