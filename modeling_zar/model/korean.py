"""Korean: the name and its particle go to the start of the zero's clause, which word endings show."""

import unicodedata

import regex

from .grammar import FILLER, Edit, Grammar, Mention, Site

_PARTICIPANT = regex.compile(
    r"(?:나|내|난|날|저|제|전|절|너|네|넌|널|니|우리|우린|저희|너희|당신|자네|그대|여러분)(?:들| 자신)?"
)
_PRONOUN = regex.compile(
    rf"{_PARTICIPANT.pattern}|(?:그|그녀|이|[이그저](?:것|거|건|걸|게|분|곳|이)|[걔얘쟤]네?|여기|거기|저기|자기|자신|본인"
    r"|스스로|누구|누|서로)(?:들| 자신)?"
)
_UNFUSED = {"내": "나", "난": "나", "날": "나", "제": "저", "전": "저", "절": "저", "네": "너", "넌": "너", "널": "너"}
_UNFUSED |= {"니": "너", "우린": "우리", "누": "누구"} | {d + f: d + "것" for d in "이그저" for f in "건걸게"}
_NOMINATIVE = {"나": "내가", "저": "제가", "너": "네가", "누구": "누가"}
_NO_NAME = regex.compile(r"자기|자신|본인|스스로|서로|이|것|수|바|데|자|분|곳|여기|거기|저기")

_OPENER = regex.compile(
    r"그리고|그러고|그러나|그런데|근데|하지만|그렇지만|그래서|그래도|그러자|그러면|그럼|그러므로|그러니까?|그러다가?"
    r"|그랬더니|그리하여|따라서|또한|또는|게다가|한편|즉|반면에?|왜냐하면|다만|그런지라|이?라고|하고는?|이?라며|하[며면매]|나서"
    r"|그나저나|아무튼|어쨌든"
)
_INTERJECTION = regex.compile(
    r"[네예응어아야오자참]|네네|아니[요오야]?|아뇨|그래요?|글쎄요?|어머나?|아이고|저기요?|맞아요?"
)
_CONNECTIVE = regex.compile(
    r".+[고며면]|.*(?:지만|는데도?|[은인한운된던]데도?|니까|으니|더니|[하되보]니|면서도?|므로|도록|려고|거나|자마자|느라고?"
    r"|길래|기에|으나|더라도|(?<!에)다가|[어아해여워와]도|고도|고서|고는|라서|[어아해]서야|[하되오가나보지리않들열앉받잡묻찾넘닫]자|하여|되어)"
)
_FETCHING = regex.compile(r".+[어아져려셔]다 (?![주줘줬준줄드놓두둬뒀]).+")  # 꺾어다 꽂다, but 가져다 주다 is one verb
_QUOTATIVE = regex.compile(r".*[다라자냐](?:고|는)")
_NOT_CONNECTIVE = regex.compile(
    r"[사창최광경원재금예권충]고|냉장고|[화장측라표지전정수내외냉평국]면|[부과기환]자|보고서|[문비순저부]서|바다가"
    r"|(?:대|위|의|관|통|비롯)(?:해서|하여)|불구하고|따라서|말고"
)
_AUXILIARY = regex.compile(
    r"있|싶|계[시셨신세셔]|말[았고아]|않|못[하했한할해]|나[서니면]|난$|한다[는고]?$|[되된될됐돼]|안$"
)
_CLAUSE_NOUN = regex.compile(
    r"(?:때|뒤|후|이후|직후|다음|동안|사이|순간|채|대신|덕분|탓|바람|끝|만큼|반면|가운데|경우)[에로]?[는도]?"
)
_DURATION = regex.compile(r".*(?:분|시간|일|개월|년)|.?달|사흘|나흘|열흘")  # these nouns end as an adnominal verb does
_AFTER_GERUND = regex.compile(r"때문에|위해서?|위하여|전에|전까지")
_MODIFIER = regex.compile(
    r"(?:(?<!에|로|서)는|[은던운온본산준쓴든린진친낸난간된될할]|\w한)$"
)  # a relative clause's verb
# A verb that hangs on the quote before it, or a pronoun that is the clause's subject after all.
_NOTHING_BEFORE = regex.compile(r"(?:하고는?|하[며면매는]|(?:이?라)?(?:[고며는]|면서)|[이그저나너]는)(?!\w)")
_SUBJECT_PARTICLE = regex.compile(r"(?:께서는?|[은는이가])$")
_PARTICLE = regex.compile(
    r"(.+?)((?:께서|에게서?|한테서?|에서|으?로부터|으?로서?|까지|부터|보다|처럼|에)[는도의]?|[와과][는의]|만[은이을]"
    r"|이?라는|이?란|[은는이가을를의와과도])"
)
_WORD = regex.compile(rf"(?P<word>[\w{FILLER}]\S*?)(?P<stop>[,;:]?)[^\w\s{FILLER}]*(?:\s+|$)")

