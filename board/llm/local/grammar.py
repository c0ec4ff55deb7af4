"""Grammars (GBNF) that hold a model to whole sentences, and to the figures that it was given.

A small model writes far better prose than JSON. Left quite free, it runs on, invents figures, and
copies tags and names from its prompt.
"""

import calendar
import json
import re
from collections.abc import Iterable

from board.llm.interface import Json

#: A paragraph, for a language whose sentences code can neither start nor count.
ANY_LANGUAGE = r"word ([ ,;.?!\u3001\u3002\uff0c\uff01\uff1f]+ word)* [.?!\u3002\uff01\uff1f]"

_MOST_FIGURES = 80
# A span keeps its unit and a year its month, or "6 months" would also allow "6 shops".
_FIGURE = re.compile(
    rf"(?:{'|'.join(calendar.month_name[1:])}) \d{{4}}\b"
    r"|[$€£¥₹]?\d(?:[\d,.]*\d)?(?:%|[km]\b| (?:day|week|month|year)s?\b)?",
    re.IGNORECASE,
)
# No digit, currency sign, mark-up or colon, which rules out tags, lists and "Omar:".
_LETTER = r"[^\x00-\x40\x5b-\x60\x7b-\xbf\u2000-\u2bff\u3000-\u303f\uff00-\uff20]"
_ENGLISH = re.compile(
    r"\b(?:the|and|should|we|our|my|you|is|it|to|of|for|what|how|that|this|with|can|are|have)\b",
    re.IGNORECASE,
)


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"


def sentence(openings: Iterable[str] = ()) -> str:
    """One sentence, which starts with one of `openings` if there are any.

    Forcing a mark or a length that the model is not heading for makes it run on for ever. So a
    question is had by its first word, and not by its last mark.
    """
    openings = list(openings)
    return f"{one_of(openings)} gap words [.?!]" if openings else "words [.?!]"


def lines(*rules: str) -> str:
    return ' " "? "\\n" "\\n"? '.join(rules)


def held_to(root: str, given: str = "") -> Json:
    """The request's fields that hold a reply to `root`, with no figure that is not in `given`."""
    figures = list(dict.fromkeys(reversed(_FIGURE.findall(given))))[:_MOST_FIGURES]
    figure = f" | {one_of(figures)}" if figures else ""
    rules = (
        # Some models open every reply with a line break.
        f'root ::= "\\n"? {root}',
        "words ::= word (gap word)*",
        'gap ::= [,;]? " "',
        f"word ::= [¿¡]? letter (letter | ['’/-])*{figure}",
        f"letter ::= {_LETTER}",
    )
    # A lone space comes before a digit. If the grammar then forbids that, half a word follows.
    bias = [] if re.search(r" \d", f" {' '.join(figures)}") else [[" ", -8]]
    return {"grammar": "\n".join(rules), "logit_bias": bias}


def is_english(text: str) -> bool:
    """Whether English openings suit a reply to `text`. A few words are too few to tell."""
    return bool(_ENGLISH.search(text)) or (text.isascii() and len(text.split()) < 5)


def lines_of(reply: str) -> list[str]:
    return [line.strip() for line in reply.splitlines() if line.strip()]
