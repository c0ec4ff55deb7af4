"""Makes text from people and models safe to store on both databases and print in a terminal."""

import re

from preferences.errors import BoardroomError, Refused

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATES = re.compile("[\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Drop control characters but tab and newline, and replace halves of surrogate pairs.

    It works a character at a time, so cleaning a stream's pieces equals cleaning the whole.
    """
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub("", text))


def clean_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def required_line(text: str, *, what: str, most: int) -> str:
    return required_text(clean_line(text), what=what, most=most)


def required_text(text: str, *, what: str, most: int) -> str:
    cleaned = bounded_text(text, what=what, most=most)
    if not cleaned:
        raise Refused(f"{what} cannot be empty.")
    return cleaned


def bounded_text(
    text: str, *, what: str, most: int, refusal: type[BoardroomError] = Refused
) -> str:
    cleaned = clean_text(text).strip()
    if len(cleaned) > most:
        raise refusal(f"{what} can be at most {most:,} characters; this has {len(cleaned):,}.")
    return cleaned
