"""What a file says of its values outside the values themselves."""

import io

import pytest
from openpyxl import Workbook

from preferences.base.amounts import Notation
from preferences.sheets import SheetError, decode
from preferences.sheets.preferences import read_lines

KEY = "budget.max_one_off"


def read(data, currency="USD"):
    [line], _ = read_lines(data.encode() if isinstance(data, str) else data, Notation(currency))
    return line


def formatted(number, number_format):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["key", "value"])
    book.active.append([KEY, number])
    book.active["B2"].number_format = number_format
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "title", ["Figures in $ thousands", "Plan ($000s)", "Plan in $k", "All in EUR", "Plan (in €)"]
)
def test_a_title_that_changes_the_unit_is_refused(title):
    with pytest.raises(SheetError, match=r"Row 1 says .* nothing is converted"):
        read(f"{title}\nkey,value\n{KEY},5")


@pytest.mark.parametrize(
    "title", ["All in USD", "Plan ($)", "Opening in May (draft)", "A $5000 or $5k plan in PHP"]
)
def test_any_other_title_is_skipped(title):
    assert read(f"{title}\nkey,value\n{KEY},5").value == 5


@pytest.mark.parametrize(
    ("number_format", "shown", "currency"),
    [
        ('#,##0.00 "kr"', "5 kr", "SEK"),
        ('"R$" #,##0.00', "5 R$", "BRL"),
        (r"#,##0.00\ \z\ł;\-#,##0.00\ \z\ł", "5 zł", "PLN"),
        ('#,##0 "€"', "5 €", "EUR"),
    ],
)
def test_a_cells_currency_is_read_from_its_format(number_format, shown, currency):
    assert f"“{shown}” is not in USD" in read(formatted(5, number_format)).problem
    assert read(formatted(5, number_format), currency).value == 5


def test_a_format_that_only_looks_like_thousands_gives_both_readings():
    assert "holds 5 but shows 5k" in read(formatted(5, '"$"#,##0"k"')).problem
    assert read(formatted(5000, '"$"#,##0,"k"')).value == 5000


def test_an_accountants_dash_is_zero():
    assert read(f"key,value\n{KEY}, $ -   ").value == 0
    assert "not in USD" in read(f"key,value\n{KEY}, - €").problem


def test_a_code_keeps_its_leading_zeros():
    assert read("key,value\nshop.postcode,01234").value == "01234"


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1252"])
@pytest.mark.parametrize("name", ["Café", "Müller", "Bäckerei", "Crème brûlée", "Ada’s façade"])
def test_western_names_survive_a_mac_and_windows(name, encoding):
    text = f"title,monthly_cost\r{name},5\r"
    guessed = decode(text.encode(encoding))
    assert guessed.text == text or "That is a guess" in guessed.notice
    assert decode(text.encode(encoding), encoding).text == text
