from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from preferences.base.amounts import (
    AmbiguousAmount,
    AmountError,
    Notation,
    Unit,
    find_amounts,
    format_amount,
    format_shown_by,
    parse_amount,
)

DOLLARS = Notation("USD", "point")
EUROS = Notation("EUR", "comma")


@pytest.mark.parametrize(
    ("text", "notation", "expected"),
    [
        ("$5,000", DOLLARS, "5000"),
        ("5k", DOLLARS, "5000"),
        ("$1.5M", DOLLARS, "1500000"),
        ("2 million dollars", DOLLARS, "2000000"),
        ("USD 1,234.50", DOLLARS, "1234.5"),
        ("1.234,50", DOLLARS, "1234.5"),
        ("1,234.50", EUROS, "1234.5"),
        ("60.000 €", EUROS, "60000"),
        ("60.000 €", Notation("EUR", "point"), "60000"),
        ("$5,000", Notation("USD", "comma"), "5000"),
        ("60\u202f000,5\u00a0€", EUROS, "60000.5"),
        ("CHF 1'000.-", Notation("CHF"), "1000"),
        ("1,00,000", DOLLARS, "100000"),
        ("12,5", DOLLARS, "12.5"),
        ("0,125", DOLLARS, "0.125"),
        ("(300)", DOLLARS, "-300"),
        ("$ (300)", DOLLARS, "-300"),
        ("−$300", DOLLARS, "-300"),
        ("$-300", DOLLARS, "-300"),
        ("300-", DOLLARS, "-300"),
        (" 15 % ", DOLLARS, "15"),
        ("6 months", DOLLARS, "6"),
        ("1.5E+3", DOLLARS, "1500"),
        ("１２", DOLLARS, "12"),
        (".5", DOLLARS, "0.5"),
        ("0", DOLLARS, "0"),
    ],
)
def test_amounts_are_read_as_people_write_them(text, notation, expected):
    assert parse_amount(text, notation) == Decimal(expected)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "lots",
        "NaN",
        "1.2.3",
        "1,23,4",
        "--5",
        "(-5)",
        "5 cats",
        "5 6",
        "5 MİLLION",
        "$5%",
        "5²",
        "9" * 99,
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(AmountError, match="number"):
        parse_amount(text, DOLLARS)


@pytest.mark.parametrize("text", ["60.000 €", "£5", "5 EUR", "C$5"])
def test_another_currency_is_refused(text):
    with pytest.raises(AmountError, match="not in USD"):
        parse_amount(text, DOLLARS)


def test_another_unit_is_refused():
    with pytest.raises(AmountError, match="a percentage, not an amount of money"):
        parse_amount("15%", DOLLARS, Unit.MONEY)


@pytest.mark.parametrize("notation", [DOLLARS, Notation("USD", None)])
def test_money_that_reads_two_ways_names_both(notation):
    with pytest.raises(AmbiguousAmount, match=r"could mean 1234 or 1\.234"):
        parse_amount("1.234", notation, Unit.MONEY)


def test_the_notation_settles_what_is_not_money_and_a_caller_can_settle_money():
    assert parse_amount("1.234", DOLLARS, Unit.NUMBER) == Decimal("1.234")
    assert parse_amount("1.234", DOLLARS, Unit.MONEY, settled=True) == Decimal("1.234")
    assert parse_amount("1.234", EUROS, Unit.MONEY) == 1234


@pytest.mark.parametrize(
    ("text", "shown"),
    [("12,5", "comma"), ("1,234,567", "point"), ("$1.50", "point"), ("1,234", None), ("7", None)],
)
def test_some_text_proves_its_number_format(text, shown):
    assert format_shown_by(text) == shown


def test_amounts_are_found_in_prose():
    text = "Rent is $9k, or 9,000 (9000 in Q3). Try 15% for 3-6 months, not €70 on 1.2.2027."

    found = list(find_amounts(text, DOLLARS))

    assert [(text[f.start : f.end], *f.readings) for f in found] == [
        ("$9k", 9000),
        ("9,000", 9000),
        ("9000", 9000),
        ("15%", 15),
        ("3", 3),
        ("6 months", 6),
    ]
    assert [f.readings for f in find_amounts("Miete: 9.000 €.", EUROS)] == [(9000,)]
    assert [f.readings for f in find_amounts("$1.250 each", DOLLARS)] == [(1250, Decimal("1.25"))]


@settings(derandomize=True, deadline=None)
@given(
    st.integers(-(10**12), 10**12),
    st.integers(0, 5),
    st.sampled_from([DOLLARS, EUROS, Notation("SEK", "comma"), Notation("CAD")]),
    st.sampled_from(Unit),
)
def test_what_is_written_reads_back_the_same(digits, places, notation, unit):
    value = Decimal(digits).scaleb(-places)

    assert parse_amount(format_amount(value, notation, unit), notation, unit) == value


@pytest.mark.parametrize(
    ("currency", "text", "value"),
    [
        ("INR", "Rs. 2,50,000", 250_000),
        ("INR", "2.5 lakh", 250_000),
        ("INR", "₹3 crore", 30_000_000),
        ("INR", "₹7,000/-", 7000),
        ("CHF", "Fr. 2'400.–", 2400),
        ("JPY", "8000円", 8000),
        ("JPY", "1億2000万円", 120_000_000),
        ("KRW", "3천만원", 30_000_000),
        ("CNY", "1.5万元", 15_000),
        ("ZAR", "R7 000", 7000),
        ("AED", "٥٬٠٠٠ د.إ", 5000),
    ],
)
def test_money_is_read_as_it_is_written_in_its_own_country(currency, text, value):
    assert parse_amount(text, Notation(currency), Unit.MONEY) == value
    if text[0] != "٥":
        assert [f.readings for f in find_amounts(f"({text})", Notation(currency))] == [(value,)]


@pytest.mark.parametrize("text", ["3万5", "1万2億", "1,5万", "R5", "Rs 5", "5 a year", "5/week"])
def test_what_would_need_a_guess_or_a_conversion_is_refused(text):
    with pytest.raises(AmountError):
        parse_amount(text, DOLLARS, Unit.MONEY)


@pytest.mark.parametrize("text", ["3,100 a month", "$3,100/mo", "3.1k per month", "3100 monthly"])
def test_only_a_monthly_amount_may_say_that_it_is_one(text):
    assert parse_amount(text, DOLLARS, Unit.MONEY) == 3100
    with pytest.raises(AmountError, match="recurs"):
        parse_amount(text, DOLLARS, Unit.MONEY, monthly=False)


def test_three_decimals_of_a_month_get_no_fourth():
    notation = Notation("EUR", "comma")
    assert format_amount(Decimal("1.125"), notation, Unit.MONTHS) == "1,125 months"
    assert parse_amount("1,125 months", notation, Unit.MONTHS) == Decimal("1.125")


def test_an_amount_is_found_before_a_footnote_and_in_a_script_without_spaces():
    assert [f.readings for f in find_amounts("$9,000¹ for R2", DOLLARS)] == [(9000,)]
    assert [f.readings for f in find_amounts("家賃は50万円です", Notation("JPY"))] == [(500_000,)]
