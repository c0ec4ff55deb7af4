"""Reading and writing amounts as people do, for forms, sheets and chat alike."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from enum import StrEnum
from functools import cache

from preferences.base.currencies import CODES, LOCAL, MARKS, SIGN_OF, SIGNS, WORDS

POINT = "point"  # 1,234.50
COMMA = "comma"  # 1.234,50

_LONGEST_TEXT = 60
_WIDE = Context(prec=100, rounding=ROUND_HALF_UP)


class Unit(StrEnum):
    MONEY = "money"
    PERCENT = "percent"
    MONTHS = "months"
    NUMBER = "number"


@dataclass(frozen=True, slots=True)
class Notation:
    """How one chairman writes amounts. `number_format` is None where nobody has said."""

    currency: str = "USD"
    number_format: str | None = POINT


@dataclass(frozen=True, slots=True)
class FoundAmount:
    """An amount inside free text. It has two readings where the text does not settle it."""

    readings: tuple[Decimal, ...]
    unit: Unit
    start: int
    end: int


class AmountError(ValueError):
    """The text is not an amount that can be used. The message is a sentence for a person."""


class AmbiguousAmount(AmountError):
    def __init__(self, text: str, grouped: Decimal, fractional: Decimal) -> None:
        self.readings = (grouped, fractional)
        super().__init__(
            f"“{text}” could mean {plain(grouped)} or {plain(fractional)}. "
            "Write it without a thousands separator, or with two decimals."
        )


_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "mio": 6, "million": 6, "bn": 9, "billion": 9}
_SCALES |= {"lakh": 5, "lakhs": 5, "lac": 5, "lacs": 5, "crore": 7, "crores": 7, "cr": 7}
_SCALES |= {"mio.": 6, "mrd": 9, "mrd.": 9, "тыс": 3, "тыс.": 3, "млн": 6, "млрд": 9}
# No space follows these, and one amount may have several: 1億2000万.
_MYRIADS = {"千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "百万": 6, "백만": 6, "千万": 7, "천만": 7}
_MYRIADS |= {"億": 8, "亿": 8, "억": 8}
_UNITS = dict.fromkeys(("%", "percent", "per cent", "pct"), Unit.PERCENT)
_UNITS |= dict.fromkeys(("month", "months", "mo"), Unit.MONTHS)
_UNIT_NAMES = {
    Unit.MONEY: "an amount of money",
    Unit.PERCENT: "a percentage",
    Unit.MONTHS: "a number of months",
    Unit.NUMBER: "a plain number",
}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


_SCALE = rf"(?P<scale>{_any_of(_SCALES)})(?![^\W\d_])"
_MYRIAD = _any_of(_MYRIADS)
_MYRIAD_PART = re.compile(rf"([0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?) ?({_MYRIAD}|) ?")
_MYRIAD_SUM = re.compile(rf"(?<![0-9.,])(?:[0-9][0-9.,]*+ ?(?:{_MYRIAD}) ?)+(?:[0-9][0-9.,]*+)?")
_PERIOD = re.compile(
    r" ?(?:(?:/ ?|(?<![^\W\d])(?:a|per|each|every) )"
    r"(?:(?P<month>month|mo|mth)|year|yr|annum|quarter|week|wk|day|hour|hr)"
    r"|(?<![^\W\d])(?:(?P<monthly>monthly|pcm|p/m)|yearly|annually|weekly|daily|p\.a))\.?$",
    re.IGNORECASE,
)
_UNIT = rf"(?P<unit>{_any_of(_UNITS)})"
_MARK = rf"{_any_of(MARKS)}|[a-z]{{3}}"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+])? ?(?P<before>{_MARK})? ?(?P<inner_sign>[-+])? ?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?|[.,][0-9]+)(?:e(?P<exponent>[-+]?[0-9]{1,2}))?"
    rf"(?:[.,]--?|/[-=])? ?(?:{_SCALE})? ?(?:{_UNIT}|(?P<after>{_MARK}))?(?P<last_sign>-)?",
    re.IGNORECASE,
)
_GAP = "[ \u00a0\u202f\u2009]"
# What makes a number part of a word. A footnote's mark does not, nor a script without spaces.
_IN_WORD = r"[^\W¹²³⁰-⁹\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


@cache
def _in_prose(currency: str) -> re.Pattern[str]:
    local = (mark for mark, codes in LOCAL.items() if currency in codes)
    # A currency code must be in capitals, or "try 5" would be five lira.
    mark = rf"{_any_of([*SIGNS, *WORDS, *local])}|(?-i:{_any_of(CODES)})"
    return re.compile(
        rf"(?<!{_IN_WORD})(?<![.,])(?:(?<![\w%])[-−])?(?:(?:{mark}){_GAP}?)?"
        rf"(?>(?:[0-9][0-9.,]{{0,20}}(?:{_MYRIAD})){{1,4}}(?:[0-9]{{1,4}}(?![0-9]))?"
        rf"|[0-9]{{1,3}}(?:(?:{_GAP}|['’])[0-9]{{3}}(?![0-9])){{1,20}}(?:[.,][0-9]+)?"
        r"|[0-9]+(?:[.,][0-9]+)*)"
        rf"(?:{_GAP}?{_SCALE})?(?:{_GAP}?(?:{_UNIT}|(?:{mark})(?![0-9])))?(?!{_IN_WORD})",
        re.IGNORECASE,
    )


_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:_[0-9]{3})+|[1-9][0-9]?(?:_[0-9]{2})+_[0-9]{3}")
_TIDY = str.maketrans({"−": "-", "–": "-", "’": "'", "—": "-", "٫": ".", "٬": ",", "٪": "%"})
_TIDY |= dict.fromkeys(map(ord, "\u200e\u200f\u061c"), "")  # Marks of direction.


def parse_amount(
    text: str,
    notation: Notation,
    unit: Unit | None = None,
    *,
    settled: bool = False,
    monthly: bool = True,
) -> Decimal:
    """Read `$5,000`, `5k`, `1.234,50`, `60.000 €`, `(300)` or `15%`, or raise AmountError.

    With a `unit`, text marked as another unit is refused. A lone separator before three digits
    is read by the notation. Money seldom has three decimals, so money that the notation would
    read that way is AmbiguousAmount, unless the caller has `settled` the format, as a file's
    other cells can.

    Money may end in `a month` or `/mo`, unless the caller says that it is not `monthly`. Any
    other period is refused, since nothing is converted.
    """
    shown = text.strip()
    period = _PERIOD.search(shown) if len(shown) <= _LONGEST_TEXT else None
    if period and period.start() and unit is Unit.MONEY:
        value = _parse(shown[: period.start()], notation, unit, settled)[0]
        if not monthly:
            raise AmountError(f"“{shown}” recurs, and this is a single amount.")
        if not (period["month"] or period["monthly"]):
            raise AmountError(f"“{shown}” is not by the month, and amounts are never converted.")
        return value
    return _parse(text, notation, unit, settled)[0]


def format_shown_by(text: str) -> str | None:
    """The number format that this text proves its writer uses, if it proves one."""
    match = _AMOUNT.fullmatch(_tidy(text)[0]) if len(text) <= _LONGEST_TEXT else None
    if match is None:
        return None
    digits = match["digits"]
    point = _read(digits, ".")
    comma = _read(digits, ",")
    if (point is None) == (comma is None):
        return None
    return POINT if comma is None else COMMA


def find_amounts(text: str, notation: Notation) -> Iterator[FoundAmount]:
    """Every amount in free text, in order, but for those in another currency."""
    for match in _in_prose(notation.currency).finditer(text):
        try:
            value, unit = _parse(match[0], notation, None, False)
            yield FoundAmount((value,), unit or Unit.NUMBER, *match.span())
        except AmbiguousAmount as ambiguous:
            marked = _parse(match[0], Notation(notation.currency), None, True)[1]
            yield FoundAmount(ambiguous.readings, marked or Unit.NUMBER, *match.span())
        except AmountError:
            continue  # A date, a version number or foreign money.


def plain(value: Decimal) -> str:
    """The shortest exact spelling, with no exponent or separator: the stored form."""
    text = f"{value:f}"
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def json_number(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral_value() else float(value)


def format_number(
    value: Decimal, notation: Notation, *, places: int | None = None, unit: Unit | None = None
) -> str:
    """Write a number that `parse_amount` reads back exactly, unless `places` rounds it."""
    if places is not None:
        value = value.quantize(Decimal(1).scaleb(-places), context=_WIDE)
    whole, _, fraction = f"{value or Decimal(0):,f}".partition(".")
    fraction = fraction.rstrip("0")
    could_be_thousands = len(fraction) == 3 and 0 < abs(int(value)) < 1000
    if could_be_thousands and (unit in (None, Unit.MONEY) or notation.number_format is None):
        fraction += "0"  # Money written 1.234 would be asked about. Nothing else is.
    if notation.number_format == COMMA:
        whole = whole.replace(",", ".")
    return f"{whole}{_decimal_mark(notation)}{fraction}" if fraction else whole


def format_amount(
    value: Decimal, notation: Notation, unit: Unit = Unit.MONEY, *, places: int | None = None
) -> str:
    """Write a number with its unit: `$5,000`, `60.000 €`, `15%` or `6 months`."""
    number = format_number(value, notation, places=places, unit=unit)
    if unit is Unit.PERCENT:
        return f"{number}%"
    if unit is Unit.MONTHS:
        return f"{number} month" if number == "1" else f"{number} months"
    if unit is Unit.NUMBER:
        return number
    number = with_cents(number, notation)
    sign = SIGN_OF.get(notation.currency)
    if sign is None or notation.number_format == COMMA:
        return f"{number} {sign or notation.currency}"
    return f"-{sign}{number[1:]}" if number[0] == "-" else f"{sign}{number}"


def with_cents(number: str, notation: Notation) -> str:
    """Money is whole or has two decimals: 1,810.10, never 1,810.1."""
    return f"{number}0" if number[-2:-1] == _decimal_mark(notation) else number


def unit_label(unit: Unit, notation: Notation) -> str:
    """What stands beside a form's control."""
    return {Unit.MONEY: notation.currency, Unit.PERCENT: "%", Unit.MONTHS: "months"}.get(unit, "")


