"""One spelling for text that is to be searched or compared. Free of Django.

Stored wordings and indexes are in this spelling, so a change needs a migration that redoes them.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

#: Thai, Japanese and Chinese put no space between words, so each letter counts as one.
UNSPACED = "\u0e00-\u0e3e\u0e40-\u0e7f\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uff66-\uff9f"
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"
_INDIC = "\u0900-\u0963\u0971-\u09e5\u0a00-\u0dff"  # Their vowel signs are not \w.
_RAISED = "¹²³⁰-⁹"  # A footnote's mark is no part of a word or a number.
_CURRENCY = "$£¥฿\u20a0-\u20c0"
_LETTERS = rf"(?:[^\W\d_{UNSPACED}{_RAISED}]|[{_ACCENTS}{_INDIC}])++"
_WORD = re.compile(
    rf"\^\([^\W\d]{{1,6}}\)"
    rf"|(?<!\w)(?:-|(?<![\d%] )–)(?=[{_CURRENCY}]?\d)"
    # An accountant's brackets are a minus sign.
    rf"|\((?=(?:[{_CURRENCY}]\d[\d.,]{{0,20}}|\d{{1,3}}(?:[.,]\d+){{1,6}}|\d{{3}}) ?[€%]?\))"
    rf"|\d+(?:[.,]\d+)*|[%<>≤≥{_CURRENCY}]|[{UNSPACED}][\u3099\u309a]?"
    rf"|{_LETTERS}(?:[-‐\u00ad]\s*+{_LETTERS}|(?<=[nN])['’][tT]\b)*"
)
_UNSPELLED = re.compile(rf"[-‐\u00ad\s'’{_ACCENTS}]|(?<=\d)[.,]00$")
# Each is one character for one, so that a word's place in the text is kept.
_SAME = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if code != 0xFF0C}
_SAME |= str.maketrans("−￥٫٬٪", "-¥.,%")
_PLAIN = str.maketrans("łøđıħةى(–", "lodihهي--")


class Word(NamedTuple):
    folded: str
    start: int
    end: int


def placed_words(text: str) -> Iterator[Word]:
    """Case, accents, punctuation and hyphenation go. What changes an amount stays: -, %, $, 1.5."""
    for match in _WORD.finditer(text.translate(_SAME)):
        if folded := _folded(match[0]):
            yield Word(folded, *match.span())


def words_of(text: str) -> list[str]:
    return [word for word in map(_folded, _WORD.findall(text.translate(_SAME))) if word]


def fold(text: str) -> str:
    """Each word has a space before it, so that folded texts join and match on whole words."""
    return "".join(f" {word}" for word in words_of(text))


def ends_mid_word(text: str) -> bool:
    return text.endswith(("-", "‐", "\u00ad")) and text[-2:-1].isalpha()


def _folded(word: str) -> str:
    return _respelled(word) if len(word) <= 40 else _respelled.__wrapped__(word)


@lru_cache(maxsize=20_000)
def _respelled(word: str) -> str:
    if word.startswith("^"):
        return ""
    if word == "-":
        return word
    bare = _UNSPELLED.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)
