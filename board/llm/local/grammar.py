"""Grammars (GBNF) that hold a model to whole sentences, and to the figures that it was given.

A small model writes far better prose than JSON. Left quite free, it runs on, invents figures, and
copies tags and names from its prompt.
"""

import json
import re
from collections.abc import Iterable

from board.llm.interface import Json

#: The rest of a sentence after its first words, without its last mark.
REST = '" " words'

_MOST_FIGURES = 80
# A span of time keeps its unit, so that "6 months" does not also allow "6 years" or "6 shops".
_FIGURE = re.compile(
    r"[$€£¥₹]?\d(?:[\d,.]*\d)?(?:%|[km]\b| (?:day|week|month|year)s?\b)?", re.IGNORECASE
)
# No digit, currency sign, mark-up or colon, which rules out tags, lists and "Omar:".
_LETTER = r"""[^\x00-\x40\x5b-\x60\x7b-\xbf€₹‹›“”。？！]"""
_ENGLISH = re.compile(
    r"\b(?:the|and|should|we|our|my|you|is|it|to|of|for|what|how|that|this|with|can|are|have)\b",
    re.IGNORECASE,
)


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"


def sentence(openings: Iterable[str] = (), end: str = '"."') -> str:
    """One sentence, which starts with one of `openings` if there are any."""
    openings = list(openings)
    return f"{one_of(openings)} {REST} {end}" if openings else f"words {end}"


def lines(*rules: str) -> str:
    return ' " "? "\\n"+ '.join(rules)


def held_to(root: str, given: str = "") -> Json:
    """The request's fields that hold a reply to `root`, with no figure that is not in `given`."""
    figures = list(dict.fromkeys(reversed(_FIGURE.findall(given))))[:_MOST_FIGURES]
    figure = f" | {one_of(figures)}" if figures else ""
    rules = (
        # Some models open every reply with a line break.
        f'root ::= "\\n"? {root}',
        'words ::= word ([,;]? " " word){1,40}',
        f"word ::= [¿¡]? letter (letter | ['/-])*{figure}",
        f"letter ::= {_LETTER}",
    )
    # A lone space comes before a digit. If the grammar then forbids that, half a word follows.
    bias = [] if any(figure[0].isdigit() for figure in figures) else [[" ", -8]]
    return {"grammar": "\n".join(rules), "logit_bias": bias}


def is_english(text: str) -> bool:
    """Whether English openings suit a reply to `text`. A few words are too few to tell."""
    return bool(_ENGLISH.search(text)) or (text.isascii() and len(text.split()) < 5)


def lines_of(reply: str) -> list[str]:
    return [line.strip() for line in reply.splitlines() if line.strip()]
