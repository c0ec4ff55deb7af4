import logging
import re

import nh3
from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis

from board.streaming.events import TranscriptLine

logger = logging.getLogger(__name__)
register = template.Library()

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_CJK = re.compile("[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7af\uff01-\uffef]")


def _line_break(state: StateInline, silent: bool) -> bool:
    """`<br>` is the only way to break a line in a table's cell. All other HTML stays text."""
    found = _BREAK.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("hardbreak", "br", 0)
        state.pos = found.end()
    return bool(found)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**Note:**`, and Chinese, Japanese and Korean put none.

    mdit-py-cjk-friendly does this, but does not install beside markdown-it-py 4.
    """
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    if state.src[start] == "*" and _CJK.search(before + after):
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open = not after.isspace()
            delimiter.close = not before.isspace()
    return True


_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"]).disable("image")
_markdown.inline.ruler.at("emphasis", _emphasis)
_markdown.inline.ruler.before("autolink", "line_break", _line_break)
# Headings lose their tags: a speech must not alter the page's outline.
_TAGS = {"p", "br", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li", "a", "hr"}
_cleaner = nh3.Cleaner(
    tags=_TAGS | {"table", "thead", "tbody", "tr", "th", "td"},
    attributes={"a": {"href"}, "ol": {"start"}},
    # A wide table scrolls, which a keyboard can do only to what takes focus.
    set_tag_attribute_values={"table": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_cleaner.clean(_markdown.render(text)))


@register.simple_tag
def message(line: TranscriptLine) -> SafeString:
    """One message. Should it fail to render, its words still show, as plain text from Mary."""
    try:
        return render_to_string("board/session_page/message.html", {"line": line})
    except Exception:
        logger.exception("A speech could not be rendered")
        return format_html(
            '<div id="message-{}" class="message" data-number="{}"{}>'
            '<article class="speech terracotta" data-speaker="mary" '
            'aria-label="Mary, Facilitator, says:"><div id="words-{}" class="words plain">{}</div>'
            "</article></div>",
            *(line.number, line.number, mark_safe(" data-speaking" * line.speaking)),
            *(line.number, line.text),
        )
