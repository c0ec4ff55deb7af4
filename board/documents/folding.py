"""One spelling for text that is to be searched or compared."""

import re
import unicodedata

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese.
_JOINED = re.compile(r"\u00ad\s*|(?<=[^\W\d])[-‐]\s*(?=[^\W\d])")
_WORD = re.compile(
    rf"(?<!\w)-(?=[$€£¥]?\d)|\d+(?:[.,]\d+)*|[%$€£¥]|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"
)


def words_of(text: str) -> list[str]:
    """Case, punctuation and hyphenation go. What changes an amount stays: -, %, $, 1.5."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return _WORD.findall(_JOINED.sub("", text))


def fold(text: str) -> str:
    """Each word has a space before it, so that folded texts join and match on whole words."""
    return "".join(f" {word}" for word in words_of(text))


def ends_mid_word(text: str) -> bool:
    return text.endswith(("-", "‐", "\u00ad")) and text[-2:-1].isalpha()
