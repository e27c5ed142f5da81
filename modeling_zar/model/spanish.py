"""Spanish: the subject goes before the whole verb group, where the verb agrees with it."""

import regex

from .document import Span
from .grammar import FILLER, Edit, Grammar, Mention, Site
from .spanish_verbs import third_person_number, verb_group

_PARTICIPANT = regex.compile(
    r"yo|me|mí|mis?|tú|te|ti|tus?|vos|os|n?os|[nv]osotr[oa]s|[nv]uestr[oa]s?|usted(?:es)?|con[mt]igo"
)
_SUBJECT_PRONOUN = regex.compile(r"él|ella|ell[oa]s|yo|tú|[nv]osotr[oa]s|usted(?:es)?|[eé]st[ea]s?|[eé]stos")
_OTHER_PRONOUN = regex.compile(
    r"sus?|suy[oa]s?|se|sí|l[aeo]s?|ello|es[ot]o?|aquello|ambos|ambas|donde|cuy[oa]s?"
    r"|(?:(?:el|l[ao]s?) )?(?:que|cual(?:es)?|quien(?:es)?)"
)
_PLURAL_DETERMINER = regex.compile(
    r"l[ao]s|un[ao]s|est[ao]s|es[ao]s|aquell[ao]s|[mts][iu]s|[nv]uestr[ao]s|amb[ao]s|vari[ao]s|much[ao]s|algun[ao]s|otr[ao]s"
    r"|tod[ao]s|ell[ao]s|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez"
)
_DETERMINER = regex.compile(
    rf"{_PLURAL_DETERMINER.pattern}|el|la|una?|est[ea]|es[ea]|aquel(?:la)?|[mts][iu]"
    r"|[nv]uestr[ao]|otr[ao]|dich[ao]|él|ella"
)
_DEFINITE = {"un": "el", "una": "la", "unos": "los", "unas": "las"}
_STRESSED_A = regex.compile(r" (?:águila|agua|alma|arma|aula|ave|área|hacha|hada|ala|ama|ancla)\b")
_PREPOSITION = r"(?:a|al|de|del|en|con|por|para|sin|sobre|desde|entre|ante|contra)"
_TAIL = regex.compile(  # an apposition, a relative clause, or a participle with its complement
    rf"\s*(?:[(;:—–]|,(?!\d)| - )"
    rf"|\s(?:{_PREPOSITION} )?(?:(?:el|l[ao]s?) )?(?:que|quien(?:es)?|cual(?:es)?|donde|como|cuy[oa]s?)\b"
    rf"|(?<=\S \S+)\s\p{{Ll}}+[ai]d[oa]s? (?:por|en|a|al|con|ayer|hoy)\b"
)
_QUESTION_WORD = regex.compile(
    r"\b(?:qué|cómo|a?dónde|cuándo|quién(?:es)?|cuál(?:es)?|cuánt[oa]s?)"
    r"(?: (?!que\b|y\b|si\b)\p{Ll}+)? $"
)
_AFTER_SPEECH = regex.compile(rf"(?:{FILLER}|[\"”»]),? ?[—–]?$")
_SAYING = regex.compile(r"di[jc]\w+|(?:añad|agreg|explic|afirm|señal|indic|asegur|coment|record|conclu|insist)\w+")
_SENTENCE_OPENING = regex.compile(r"(?:^|[.!?…\n:])[\s\"“«¿¡(—–-]*$")
_TOKEN = regex.compile(r"\w+|\S")


def _is_reporting(site: Site, before: str) -> bool:
    """The verb of saying after or inside a quote, which its subject follows: «Vengo», dijo Ana."""
    rest = site.text[site.predicate.end : site.predicate.end + 12]
    saying = _SAYING.fullmatch(site.predicate.of(site.text))
    if saying and before.endswith(", ") and rest.startswith(","):
        return True
    if not _AFTER_SPEECH.search(before):
        return False
    return bool((saying and not regex.match(r" que\b", rest)) or regex.match(rf" ?[.,;—–\n]|$| {_PREPOSITION} ", rest))


def _group(site: Site) -> tuple[int, str | None, str]:
    """Where the verb group starts, its finite verb, and the clause before it."""
    offset, lead = site.lead()
    tokens = list(_TOKEN.finditer(lead + site.predicate.of(site.text)))
    words = [token[0] for token in tokens]
    start, finite = verb_group(words)
    return offset + tokens[start].start(), None if finite is None else words[finite], lead[: tokens[start].start()]


def _core(name: Mention) -> Span:
    """The part of a mention that is copied, as offsets into it."""
    start = regex.match(r"[\s,(]*(?:(?i:a) )?", name.text).end()
    is_list = regex.match(r"\p{Lu}\w+(?:, \p{Lu}\w+)+ [ye] \p{Lu}\w+$", name.text)
    tail = None if is_list else _TAIL.search(name.text, start + 1)
    return Span(start, tail.start() if tail else len(name.text))


