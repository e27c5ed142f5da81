"""Spanish verb groups and agreement, from closed word lists and endings."""

import regex


def _words(alternatives: str) -> regex.Pattern[str]:
    return regex.compile(alternatives, regex.IGNORECASE)


_NON_FINITE = _words(r"\w*(?:[aeií]r|[aá]ndo|[iy][eé]ndo)(?:me|te|se|nos|l[aeo]s?){0,2}")
_PARTICIPLE = _words(r"\w*(?:[aií]d|ech|ich|est|ist|elt|ert|rit|rot|res)[oa]s?")
_AUXILIARY = _words(
    r"he|has?|han|hemos|hab\w+|hub\w+|haya[ns]?|hayamos"
    r"|soy|eres|es|somos|son|era[ns]?|éramos|fu[ei]\w*|ser|ser[áíé]\w*|sea[ns]?|sido|siendo"
    r"|est(?:oy|[áé][ns]?|amos|[aá]ba\w*|uv\w+|ar\w*|ado)|p(?:ued|od|ud)\w+|deb\w+|s(?:uel|ol[íi])\w+"
    r"|qu(?:ier|er|is)\w+|s(?:igu|egu)\w+|contin[uú]\w+|parec\w+|lleva\w*"
    r"|(?:intent|logr|decid|consig|consegu|necesit|pretend|prefi?er|dese|esper)\w+"
)
_LINKED_AUXILIARY = {
    "a": _words(
        r"voy|va[ns]?|vamos|iba[ns]?|ir[áíé]\w*|fu[ei]\w*|vaya\w*|(?:v(?:ue|o)lv|vuelt|empi?e[zc]|comi?en[zc]|lleg)\w+"
    ),
    "de": _words(r"he|has?|han|hab\w+|(?:acab|dej|deb|trat|termin)\w+"),
    "que": _words(r"(?:tien|ten|tuv)\w+"),
}
_INSIDE_GROUP = _words(r"ya|siempre|también|nunca|aún|todavía|\w+mente")
_BEFORE_GROUP = _words(r"me|te|se|nos|os|l[aeo]s?|no|nunca|jamás|tampoco|ya|apenas|casi|siempre|aún|todavía|sólo|solo")

_STRONG_STEM = r"\w*(?:dij|hi[cz]|tuv|pus|traj|duj|vin)|anduv|pud|quis|sup|cup|hub"
_THIRD_SINGULAR = _words(
    rf"(?!(?:adi)vin|camin)(?:{_STRONG_STEM})o|dio|vio|rio|es|esté|dé|prevé|(?:ex|cons|ins|as|res|pers|des|subs)iste|[bg]aste"
)
_NOT_THIRD = _words(rf"\w*(?:s|[ai]ste|[éíoi]|oy)|he|(?:{_STRONG_STEM})e")


def verb_group(words: list[str]) -> tuple[int, int | None]:
    """For the predicate that ends `words`: the index where its group starts, and that of its finite verb."""
    verb = len(words) - 1
    while _NON_FINITE.fullmatch(words[verb]) or _PARTICIPLE.fullmatch(words[verb]):
        left = verb - 1
        if left > 0 and _INSIDE_GROUP.fullmatch(words[left]):
            left -= 1
        link = _LINKED_AUXILIARY.get(words[left].lower()) if left > 0 else None
        if link and _NON_FINITE.fullmatch(words[verb]) and link.fullmatch(words[left - 1]):
            verb = left - 1
        elif left >= 0 and _AUXILIARY.fullmatch(regex.sub(r"(?<=r|ndo)(?:se|l[aeo]s?)$", "", words[left])):
            verb = left
        else:
            break
    start = verb
    while start and _BEFORE_GROUP.fullmatch(words[start - 1]):
        start -= 1
    return start, None if _NON_FINITE.fullmatch(words[verb]) else verb


def third_person_number(verb: str) -> str | None:
    """`singular` or `plural` for a finite verb that can be third person."""
    if _THIRD_SINGULAR.fullmatch(verb):
        return "singular"
    if _NOT_THIRD.fullmatch(verb):
        return None
    return "plural" if verb.lower().endswith("n") else "singular"