_FINALS, _RIEUL, _NIEUN = 28, 8, 4
_OPEN_VOWELS = (0, 1, 4, 6, 9, 10, 14)  # ㅏ ㅐ ㅓ ㅕ ㅘ ㅙ ㅝ, in which the -아/어 form of a verb ends


def _final(syllable: str) -> int | None:
    """The index of a Hangul syllable's final consonant, 0 for none."""
    return (ord(syllable) - ord("가")) % _FINALS if "가" <= syllable <= "힣" else None


def ends_in_consonant(name: str) -> bool:
    """Whether a name's last sound, as a Korean reader says it, takes 이 and 을."""
    name = regex.sub(r"(?<=\S)\s*\([^()]*\)$", "", unicodedata.normalize("NFKC", name))  # a gloss is not read out
    name = regex.sub(r"[^\w%]+$", "", name)
    if not name or name.endswith("%"):
        return False
    if (final := _final(name[-1])) is not None:
        return final > 0
    if name[-1].isdigit():
        return name[-1] in "013678"  # 영 or 십, 백, 천, 만; 일, 삼, 육, 칠, 팔
    if latin := regex.search(r"[A-Za-z]+$", name):
        word = latin[0]
        if len(word) == 1 or (word.isupper() and (len(word) <= 3 or not regex.search("[AEIOU]", word[1:-1]))):
            return word[-1].upper() in "LMNR"  # spelled out: 엘, 엠, 엔, 알
        return bool(regex.search(r"(?:[lmn]|ng|[^aeiou]le|[aeiou][mn]e|ck|[^aeiou][aeiou][bckpt]|ook)$", word.lower()))
    return False


def with_particle(name: str, role: str) -> str:
    plain = unicodedata.normalize("NFC", name)
    if plain in _UNFUSED:
        name = plain = _UNFUSED[plain]
    if role == "object":
        return name + ("을" if ends_in_consonant(name) else "를")
    return _NOMINATIVE.get(plain) or name + ("이" if ends_in_consonant(name) else "가")


def _is_adnominal(word: str) -> bool:
    return _final(word[-1]) in (_NIEUN, _RIEUL) and not word.endswith(("를", "만"))


def _is_connective(word: str) -> bool:
    if _NOT_CONNECTIVE.fullmatch(word) or _QUOTATIVE.fullmatch(word):
        return False
    if len(word) > 1 and word.endswith("서") and _final(word[-2]) == 0:
        return (ord(word[-2]) - ord("가")) // _FINALS % 21 in _OPEN_VOWELS or word.endswith(("고서", "면서"))
    return bool(_CONNECTIVE.fullmatch(word))


