"""Grammars (GBNF) that hold a model to whole sentences, and to the figures that it was given.

A small model writes far better prose than JSON. Left quite free, it runs on, invents figures, and
copies tags and names from its prompt.
"""

import calendar
import json
import re
from collections.abc import Iterable, Sequence

from board.llm.interface import Json

_ANY_SENTENCE = r"any ([ ,;\u3001\uff0c]+ any)* [.?!\u3002\uff01\uff1f]"
#: Up to four sentences, for a language in which code cannot start them.
ANY_LANGUAGE = f'{_ANY_SENTENCE} (" "? {_ANY_SENTENCE}){{0,3}}'

_MOST_FIGURES = 80
# A lone space comes before a digit, and where the grammar forbids that, half a word follows.
# After "I would say" or "I would answer", a model describes a speech and does not give it.
_AVOIDED = (" ", " say", " ask", " answer", " reply", " respond")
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


def sentence(openings: Iterable[str] = (), about: str | None = None) -> str:
    """One sentence, which starts with one of `openings` if there are any.

    With `about`, it has no figure but those in that text. Given a choice of all, a small model
    does a sum, and puts the nearest figure that it may say where the result should be.

    Forcing a mark or a length that the model is not heading for makes it run on for ever. So a
    question is had by its first word, and not by its last mark.
    """
    openings = list(openings)
    word = "word" if about is None else _word(_figures_in(about))
    words = f"{word} (gap {word})* [.?!]"
    return f"{one_of(openings)} gap {words}" if openings else words


def clause(opening: str, about: str) -> str:
    """A sentence with no comma, after which a model would add figures that it has mixed up."""
    return f'{literal(opening)} (" " {_word(_figures_in(about))})+ "."'


def _figures_in(text: str) -> list[str]:
    return list(dict.fromkeys(reversed(_FIGURE.findall(text))))[:_MOST_FIGURES]


def _word(figures: Sequence[str]) -> str:
    return f"(letters | {one_of(figures)})" if figures else "letters"


def lines(*rules: str) -> str:
    return ' " "? "\\n" "\\n"? '.join(rules)


def held_to(root: str, given: str = "", *, avoiding: Iterable[str] = ()) -> Json:
    """The request's fields that hold a reply to `root`, with no figure that is not in `given`."""
    figures = _figures_in(given)
    rules = (
        # Some models open every reply with a line break.
        f'root ::= "\\n"? {root}',
        'gap ::= [,;]? " "',
        f"word ::= {_word(figures)}",
        # Denied a figure, a model may reach for a Chinese numeral.
        "letters ::= [A-Za-zÀ-ž] [A-Za-zÀ-ž'’/-]*",
        "any ::= word | [¿¡]? letter (letter | ['’/-])*",
        f"letter ::= {_LETTER}",
    )
    bias = [[word, -8] for word in (*_AVOIDED, *avoiding)]
    return {"grammar": "\n".join(rules), "logit_bias": bias}


def is_english(text: str) -> bool:
    """Whether English openings suit a reply to `text`. A few words are too few to tell."""
    return bool(_ENGLISH.search(text)) or (text.isascii() and len(text.split()) < 5)


def lines_of(reply: str) -> list[str]:
    return [line.strip() for line in reply.splitlines() if line.strip()]
