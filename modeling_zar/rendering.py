"""A result as HTML, for the Space, `zar resolve --format html` and notebooks.

It has no script: CSS lights a zero's antecedent and chain, so it works wherever HTML is shown.
"""

import html
from collections.abc import Iterable, Iterator
from typing import Any

from .marking import marks, referent

_STYLE = """
.zar {font-family: system-ui, sans-serif; overflow-wrap: anywhere}
.zar + .zar {border-top: 2px solid #888; margin-top: 1.5em; padding-top: 1em}
.zar .zar-text {font-size: 1.15rem; line-height: 2.3; white-space: pre-wrap; text-align: start; margin: .4em 0}
.zar .m, .zar .z {--ink: hsl(var(--hue, 0) var(--chroma, 75%) 48%); border-radius: .3em}
.zar .m {background: color-mix(in srgb, var(--ink) 16%, transparent); border-bottom: 2px solid var(--ink)}
.zar .m::after {content: attr(data-entity); font-size: .65em; vertical-align: sub; unicode-bidi: isolate}
.zar .z {border: 2px dashed var(--ink); padding: .1em .4em; margin: 0 .25em; font-size: .85em; cursor: help;
  background: color-mix(in srgb, var(--ink) 10%, transparent); unicode-bidi: isolate; box-decoration-break: clone}
.zar .z.outside {--chroma: 0%}
.zar .z:is(:hover, :focus) {outline: 3px solid var(--ink); border-style: solid}
.zar table {border-collapse: collapse; width: 100%; margin: .6em 0; font-size: .92rem; border: 0}
.zar tr {border: 0}
.zar :is(th, td) {border: 0; border-bottom: 1px solid #8885; padding: .3em .4em; text-align: start}
.zar th, .zar td:not(:has(bdi)) {overflow-wrap: normal}
"""
_CHAIN = "outline: 2px solid var(--ink); background: color-mix(in srgb, var(--ink) 38%, transparent)"
_ANTECEDENT = "outline: 5px double var(--ink); font-weight: 700"
_PAGE_START = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Zero anaphora</title>
<style>:root {color-scheme: light dark} body {max-width: 56rem; margin: 1rem auto; padding: 0 1rem}</style>
</head>
<body>
"""
# Gradio's templates and notebooks' mathematics give these a meaning of their own.
_TEMPLATE_SIGNS = {ord(sign): f"&#{ord(sign)};" for sign in "${}`\\"}


class Html(str):
    """HTML that a notebook shows as such."""

    def _repr_html_(self) -> str:
        return str(self)


def escape(text: object) -> str:
    return html.escape(str(text)).translate(_TEMPLATE_SIGNS)


def _hue(entity: int) -> str:
    return f'style="--hue: {(210 + 137 * entity) % 360}"'


def _number(entity: int | None) -> str:
    return "" if entity is None else f"<sub>{entity}</sub>"


def _direction(result: dict[str, Any]) -> str:
    language = result["language"]
    return f'lang="{escape(language or "")}" dir="{"rtl" if language == "ar" else "ltr" if language else "auto"}"'


def _zero(result: dict[str, Any], index: int) -> str:
    zero, name = result["zeros"][index], referent(result, result["zeros"][index])
    about = escape(f"Omitted {zero['role']} of {zero['predicate']['text']}: {name}, score {zero['score']:.2f}")
    entity = zero["entity"]
    look = '"z outside"' if entity is None else f'"z e{entity}" {_hue(entity)}'
    target = ' data-to="{start}-{end}"'.format(**zero["antecedent"]) if zero["antecedent"] else ""
    label = f"∅{_number(entity)} {escape(name if len(name) <= 30 else name[:29] + '…')}"
    return f'<span class={look}{target} tabindex="0" role="note" title="{about}" aria-label="{about}">{label}</span>'


def _text(result: dict[str, Any]) -> Iterator[str]:
    for kind, value in marks(result):
        if kind == "open":
            entity, start, end = value
            yield f'<span class="m e{entity}" data-entity="{entity}" data-at="{start}-{end}" {_hue(entity)}>'
        else:
            yield escape(value) if kind == "text" else "</span>" if kind == "close" else _zero(result, value)


def _lights(result: dict[str, Any]) -> Iterator[str]:
    pointed = ".zar:has(.z{}:is(:hover, :focus))"
    for entity in sorted({zero["entity"] for zero in result["zeros"]} - {None}):
        yield f"{pointed.format(f'.e{entity}')} .e{entity} {{{_CHAIN}}}"
    for span in sorted({"{start}-{end}".format(**z["antecedent"]) for z in result["zeros"] if z["antecedent"]}):
        yield pointed.format(f'[data-to="{span}"]') + f' .m[data-at="{span}"] {{{_ANTECEDENT}}}'


def _table(result: dict[str, Any]) -> str:
    if not result["zeros"]:
        found = "No omitted argument was found." if result["language"] else "The text is in no supported language."
        return f"<p>{found}</p>"
    rows = "".join(
        f"<tr><td><bdi>{escape(zero['predicate']['text'])}</bdi></td><td>{zero['role']}</td>"
        f"<td><bdi>{escape(referent(result, zero))}</bdi>{_number(zero['entity'])}</td>"
        f"<td>{zero['score']:.2f}</td></tr>"
        for zero in result["zeros"]
    )
    heads = "".join(f"<th>{head}</th>" for head in ("Predicate", "Omitted", "Referent", "Score"))
    return f"<table><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>"


def to_html(result: dict[str, Any], *, restored: bool = True) -> Html:
    """The text with its zeros and entities, a table of the zeros and, by default, the restored text."""
    style = _STYLE + "\n".join(_lights(result))
    parts = [] if result["id"] is None else [f"<h3><bdi>{escape(result['id'])}</bdi></h3>"]
    parts += [f'<p class="zar-text" {_direction(result)}>{"".join(_text(result))}</p>', _table(result)]
    if restored:
        parts.append(f'<h4>Restored</h4><p class="zar-text" {_direction(result)}>{escape(result["restored"])}</p>')
    return Html(f'<div class="zar tex2jax_ignore mathjax_ignore"><style>{style}</style>{"".join(parts)}</div>')


def page(results: Iterable[dict[str, Any]]) -> Iterator[str]:
    """One self-contained file, piece by piece."""
    yield _PAGE_START
    yield from (to_html(result) + "\n" for result in results)
    yield "</body>\n</html>\n"