def _phrase(name: Mention) -> str | None:
    """The name as a definite subject in mid-sentence, if it can be one."""
    core = _core(name)
    text = core.of(name.text)
    if not text or any(text.count(a) != text.count(b) for a, b in ("«»", "“”", "()")) or text.count('"') % 2:
        return None
    typed, first = name.typed(*core), text.split()[0].lower()
    if regex.search(r"\b(?:al|del) $", name.before.lower()) and not _DETERMINER.fullmatch(first):
        return "el " + typed
    if first in _DEFINITE and " " in text:
        if regex.match(r"\w+ de ", text):
            return None
        return ("el" if _STRESSED_A.match(text, len(first)) else _DEFINITE[first]) + typed[len(first) :]
    if regex.fullmatch(r"Lo(?: \p{Ll}.*)?", text):  # the neuter article: Lo que pasó, Lo peor
        return None
    if not _DETERMINER.fullmatch(first):
        return typed if not text[0].islower() else None
    if " " not in text and not _SUBJECT_PRONOUN.fullmatch(first):
        return None
    in_a_name = text[0].isupper() and not _SENTENCE_OPENING.search(name.before)  # El Salvador
    return typed if in_a_name else typed[0].lower() + typed[1:]


def _numbers(phrase: str) -> set[str]:
    first = phrase.split()[0].lower()
    head = regex.split(rf" {_PREPOSITION} ", phrase)[0]
    coordinated = regex.search(rf" [ye] (?:\p{{Lu}}|(?:{_DETERMINER.pattern}) )", head)
    if coordinated or _PLURAL_DETERMINER.fullmatch(first) or regex.match(r"(?!1\b)\d", first):
        return {"plural"}
    return {"singular"}


def _conjunction(site: Site, position: int, phrase: str) -> list[Edit]:
    """`y` is `e` before the sound i, and `o` is `u` before o: the name changes what follows them."""
    found = regex.search(r"(?<!\w)[yeouYEOU] $", site.text[max(0, position - 3) : position])
    if not found:
        return []
    old = found[0][0]
    if old in "yeYE":
        new = "e" if regex.match(r"(?i)h?[ií](?![aeo])", phrase) else "y"
    else:
        new = "u" if regex.match(r"(?i)h?[oó]", phrase) else "o"
    return [] if new == old.lower() else [Edit(position - 2, position - 1, new.upper() if old.isupper() else new)]


class Spanish(Grammar):
    def position(self, site: Site) -> int:
        start, _, before = _group(site)
        return site.predicate.end if _is_reporting(site, before) else start

    def write(self, site: Site, position: int, name: Mention) -> list[Edit]:
        _, verb, before = _group(site)
        phrase = _phrase(name)
        if site.role != "subject" or not verb or not phrase or third_person_number(verb) not in _numbers(phrase):
            return []
        if self.is_pronoun(name) and not regex.fullmatch(r"él|ella|ell[oa]s", name.text.lower()):
            return []
        if position == site.predicate.end:
            return [Edit(position, position, " " + phrase)]
        if _QUESTION_WORD.search(before.lower()):
            return []
        word = _TOKEN.match(site.text, position)[0]
        if not word.istitle():
            return [*_conjunction(site, position, phrase), Edit(position, position, phrase + " ")]
        letter = Mention(name.plain, Span(position, position + 1)).typed()
        return [Edit(position, position + 1, f"{phrase[0].upper()}{phrase[1:]} {letter.lower()}")]

    def is_pronoun(self, mention: Mention) -> bool:
        text = regex.sub(r"^a ", "", mention.text.lower())
        return any(kind.fullmatch(text) for kind in (_PARTICIPANT, _SUBJECT_PRONOUN, _OTHER_PRONOUN))

    def is_participant(self, mention: Mention) -> bool:
        return bool(_PARTICIPANT.fullmatch(mention.text.lower()))

    def is_relative(self, mention: Mention) -> bool:
        return bool(regex.search(r"\b(?:[mt][iu]s?|[nv]uestr[oa]s?) ", mention.text.lower()))

    def stands_for_subject(self, mention: Mention) -> bool:
        return not self.is_pronoun(mention) or bool(_SUBJECT_PRONOUN.fullmatch(mention.text.lower()))

    def merit(self, mention: Mention) -> int:
        phrase = _phrase(mention)
        if phrase is None:
            return -2
        proper = all(word[0].isupper() or word in ("de", "del", "el", "la", "y") for word in phrase.split())
        return 2 * proper - (len(phrase.split()) > 6)
