"""Japanese: the name and が or を go to the start of the zero's clause, which conjunctive forms show."""

import regex

from .document import Span
from .grammar import FILLER, REACH, Edit, Grammar, Mention, Site

_PARTICIPANT = regex.compile(
    r"(?:私|わたし|わたくし|あたし|僕|ぼく|俺|おれ|我々|あなた|君|きみ|お前|おまえ)(?:たち|達|ら)?"
)
_PRONOUN = regex.compile(
    rf"{_PARTICIPANT.pattern}|(?:彼|彼女|[こそあ](?:れ|こ|そこ|ちら|いつ|の)|自分|自身)(?:たち|達|ら)?"
)
_NO_NAME = regex.compile(
    r"こと|もの|の|ところ|ため|よう|事|物|者|方|一つ|ひとつ|一種|総称|自分|自身|[こそあ](?:の|こ|そこ)"
)
_NOUN = rf"[\p{{Han}}\p{{Katakana}}\p{{Latin}}ー々\d{FILLER}]"
_COMPOUND = regex.compile(r"[\p{Han}\p{Katakana}ー々]")
_SUFFIX = regex.compile(r"(?:さん|くん|ちゃん|さま|様|君|氏)?(?:たち|達)?")
_PARTICLES = regex.compile(r"(?<=.)(?:から|まで|より|[はがをにのともでへ]){1,2}$")
_COPULA = regex.compile(r"。|$|だ(?!け)|です|でし|であ|で、")

_OPENER = (
    r"(?:そして|しかしながら|しかし|それから|それでも|それで|そこで|だから|ですから|だが|ですが|だけど|けれども?|ところが"
    r"|すると|したがって|ただし|つまり|でも)、?"
    r"|(?:また|なお|一方|さらに|そのため|および|さて|ところで|(?:それ)?では|じゃあ|ちなみに|なぜなら|たとえば|例えば"
    r"|はい|いいえ|いえ|いや|うん|ええ|あ)、"
)
_VERB_END = r"(?:[ただるうくすつぬぶむぐい]|ません)"
_CLAUSE_END = regex.compile(
    rf"(?:^|(?<=、))(?:{_OPENER})"
    # what looks like a verb's て form, but is a particle or an adverb
    r"|(?:と(?:して|いって)|に(?:ついて|よって|より|おいて|対して?|とって|関して?|つれて?|かけて|わたって|わたり)"
    r"|を(?:通じて|通して|めぐって)|初めて|はじめて|すべて|全て|決して|極めて|改めて|かつて|やがて|とても|どうして|まで"
    r"|少し|かなり|あまり|やはり|いきなり|ゆっくり|すっかり|しっかり|しばらく|しまして|再び|及び|および|ずつ)(*SKIP)(*FAIL)"
    rf"|(?:(?<={_VERB_END}|な)(?:ので|のに)|(?<={_VERB_END})(?:から|けれども?|けど|ために?|とき[には]?|時[には]|あとで?|後[でに]|前に"
    r"|場合に?は|場合(?=、))"
    r"|(?<=[てで])から|(?<=[\p{Hiragana}見寝])ながら|(?<=[っしいきちりえけせてねべめれ見来寝出])たら|んだら|(?<=[れけせてねべめえ])ば(?!かり|[ん])"
    r"|ずに|ないで|なら(?![なずぬ]))(?![のはもすし]|と[、言思])、?"
    r"|(?:(?<=[っしいきぎちびみりえけげせてねべめれく見来寝着出得経])て|(?<=\p{Han}[んい])で)も?(?=、|[^\p{Hiragana}]|[おご]\p{Han})(?![行来下欲見])、?"
    rf"|(?:(?<={_VERB_END})(?:が|と|し|時|後|際)|(?<=\p{{Hiragana}}|\p{{Han}})[しきぎちびみりいえけげせべめれずく]|てい?て|ても)、"
    r"|[;:]\s*"
)
_MANNER = regex.compile(r"\p{Han}+[^\P{Hiragana}をにがへはと]{1,2}[てで]")  # a verb alone, as an adverb: 急いで, 歩いて
_LEADING_MARKS = regex.compile(r"(?:\d+[.)]|[\s・*•●■◆\-、])*")
_MODIFYING_VERB = regex.compile(rf"[ただるうくすいな]{_NOUN}|[ただるうくすい]と")
_EMBEDDING = regex.compile(rf"と|こと|の[をがは]|よう|か[をど]|{_NOUN}")
_REQUEST = regex.compile(r"(?:ください|下さい|なさい)(?!ま[しす])")


