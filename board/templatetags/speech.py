import logging

import nh3
from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from board.streaming.events import TranscriptLine

logger = logging.getLogger(__name__)
register = template.Library()

_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"]).disable("image")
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
