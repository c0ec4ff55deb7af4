from datetime import date
from decimal import Decimal

import pytest

from board.models.traced import CONVERSATION, Label
from board.proposals.tracing import SourceText, Tracer
from preferences.base.amounts import COMMA, Notation


def trace(text, name, value, notation=None, **source):
    sources = [SourceText(text, CONVERSATION, "ada", **source)]
    tracer = Tracer(sources, notation or Notation(), date(2026, 12, 31))
    return tracer.label(name, value if isinstance(value, tuple) else Decimal(value))


@pytest.mark.parametrize("written", ["$9k", "9,000", "9000", "9 thousand dollars"])
@pytest.mark.parametrize("sentence", ["It costs {} a month", "Maybe {}", "A shop for {} a month?"])
def test_every_way_of_writing_an_amount_states_it(sentence, written):
    assert trace(sentence.format(written), "monthly_cost", 9000).label == Label.STATED


def test_a_chairman_who_writes_thousands_with_a_point_is_understood():
    traced = trace("Die Miete ist 9.000 € im Monat.", "monthly_cost", 9000, Notation("EUR", COMMA))

    assert traced.provenance == "ada said: “Die Miete ist 9.000 € im Monat.”"


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("It costs $9k a month.", "monthly_cost", 9500),
        ("It costs $9k a month.", "monthly_revenue", 9000),
        ("It costs $9k a month.", "one_off_cost", 9000),
        ("A salesperson costs 4,500 a month.", "monthly_revenue", 4500),
        ("We have $40k in the bank.", "one_off_cost", 40000),
        ("Last year we lost $700 on flour.", "one_off_cost", 700),
        ("We already spent $700 on the sign.", "one_off_cost", 700),
        ("A competitor pays $700 a month.", "monthly_cost", 700),
        ("The bank offers a loan of $50,000.", "one_off_cost", 50000),
        ("We have 12 tables.", "breakeven_months", 12),
        ("We have 12 tables.", "cac", 12),
        ("We have 9000 customers.", "monthly_cost", 9000),
        ("It brings 500 new users a month.", "monthly_revenue", 500),
        ("We could sell 9000 loaves a month.", "monthly_revenue", 9000),
        ("It takes 9000 more sourdough loaves.", "monthly_cost", 9000),
        ("We pay for 9000 kg a month.", "monthly_cost", 9000),
        ("Wir backen 9000 Brote.", "one_off_cost", 9000),
        ("It costs $15.", "drawdown_pct", 15),
        ("The margin is 15%.", "drawdown_pct", 15),
        ("It costs €9,000 a month.", "monthly_cost", 9000),
        ("We would use Django.", "technologies", ("Django", "Go")),
    ],
)
def test_an_equal_number_about_something_else_is_assumed(text, name, value):
    assert trace(text, name, value).label == Label.ASSUMED


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("Rent is $3k and sales would be $8k.", "monthly_revenue", 8000),
        ("It saves $300 a month.", "monthly_cost", -300),
        ("It would break even in 8 months.", "breakeven_months", 8),
        ("It is 9000 monthly rent.", "monthly_cost", 9000),
        ("It costs 9000 more each month.", "monthly_cost", 9000),
        ("It takes 20000 upfront.", "one_off_cost", 20000),
        ("Die Miete ist 9000 im Monat.", "monthly_cost", 9000),
        ("Our CAC is 40.", "cac", 40),
        ("We would use django and Redis.", "technologies", ("Django", "Redis")),
        ("The team size would be 4.", "team_size", 4),
    ],
)
def test_a_figure_is_found_among_others(text, name, value):
    assert trace(text, name, value).label == Label.STATED


def test_a_bare_number_in_a_table_counts_only_beside_its_name():
    def label(row):
        return trace(row, "monthly_cost", 9000, is_document=True).label

    assert label("Item: Rent; Amount: 9000") == Label.STATED
    assert label("Item: Loaves; Amount: 9000") == Label.ASSUMED


def test_the_excerpt_is_the_figures_sentence_and_no_more():
    text = "My marriage is strained. The rent is $9k. I have told nobody."

    assert trace(text, "monthly_cost", 9000).excerpt == "The rent is $9k"