def _decimal_mark(notation: Notation) -> str:
    return "," if notation.number_format == COMMA else "."


def _tidy(text: str) -> tuple[str, bool]:
    """The text in its plainest characters, and whether it stood in an accountant's brackets."""
    # NFKC would turn a footnote's superscript into one more digit.
    folded = "".join(
        char if unicodedata.category(char) == "No" else unicodedata.normalize("NFKC", char)
        for char in text
    )
    folded = re.sub(r"\d", lambda digit: str(int(digit[0])), folded)  # Such as Arabic's own.
    tidy = _MYRIAD_SUM.sub(_summed, " ".join(folded.translate(_TIDY).split())).strip()
    if bracketed := re.fullmatch(r"([^()0-9]*)\((.+)\)([^()0-9]*)", tidy):
        return " ".join("".join(bracketed.groups()).split()), True
    return tidy, False


def _summed(match: re.Match[str]) -> str:
    """1億2000万 in digits. It stays as it is, and so is refused, if it can be read another way."""
    parts = _MYRIAD_PART.findall(match[0])
    if _MYRIAD_PART.sub("", match[0]):
        return match[0]
    values = [Decimal(part.replace(",", "")).scaleb(_MYRIADS.get(word, 0)) for part, word in parts]
    for (_, word), (digits, next_word), value in zip(parts, parts[1:], values[1:], strict=False):
        # 3万5 is 35,000 in speech.
        if value >= 10 ** _MYRIADS.get(word, 0) or (not next_word and len(digits) < 3):
            return match[0]
    return plain(sum(values, Decimal(0))) + " "