class Korean(Grammar):
    def position(self, site: Site) -> int:
        offset, lead = site.lead()
        found = list(_WORD.finditer(lead))
        words = [match["word"] for match in found] + [site.predicate.of(site.text)]
        starts = [offset + match.start() for match in found] + [site.predicate.start]
        predicate_ends, mention_ends = site.ends(site.predicates), site.ends(site.mentions)
        own = words[-1]
        embedded = _is_adnominal(own) or bool(_QUOTATIVE.fullmatch(own)) or own.endswith(("기", "기를", "려고"))
        passed_a_verb = False
        for index in reversed(range(len(found))):
            word, end = words[index], starts[index] + len(words[index])
            particle = _SUBJECT_PARTICLE.search(word)
            is_noun = end in mention_ends or (particle is not None and end - len(particle[0]) in mention_ends)
            if particle and not passed_a_verb and self._subject_precedes(site, word, is_noun, embedded):
                return starts[index + 1]
            is_predicate = end in predicate_ends
            stop = found[index]["stop"]
            if stop == ":" or (not is_noun and self._ends_clause(words, index, stop, is_predicate)):
                return starts[index + 1]
            passed_a_verb |= not is_noun and (
                is_predicate or bool(_QUOTATIVE.fullmatch(word) or _MODIFIER.search(word))
            )
        skip_a_number = bool(found) and bool(regex.fullmatch(r"\d+[.)]\s+", found[0][0]))
        return starts[skip_a_number]

    @staticmethod
    def _subject_precedes(site: Site, word: str, is_noun: bool, embedded: bool) -> bool:
        """An object follows its clause's subject, and an embedded clause follows the main clause's."""
        if site.role == "object":
            return is_noun or (len(word) > 1 and word.endswith(("가", "께서")) and not _is_connective(word))
        return is_noun and embedded

    @staticmethod
    def _ends_clause(words: list[str], index: int, stop: str, is_predicate: bool) -> bool:
        word, previous = words[index], words[index - 1] if index else ""
        if _OPENER.fullmatch(word) or stop == ";" or (stop and _INTERJECTION.fullmatch(word)):
            return True
        if FILLER in word or (not stop and _AUXILIARY.match(words[index + 1])):
            return False
        if _CLAUSE_NOUN.fullmatch(word):
            after_verb = bool(previous) and _is_adnominal(previous) and not _DURATION.fullmatch(previous)
            return after_verb and not _CLAUSE_NOUN.fullmatch(words[index + 1])
        if _AFTER_GERUND.fullmatch(word):
            return previous.endswith("기")
        if _FETCHING.fullmatch(f"{word} {words[index + 1]}"):
            return True
        return _is_connective(word) or (is_predicate and (bool(stop) or word.endswith(("자", "니", "나", "데"))))

    def write(self, site: Site, position: int, name: Mention) -> list[Edit]:
        mid_word = position > 0 and site.text[position - 1].isalnum()
        if mid_word or _NO_NAME.fullmatch(name.text) or _NOTHING_BEFORE.match(site.text, position):
            return []
        return [
            Edit(
                position, position, with_particle(name.typed(0, len(name.text.removesuffix(" 자신"))), site.role) + " "
            )
        ]

    def without_particle(self, word: str) -> str:
        if _PRONOUN.fullmatch(word) or not (found := _PARTICLE.fullmatch(word)):
            return word
        noun, particle = found.groups()
        after_consonant = particle in ("은", "이", "을", "과")
        fits = (
            particle not in "은는이가을를과와" or _final(noun[-1]) is None or ends_in_consonant(noun) == after_consonant
        )
        return noun.rstrip("\"'’”)》〉」』") or word if fits else word

    def is_pronoun(self, mention: Mention) -> bool:
        return bool(_PRONOUN.fullmatch(mention.text))

    def is_participant(self, mention: Mention) -> bool:
        return bool(_PARTICIPANT.fullmatch(mention.text))

    def is_relative(self, mention: Mention) -> bool:
        return bool(regex.match(r"(?:[내제네니]|[나저너]의|(?:우리|저희|너희|당신)의?) ", mention.text))

    def stands_for_subject(self, mention: Mention) -> bool:
        possessive = mention.after.startswith(("의", " ")) and mention.text not in ("난", "전", "넌", "우린")
        return not self.is_pronoun(mention) or not (possessive or _NO_NAME.fullmatch(mention.text))

    def is_called(self, mention: Mention) -> bool:
        return not regex.match(r"[은는이가을를의도]|에게|께서", mention.after)

    def merit(self, mention: Mention) -> int:
        return -2 * bool(_NO_NAME.fullmatch(mention.text)) - bool(
            regex.match(r"(?:한|어떤|어느|자기|[이그저]) ", mention.text)
        )
