"""`{% load figures %}`: marks each figure in a rendered speech as traced or unchecked."""

import re
from collections.abc import Mapping, Sequence
from html import escape, unescape

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from board.plans.figures import TRACED, pattern_of

register = template.Library()

# The cleaner escapes each "<" and ">" of the text and quotes each attribute, so this finds tags.
_TAG_OR_LINK = re.compile(r"""(<a (?:"[^"]*"|[^">])*>.*?</a>|<(?:"[^"]*"|[^">])*>)""", re.DOTALL)


@register.filter
def with_figures(html: SafeString, figures: Sequence[Mapping[str, str]]) -> SafeString:
    """`html` must have been through the Markdown cleaner."""
    if not figures:
        return html
    marks = {figure["text"]: _mark(figure) for figure in figures}
    pattern = pattern_of(marks)

    def marked(text: str) -> str:
        pieces = pattern.split(unescape(text))
        return "".join(marks[piece] if at % 2 else escape(piece) for at, piece in enumerate(pieces))

    parts = _TAG_OR_LINK.split(html)
    return mark_safe("".join(part if at % 2 else marked(part) for at, part in enumerate(parts)))


def _mark(figure: Mapping[str, str]) -> str:
    if figure["status"] != TRACED:
        why = "Not found in your words, the figures, the checks or the documents"
        mark = '<span class="unchecked" title="{why}">{text}<small> unchecked</small></span>'
        return format_html(mark, why=why, **figure)
    if figure["link"]:
        mark = (
            '<a class="traced" href="{link}" title="From {source}" data-words="{text}">{text}</a>'
        )
        return format_html(mark, **figure)
    return format_html('<span title="From {source}">{text}</span>', **figure)
