"""Reading and writing amounts as people do, for forms, sheets and chat alike."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from enum import StrEnum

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


# Every currency that a sign can stand for. The first is the one that is written with it.
_SIGNS: dict[str, tuple[str, ...]] = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD"),
    "€": ("EUR",),
    "£": ("GBP", "EGP"),
    "¥": ("JPY", "CNY"),
    "₹": ("INR",),
    "₩": ("KRW",),
    "₪": ("ILS",),
    "₺": ("TRY",),
    "₦": ("NGN",),
    "₴": ("UAH",),
    "₽": ("RUB",),
    "₱": ("PHP",),
    "₫": ("VND",),
    "฿": ("THB",),
}
_WORDS: dict[str, tuple[str, ...]] = {
    "us$": ("USD",),
    "ca$": ("CAD",),
    "c$": ("CAD",),
    "au$": ("AUD",),
    "a$": ("AUD",),
    "nz$": ("NZD",),
    "hk$": ("HKD",),
    "s$": ("SGD",),
    "r$": ("BRL",),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
    "zł": ("PLN",),
    "kč": ("CZK",),
    "dollar": _SIGNS["$"],
    "dollars": _SIGNS["$"],
    "euro": ("EUR",),
    "euros": ("EUR",),
    "pound": _SIGNS["£"],
    "pounds": _SIGNS["£"],
    "yen": ("JPY",),
    "rupees": ("INR", "PKR"),
}
_MARKS = _SIGNS | _WORDS
_CODES = {code for codes in _MARKS.values() for code in codes} | {
    *("AED", "BDT", "BGN", "BHD", "CHF", "GHS", "HUF", "IDR", "JOD", "KES", "KWD", "MAD"),
    *("MYR", "PEN", "QAR", "RON", "RSD", "SAR", "ZAR"),
}
_SIGN_OF = {codes[0]: sign for sign, codes in _SIGNS.items()}
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "mio": 6, "million": 6, "bn": 9, "billion": 9}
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
_UNIT = rf"(?P<unit>{_any_of(_UNITS)})"
_MARK = rf"{_any_of(_MARKS)}|[a-z]{{3}}"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+])? ?(?P<before>{_MARK})? ?(?P<inner_sign>[-+])? ?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?|[.,][0-9]+)(?:e(?P<exponent>[-+]?[0-9]{1,2}))?"
    rf"(?:[.,]-)? ?(?:{_SCALE})? ?(?:{_UNIT}|(?P<after>{_MARK}))?(?P<last_sign>-)?",
    re.IGNORECASE,
)
# In prose a currency code must be in capitals, or "try 5" would be five lira.
_PROSE_MARK = rf"{_any_of(_MARKS)}|(?-i:{_any_of(_CODES)})"
_GAP = "[ \u00a0\u202f\u2009]"
_IN_PROSE = re.compile(
    rf"(?<![\w.,])(?:(?<![\w%])[-−])?(?:(?:{_PROSE_MARK}){_GAP}?)?"
    rf"(?>[0-9]{{1,3}}(?:(?:{_GAP}|['’])[0-9]{{3}}(?![0-9]))+(?:[.,][0-9]+)?"
    r"|[0-9]+(?:[.,][0-9]+)*)"
    rf"(?:{_GAP}?{_SCALE})?(?:{_GAP}?(?:{_UNIT}|(?:{_PROSE_MARK})(?![0-9])))?(?!\w)",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:_[0-9]{3})+|[1-9][0-9]?(?:_[0-9]{2})+_[0-9]{3}")
_TIDY = str.maketrans({"−": "-", "–": "-", "’": "'"})


def parse_amount(
    text: str, notation: Notation, unit: Unit | None = None, *, settled: bool = False
) -> Decimal:
    """Read `$5,000`, `5k`, `1.234,50`, `60.000 €`, `(300)` or `15%`, or raise AmountError.

    With a `unit`, text marked as another unit is refused. A lone separator before three digits
    is read by the notation. Money seldom has three decimals, so money that the notation would
    read that way is AmbiguousAmount, unless the caller has `settled` the format, as a file's
    other cells can.
    """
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
    for match in _IN_PROSE.finditer(text):
        try:
            value, unit = _parse(match[0], notation, None, False)
            yield FoundAmount((value,), unit or Unit.NUMBER, *match.span())
        except AmbiguousAmount as ambiguous:
            marked = _parse(match[0], Notation(notation.currency), None, True)[1]
            yield FoundAmount(ambiguous.readings, marked or Unit.NUMBER, *match.span())
        except AmountError:
            continue  # A date, a version number or foreign money.


def is_currency(mark: str) -> bool:
    """Whether this is a currency's sign, name or code, such as `€`, `kr` or `CHF`."""
    return mark.lower() in _MARKS or mark in _CODES


def plain(value: Decimal) -> str:
    """The shortest exact spelling, with no exponent or separator: the stored form."""
    text = f"{value:f}"
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def json_number(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral_value() else float(value)


def format_number(value: Decimal, notation: Notation, *, places: int | None = None) -> str:
    """Write a number that `parse_amount` reads back exactly, unless `places` rounds it."""
    if places is not None:
        value = value.quantize(Decimal(1).scaleb(-places), context=_WIDE)
    whole, _, fraction = f"{value or Decimal(0):,f}".partition(".")
    fraction = fraction.rstrip("0")
    if len(fraction) == 3 and len(whole.lstrip("-")) <= 3 and whole.lstrip("-") != "0":
        fraction += "0"  # 1.234 would look like a thousand and more.
    if notation.number_format == COMMA:
        whole = whole.replace(",", ".")
    return f"{whole}{_decimal_mark(notation)}{fraction}" if fraction else whole


def format_amount(
    value: Decimal, notation: Notation, unit: Unit = Unit.MONEY, *, places: int | None = None
) -> str:
    """Write a number with its unit: `$5,000`, `60.000 €`, `15%` or `6 months`."""
    number = format_number(value, notation, places=places)
    if unit is Unit.PERCENT:
        return f"{number}%"
    if unit is Unit.MONTHS:
        return f"{number} month" if number == "1" else f"{number} months"
    if unit is Unit.NUMBER:
        return number
    number = with_cents(number, notation)
    sign = _SIGN_OF.get(notation.currency)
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
    tidy = " ".join(folded.translate(_TIDY).split())
    if bracketed := re.fullmatch(r"([^()0-9]*)\((.+)\)([^()0-9]*)", tidy):
        return " ".join("".join(bracketed.groups()).split()), True
    return tidy, False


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
        currencies = _MARKS.get(mark.lower(), (mark.upper(),))
        if notation.currency in currencies:
            continue
        if currencies[0] not in _CODES:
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
