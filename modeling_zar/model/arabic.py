"""Arabic: the subject follows its verb, which before a named subject must be third person singular.

Unvocalised forms are often ambiguous (كتبت, أعلن). They pass, since the zero was linked to a noun outside any
quote; a form that visibly has another person or number does not.
"""

import regex

from .document import Span
from .grammar import Edit, Grammar, Mention, Site, starting_in

NEARBY = 2000  # characters in which another form of a noun is looked for

_PARTICIPANT = regex.compile(r"[أا]نا|نحن|[أا]نت(?:ما|م|ن)?|ني|ي|نا|ك(?:ما|م|ن)?")
_FREE_PRONOUN = regex.compile(r"هو|هي|هما|هم|هن|[أا]نا|نحن|[أا]نت(?:ما|م|ن)?|هذا|هذه|ذلك|تلك|هؤلاء")
_SUFFIX_PRONOUN = regex.compile(r"ه(?:ا|ما|م|ن)?|ني|ي|نا|ك(?:ما|م|ن)?")
_OTHER_PRONOUN = regex.compile(r"ال(?:ذي|تي|ذين)|نفس(?:ه|ها)|أنفسهم|هناك|هنا")
_OBJECT = regex.compile(r"(?<=\w\w)(?:ه(?:ا|ما|م|ن)?|ني|كم)$")

# Third person singular verbs whose last radical looks like a plural or dual ending.
_FINAL_ALIF = regex.compile(r"(?:دع|بد|نج|رج|نم|صح|شك|خل|عل|غز|دن|تل|عف|سم|مح|غد|غف|حي|رس|سط|كس)ا$")
_FINAL_NUN = regex.compile(
    r"(?:كون|سكن|علن|مكن|ضمن|دفن|حزن|سجن|حسن|طعن|شحن|[آؤ]من|مأن|تقن|حضن|حتضن|قارن|وازن|برهن|هيمن|دشن|عاون|عاين"
    r"|طحن|عجن|خزن|ركن|معن|لحن|[أتي]ذن|ستأذن|يقن|متحن|راهن|دخن|سخن|خمن|ستعان|ستعين|أدان|أعان|أهان)$"
    r"|^[وف]?[يت]?(?:كان|ظن|شن|كن|زن|خان|خون|ت?زين|ت?بين|ت?عين|دون)$"
)
_FINAL_WAW = regex.compile(r"(?:دع|بد|نج|رج|نم|صح|شك|خل|عل|غز|دن|تل|عف|سم|مح|غد|غف|رس)و$")
_OTHER_PERSON = regex.compile(
    r"\w{2,}(?:وا|نا|تما|تن|آ)$|(?<!ه|خ|ك|ش|^[وف]?[يت]?|سي|ست)تم$"  # plural and dual endings
    r"|^[وف]?[سل]?ن(?!ا)\w{2,}[^ت]$|^[وف]?ن(?:رى|جد|صل|قف|ضع|حب|ود|أكل)$|^[وف]?(?:سن|سأ(?!ل))\w{2,}"  # we; I will
)
_FEMININE = regex.compile(r"^[وف]?[سل]?ت|ت$")
_IMPERFECT_PARTICLE = regex.compile(r"(?:^|\W)[وف]?(?:لم|لن|سوف|ل?كي)\s$")
_VOWELLED_OTHER_PERSON = regex.compile(r"ت\u0651?[\u064e\u064f\u0650]$")  # كتبتُ، كتبتَ، كتبتِ

_OBLIQUE = regex.compile(
    r"^(?:(?:أبا|أخا|أبي|أخي|ذا|ذي|كلي|كلتي) |(?:أب|أخ)[اي](?:ه|ك|نا)|(?:هذين|هاتين)\b)"
    r"|^(?:ال(?!بحرين|أرجنتين|فلبين|مسكين|تنين|سكين|أمين)\w{3,}ين|\w{4,}تين|\w+ائ(?:ه|ها|هم|نا)|والدي(?:ه|ها|هم))\b"
)
_CASE_MARK = regex.compile(r"(?:\u064bا?|[\u064d\u0650\u064e])\u0651?$")
_NAME_IN_ALIF = regex.compile(r"\w*(?:يا|ها|نا|ندا|يكا|وبا|اما)|\w\wا|فرنسا|النمسا|سويسرا|إنجلترا|ماما|بابا|ال\w+")
_NAME_IN_LAM = regex.compile(r"(?:لبنان|ليبيا|لندن|ليلى|لينا|ليان|لمى|لبنى|لطيفة|لؤي|لقمان|لوثر|لويس|ليث|لارا|لمياء)\b")
_NOUN_IN_LAM = regex.compile(r"(?:لجنة|لغة|لاعب\w*|لوحة|لعبة|لص\w*|ليل\w*|لقاء|لون|لحم|لاجئ\w*)\b")
# Nouns for people that are seldom proper names, so that without the article they are indefinite.
_PERSON = regex.compile(
    r"(?:امرأة|رجل|فتى|فتاة|ولد|بنت|صبي|عجوز|شخص|غلام|سيدة"
    r"|(?:طفل|شاب|طالب|تلميذ|معلم|طبيب|ممرض|مهندس|موظف|عامل|سائق|تاجر|بائع|فلاح|صياد|مسافر|زبون|شرطي|جندي|ضابط)ة?)"
    r"(?= (?!ال)|$)"
)
# So is any noun before one of these adjectives without the article. The second group count in the feminine alone:
# their masculine forms are also surnames (أحمد غريب), and a surname does not agree with the name before it.
_DESCRIBED = regex.compile(
    r"(?!ال)\w+(?<![يكا]|ه|هم)"
    r"(?= (?:(?:ضخم|قديم|عجوز|جائع|جريح|ثقيل|واسع)ة?|(?:صغير|كبير|جديد|طويل|قصير|غريب|فقير)ة)\b)"
)
_CALLED = regex.compile(r" (?:[يت]دعى|[يت]سمى|اسمها?) (?=\w)")


