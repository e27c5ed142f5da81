import re

import pytest

from modeling_zar.cli import main
from modeling_zar.corpora.formats import read_corpus

NAME = "nw/own/00/own_0001"
# Each sentence's tree, and the chain and last leaf of each mention by its first leaf.
SENTENCES = [
    (
        "(TOP (S (VP (PV وَصَلَ) (NP-SBJ (NOUN_PROP سَمير)) (PP (PREP مَعَ) (NP (NOUN_PROP هِنْد))))))",
        {1: ("1-1", 1), 3: ("1-2", 3)},
    ),
    ("(TOP (S (VP (PV ضَحِكَت) (NP-SBJ (-NONE- *)))))", {1: ("1-2", 1)}),
    (
        "(TOP (S (NP-TPC-1 (NOUN_PROP سَمير))\n        (VP (PV قالَ) (NP-SBJ-1 (-NONE- *T*))\n"
        "            (S (VP (IV يُريد) (NP-SBJ (-NONE- *)) (NP-OBJ (NOUN ماء) (ADJ بارِد))))) (PUNC .)))",
        {0: ("1-1", 0), 2: ("1-1", 2), 4: ("1-1", 4), 5: ("1-3", 6)},
    ),
    ("(TOP (S (VP (PV_PASS شُرِبَ) (NP-SBJ-1 (NOUN الماء)) (NP-OBJ-1 (-NONE- *)))))", {1: ("1-3", 1), 2: ("1-3", 2)}),
]
ROWS = """\
0 وَصَلَ#l#wSl#v PV (TOP(S(VP* - - - sami * (V*) -
1 سَمير#l#smyr#v NOUN_PROP (NP*) - - - sami (PERSON) (ARG0*) (5)
2 مَعَ#l#mE#v PREP (PP* - - - sami * * -
3 هِنْد#l#hnd#v NOUN_PROP (NP*))))) - - - sami (PERSON) * -

0 ضَحِكَت#l#DHkt#v PV (TOP(S(VP*))) - - - sami * -

0 سَمير#l#smyr#v NOUN_PROP (TOP(S(NP*) - - - sami * * (5)
1 قالَ#l#qAl#v PV (VP* - - - sami * * -
2 يُريد#l#yryd#v IV (S(VP* - - - sami * (V*) -
3 ماء#l#mA#v NOUN (NP* - - - sami * (ARG1* (6
4 بارِد#l#bArd#v ADJ *)))) - - - sami * *) 6)
5 .#l#.#. PUNC *)) - - - sami * * -

0 شُرِبَ#l#$rb#v PV_PASS (TOP(S(VP* - - - sami * -
1 الماء#l#AlmA#v NOUN (NP*)))) - - - sami * (6)
"""


def _onf():
    lines, chains = [], {}
    for number, (tree, mentions) in enumerate(SENTENCES):
        tokens = re.findall(r"([^\s()]+)\)", tree)
        lines.append("-" * 120)
        for block, body in (
            ("Plain sentence", " ".join(tokens)),
            ("Treebanked sentence", " ".join(tokens)),
            ("Tree", tree),
        ):
            lines += ["", f"{block}:", "-" * (len(block) + 1), f"    {body}"]
        lines += ["", "Leaves:", "-------"]
        for index, token in enumerate(tokens):
            lines.append(f"    {index:<3} {token}")
            if index in mentions:
                chain, last = mentions[index]
                lines += [f"           coref: IDENT        {chain}   {index}-{last}    {token}", " " * 45 + "7 wrapped"]
                chains.setdefault(chain, []).append(f"{' ' * 15}{number}.{index}-{last}     {token}")
    lines += ["", "=" * 120, "Coreference chains for section 0:", "-" * 33]
    return "\n".join(
        lines + [line for chain, own in chains.items() for line in ("", f"    Chain {chain} (IDENT)", *own)]
    )


@pytest.fixture
def extend(tmp_path, capsys):
    def extend(rows=ROWS, onf=None):
        body = "\n".join(f"{NAME} 0 {row}" if row else "" for row in rows.splitlines())
        files = {
            f"conll/development/{NAME}.v4_gold_conll": f"#begin document ({NAME}); part 000\n{body}\n\n#end document\n",
            f"onf/annotations/{NAME}.onf": onf or _onf(),
        }
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content, "utf-8", newline="")
        status = main(["data", "extend", *(str(tmp_path / name) for name in ("conll", "onf", "out"))])
        out = tmp_path / f"out/development/{NAME}.v4_gold_conll"
        written = (
            [" ".join(line.split()[2:]) for line in out.read_text("utf-8").splitlines()[1:-2]] if out.exists() else []
        )
        return status, written, "".join(capsys.readouterr())

    return extend


def test_zeros_join_their_chains_and_traces_do_not(extend, tmp_path):
    status, rows, printed = extend()
    assert status == 0
    assert [row for row in rows if row not in ROWS.splitlines()] == [
        "3 هِنْد#l#hnd#v NOUN_PROP (NP*))))) - - - sami (PERSON) * (7)",
        "0 ضَحِكَت#l#DHkt#v PV (TOP(S(VP* - - - sami * -",
        "1 *pro* -NONE- (NP*)))) - - - sami * (7)",
        "3 *pro* -NONE- (NP*) - - - sami * * (5)",
        "4 ماء#l#mA#v NOUN (NP* - - - sami * (ARG1* (6",
        "5 بارِد#l#bArd#v ADJ *)))) - - - sami * *) 6)",
        "6 .#l#.#. PUNC *)) - - - sami * * -",
    ]
    assert re.search(r"development +1 +44 +4 +950 +13 +30,942 +2 +474\n", printed)
    assert "Not aligned" not in printed
    (found,) = read_corpus(tmp_path / "out")
    assert [(z.predicate.of(found.text), found.entities[z.entity][0].of(found.text)) for z in found.zeros] == [
        ("ضَحِكَت", "هِنْد"),
        ("يُريد", "سَمير"),
    ]
    status, _, printed = extend()
    assert (status, "--overwrite" in printed) == (1, True)


def test_what_does_not_align_is_listed(extend):
    status, rows, printed = extend(ROWS.replace("ضَحِكَت#l#DHkt", "بَكَت#l#bkt"))
    assert (status, sum("*pro*" in row for row in rows)) == (0, 1)
    assert "sentence 1 of part 0 is not in the .onf file" in printed
    assert re.search(r"own_0001.onf, line \d+: the zero at leaf 1 was left out", printed)


def test_another_parse_keeps_its_brackets(extend):
    _, rows, _ = extend(ROWS.replace("PV (TOP(S(VP*)))", "PV (TOP(FRAG*))"))
    assert [row.split()[3] for row in rows[5:7]] == ["(TOP(FRAG*))", "(NP*)"]


def test_files_as_people_save_them(extend):
    assert sum("*pro*" in row for row in extend(onf="\ufeff\n" + _onf().replace("\n", "\r\n\r\n"))[1]) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("(NOUN الماء))", "(NOUN الماء)", "tree is"), ("1-2   3-3", "1-2", "expected 'coref"), ("5-6", "5-60", "outside")],
)
def test_an_unknown_shape_is_refused_with_its_line(extend, old, new, message):
    status, rows, printed = extend(onf=_onf().replace(old, new))
    assert (status, rows) == (1, [])
    assert re.search(rf"own_0001.onf, line \d+: .*{message}", printed)