def _read(digits: str, decimal_mark: str) -> Decimal | None:
    whole, _, fraction = digits.partition(decimal_mark)
    if fraction and not fraction.isdigit():
        return None
    if whole and not whole.isdigit():
        separators = set(whole) - set("0123456789")
        if len(separators) > 1:
            return None
        whole = whole.replace(separators.pop(), "_")
        if not _GROUPED.fullmatch(whole):
            return None
    return Decimal(f"{whole.replace('_', '') or 0}.{fraction}")


def _parse(
    text: str, notation: Notation, unit: Unit | None, settled: bool
) -> tuple[Decimal, Unit | None]:
    shown = text.strip()
    if len(shown) > _LONGEST_TEXT:
        raise AmountError(f"“{shown[:20]}…” is too long to be a number.")
    tidy, bracketed = _tidy(shown)
    match = _AMOUNT.fullmatch(tidy)
    if match is None:
        raise _not_a_number(shown)
    signs = "".join(match[name] or "" for name in ("sign", "inner_sign", "last_sign"))
    signs += "-" * bracketed
    point = _read(match["digits"], ".")
    comma = _read(match["digits"], ",")
    readings = {
        name: value for name, value in ((POINT, point), (COMMA, comma)) if value is not None
    }
    scale = _SCALES.get(match["scale"].lower()) if match["scale"] else 0
    if len(signs) > 1 or not readings or scale is None:
        raise _not_a_number(shown)

    marked = _marked_unit(match, shown, notation)
    if unit is not None and marked not in (None, unit):
        assert marked is not None
        raise AmountError(f"“{shown}” is {_UNIT_NAMES[marked]}, not {_UNIT_NAMES[unit]}.")

    power = scale + int(match["exponent"] or 0)
    for name, value in readings.items():
        value = value.scaleb(power, _WIDE)
        readings[name] = Decimal(plain(value.copy_negate() if signs == "-" else value))
    if len(set(readings.values())) == 1:
        return readings.popitem()[1], marked

    fractional, grouped = sorted(readings.values(), key=abs)
    usual = readings.get(notation.number_format or "")
    is_money = Unit.MONEY in (unit, marked) and not power
    if usual is not None and (settled or usual == grouped or not is_money):
        return usual, marked
    # `$5,000` and `60.000 €` are each the usual way to write thousands with that sign.
    grouping = "," if match["before"] in ("$", "£") else "." if match["after"] == "€" else None
    if is_money and grouping and grouping in match["digits"]:
        return grouped, marked
    raise AmbiguousAmount(shown, grouped, fractional)


def _marked_unit(match: re.Match[str], shown: str, notation: Notation) -> Unit | None:
    marks = [mark for mark in (match["before"], match["after"]) if mark]
    for mark in marks:
        currencies = MARKS.get(mark.lower(), (mark.upper(),))
        if notation.currency in currencies:
            continue
        if currencies[0] not in CODES:
            raise _not_a_number(shown)
        raise AmountError(
            f"“{shown}” is not in {notation.currency}, and amounts are never converted."
        )
    if not match["unit"]:
        return Unit.MONEY if marks else None
    if marks or match["unit"].lower() not in _UNITS:
        raise _not_a_number(shown)
    return _UNITS[match["unit"].lower()]


def _not_a_number(shown: str) -> AmountError:
    return AmountError(f"“{shown}” is not a number." if shown else "A number is needed.")
