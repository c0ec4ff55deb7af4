"""Counts tokens without a tokenizer, since not every server will count them for us."""

import re
from collections.abc import Iterable

_DIGITS = re.compile(r"\d")


def estimate_tokens(text: str) -> int:
    """Errs high. English runs near 4.3 characters a token; digits and other scripts cost more."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return round(len(text) / 3.6 + extra_bytes * 0.7 + len(_DIGITS.findall(text)) * 0.75)


def clip_to_tokens(text: str, most: int) -> str:
    while (size := estimate_tokens(text)) > max(most, 1):
        text = text[: max(len(text) * most // size - 2, 0)] + "…"
    return text


def first_within(texts: Iterable[str], tokens: int) -> list[str]:
    """As many of the first texts as fit. The very first is clipped to fit, never left out."""
    kept: list[str] = []
    for text in texts:
        if kept and estimate_tokens(text) > tokens:
            break
        kept.append(clip_to_tokens(text, tokens))
        tokens -= estimate_tokens(text)
    return kept
