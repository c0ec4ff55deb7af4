"""Small numbers, in digits or in words."""

import re

_UP_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: number for number, word in enumerate(_UP_TO_TWELVE.split(), start=1)}
NUMBER_WORDS |= {"fifteen": 15, "eighteen": 18, "twenty": 20, "thirty": 30, "fifty": 50}

_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = NUMBER_WORDS | dict(zip(_TEENS.split(), range(13, 20), strict=True))
_VALUES |= dict(zip(_TENS.split(), range(20, 100, 10), strict=True))
_DIGITS = "|".join(_UP_TO_TWELVE.split()[:9])

SPELLED = rf"(?:(?:{'|'.join(_TENS.split())})[ -](?:{_DIGITS})|{'|'.join(_VALUES)})\b"
NUMBER = rf"\d{{1,4}}|{SPELLED}"


def number_of(words: str) -> int:
    """Anything else that stands for a number, such as the "a" of "a year", is one."""
    digits = re.sub(r"[,.]", "", words)
    if digits.isdecimal():
        return int(digits)
    return sum(_VALUES.get(word, 0) for word in re.split(r"[ -]", words)) or 1