def is_third_singular(verb: str, before: str = "") -> bool:
    if _IMPERFECT_PARTICLE.search(before) and not verb.startswith(("ي", "ت")):
        return False
    stem = _OBJECT.sub("", verb)
    if _OTHER_PERSON.search(stem):
        return False
    for ending, radical in (("ا", _FINAL_ALIF), ("ن", _FINAL_NUN), ("و", _FINAL_WAW)):
        if stem.endswith(ending) and not radical.search(stem):
            # Before an object, a final ى is written ا (رآها, اشتراه); the feminine dual ends in تا.
            return ending == "ا" and stem != verb and not stem.endswith("تا")
    return True


def _is_nominative(name: Mention) -> bool:
    """Nothing in the name's spelling shows another case."""
    text = "ا" + name.text if _lost_its_alif(name) else name.text
    head = name.text.split()[0]
    if _OBLIQUE.search(text):
        return False
    typed = name.typed(0, len(head))
    if head.endswith("ا") and not _NAME_IN_ALIF.fullmatch(head):
        return False
    indeclinable = regex.search(r"(?:[وا]ن|ه|ك|هؤلاء)$", head) and "\u064b" not in typed and "\u064d" not in typed
    return bool(indeclinable) or not _CASE_MARK.search(typed)


def _lost_its_alif(name: Mention) -> bool:
    after_lam = regex.search(r"(?:^|\W)[وف]?ل$", name.before)
    return bool(after_lam) and name.text.startswith("ل") and not _NAME_IN_LAM.match(name.text)


def _is_indefinite_object(site: Site, name: Mention) -> bool:
    """Many names also end in alif. An object has its stem elsewhere, or is seen only once, right after a verb."""
    head = name.text.split()[0]
    if not head.endswith("ا") or head.startswith("ال") or head.endswith("ها"):
        return False
    near = site.text[max(0, name.span.start - NEARBY) : name.span.end + NEARBY]
    follows_verb = any(
        one.end + 1 == name.span.start for one in starting_in(site.predicates, name.span.start - 24, name.span.start)
    )
    return bool(regex.search(rf"ال{regex.escape(head[:-1])}\b", near)) or (follows_verb and near.count(head) == 1)


def _definite(name: Mention) -> str:
    """The name as it is written back: of "a man called Omar", Omar, and of "an old man", the man."""
    if called := _CALLED.search(name.text):
        return name.typed(called.end())
    if noun := _PERSON.match(name.text) or _DESCRIBED.match(name.text):
        return "المرأة" if noun[0] == "امرأة" else "ال" + noun[0]
    article = "" if not _lost_its_alif(name) else "ال" if _NOUN_IN_LAM.match(name.text) else "ا"
    return article + name.typed()


def _verb(site: Site) -> Span:
    """The whole written word, if a given predicate stops short of its clitics."""
    return Span(site.predicate.start, regex.compile(r"\w{0,6}").match(site.text, site.predicate.end).end())


class Arabic(Grammar):
    def position(self, site: Site) -> int:
        return _verb(site).end

    def write(self, site: Site, position: int, name: Mention) -> list[Edit]:
        verb = Mention(name.plain, _verb(site))
        if site.role != "subject" or self.is_pronoun(name) or not _is_nominative(name):
            return []
        dual = name.text.split()[0].endswith("ان") and regex.search(r"^[وف]?[يت]\w+اه(?:ا|م)?$", verb.text)
        if dual or _is_indefinite_object(site, name):
            return []
        feminine = name.text.split()[0].endswith("ة")
        if not is_third_singular(verb.text, verb.before) or (
            feminine and not _FEMININE.search(_OBJECT.sub("", verb.text))
        ):
            return []
        # A kasra on the feminine ت before the article is only a helping vowel, but the name may have no article.
        if _VOWELLED_OTHER_PERSON.search(verb.typed()) and len(verb.text.lstrip("وف")) > 3:
            return []
        return [Edit(position, position, " " + _definite(name))]

    def is_pronoun(self, mention: Mention) -> bool:
        return any(kind.fullmatch(mention.text) for kind in (_FREE_PRONOUN, _SUFFIX_PRONOUN, _OTHER_PRONOUN))

    def is_participant(self, mention: Mention) -> bool:
        return bool(_PARTICIPANT.fullmatch(mention.text))

    def is_relative(self, mention: Mention) -> bool:
        return bool(regex.match(r"(?!ال)\w{2,}(?:ي|ك|نا|كم)\b", mention.text))

    def stands_for_subject(self, mention: Mention) -> bool:
        if _SUFFIX_PRONOUN.fullmatch(mention.text):
            return bool(regex.search(r"(?:^|\W)[وف]?(?:[لبك]?[أإا]ن|لكن|لعل)$", mention.before))
        return True

    def is_called(self, mention: Mention) -> bool:
        return bool(regex.search(r"(?:يا|أيها|أيتها) $", mention.before)) or super().is_called(mention)

    def in_unmarked_speech(self, site: Site) -> bool:
        return ":" in site.lead()[1]

    def merit(self, mention: Mention) -> int:
        definite = mention.text.startswith("ال") or _lost_its_alif(mention)
        later = mention.plain.text[mention.span.end : mention.span.end + NEARBY]
        bare_first = not definite and "ال" + mention.text.split()[0] in later  # رجل, then الرجل
        return -4 * (not _is_nominative(mention)) - 2 * bare_first - _lost_its_alif(mention)