class Japanese(Grammar):
    def position(self, site: Site) -> int:
        offset, lead = site.lead()
        mention_ends = site.ends(site.mentions)
        start = _LEADING_MARKS.match(lead).end()
        for found in _CLAUSE_END.finditer(lead + site.text[site.predicate.start]):
            is_noun = offset + len(lead[: found.end()].rstrip("、")) in mention_ends
            if found.end() <= len(lead) and not is_noun and not _MANNER.fullmatch(lead, start, found.end()):
                start = found.end()
        for end in site.ends(site.predicates):
            if offset <= end < site.predicate.start and lead[end - offset] == "、":
                start = max(start, end - offset + 1)
        # An object follows its clause's subject, and an embedded clause follows the main clause's topic.
        own = site.predicate.of(site.text)
        embedded = own.endswith(("と", "ように")) or _EMBEDDING.match(site.text, site.predicate.end)
        for subject in regex.finditer(r"[はが]、?", lead, pos=start):
            known = offset + subject.start() in mention_ends
            if site.role == "object":
                is_noun = known or regex.search(rf"(?:{_NOUN}|さん|たち|ちゃん|くん)$", lead[: subject.start()])
                if is_noun and (subject[0][0] == "は" or not _MODIFYING_VERB.search(lead, subject.end())):
                    start = subject.end()
            elif known and embedded and subject[0][0] == "は":
                start = subject.end()
        return offset + start

    def write(self, site: Site, position: int, name: Mention) -> list[Edit]:
        if _NO_NAME.fullmatch(name.text) or (site.role == "subject" and _is_request(site)):
            return []
        return [Edit(position, position, _whole(name).typed() + ("を" if site.role == "object" else "が"))]

    def without_particle(self, word: str) -> str:
        return _PARTICLES.sub("", word)

    def is_pronoun(self, mention: Mention) -> bool:
        return bool(_PRONOUN.fullmatch(mention.text))

    def is_participant(self, mention: Mention) -> bool:
        return bool(_PARTICIPANT.fullmatch(mention.text))

    def is_relative(self, mention: Mention) -> bool:
        return bool(regex.match(rf"(?:{_PARTICIPANT.pattern}|うち)の.", mention.text))

    def stands_for_subject(self, mention: Mention) -> bool:
        if self.is_pronoun(mention):
            return not mention.after.startswith("の") and not _NO_NAME.fullmatch(mention.text)
        return not _COPULA.match(mention.after)  # the corpus counts a predicate noun as a mention

    def is_called(self, mention: Mention) -> bool:
        return not mention.after.startswith(tuple("はがをのにも"))

    def merit(self, mention: Mention) -> int:
        poor = bool(_NO_NAME.fullmatch(mention.text))
        return -4 * poor - 2 * bool(_COMPOUND.match(mention.after)) - bool(_COPULA.match(mention.after))


def _is_request(site: Site) -> bool:
    """With が, a request would mean "you and no one else"."""
    found = _REQUEST.search(site.text, site.predicate.start, min(site.sentence.end, site.predicate.end + REACH))
    return bool(found and found.start() <= site.predicate.end + 2)  # a span may stop before its ending


def _whole(name: Mention) -> Mention:
    """With the honorific or plural suffix that follows it, the rest of a katakana word that it starts in, and the その
    that a noun of one character needs.
    """
    text, (start, end) = name.plain.text, name.span
    if regex.match(r"\p{Katakana}", name.text):
        start -= len(regex.search(r"(?:[\p{Katakana}ー]+・?)*$", name.before)[0])
    if len(name.text) == 1 and regex.search(r"[こそあ]の$", name.before):
        start -= 2
    return Mention(name.plain, Span(start, _SUFFIX.match(text, end).end()))
