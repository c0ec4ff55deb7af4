import csv
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.plan_reading import outcome, rows_of
from board.plans.preview import is_settled, schedule_of, stated_position, totals
from board.plans.reading.amounts import PlanAmount
from board.plans.reading.plan import read_plan
from board.plans.reading.revising import plan_after
from preferences.base.amounts import Notation

TODAY = date(2026, 12, 25)
#: Model-written and model-labelled, and in view while the reader was written.
MESSAGES = list(
    csv.DictReader(
        Path(__file__).with_name("messages.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    )
)


def read(text, notation=None):
    return read_plan(text, notation or Notation(), TODAY)


def figures(amounts):
    sums = totals(schedule_of(amounts, TODAY))
    return {name: round(sum_) for name, sum_ in sums.items() if sum_}


def dates(amounts):
    return [(line.starts_on, line.ends_on) for line in schedule_of(amounts, TODAY)]


def test_code_alone_reads_most_plans_and_asks_about_the_rest():
    wrong, asked = [], []
    for row in MESSAGES:
        wanted = {name: int(cell) for name, cell in row.items() if name != "message" and int(cell)}
        amounts = read(row["message"])
        if not is_settled(amounts):
            asked.append(row["message"])
        elif figures(amounts) != wanted:
            wrong.append(row["message"])

    assert wrong == []
    assert len(asked) <= len(MESSAGES) / 10


def test_founders_messages_are_read_with_their_dates_or_asked_about_and_never_misread():
    """The table is model-written and model-labelled, and the reader was tuned on it."""
    rows = rows_of(Path(__file__).with_name("founders.tsv"))

    misread = [row["message"] for row in rows if outcome(row) not in ("right", row["outcome"])]

    assert misread == []
    assert {row["outcome"] for row in rows} == {"right", "asked"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Hire a cook for $3,000 a month after Easter?", "“after Easter” was not understood"),
        ("Buy 3 vans for $60,000?", "“3 vans” was not understood"),
        ("Launch a subscription box at $35 a month?", "$35 looks like a price for one"),
        ("The agency wants $6,500. Sign?", "How often $6,500 is paid is not said"),
        ("Buy a van for $12,000 or $30,000?", "may not both be paid"),
        pytest.param("Buy a $900 sign? " + "5% " * 61, "too many numbers", id="a table"),
        ("We'd lose $700 a month in sales by summer.", "“by summer” was not understood"),
    ],
)
def test_a_doubt_is_left_to_the_user_with_its_reason(text, reason):
    for amount in read(text):
        assert (amount.role, amount.needs_the_user) == (None, True)
        assert reason in amount.assumed
        assert amount.value > 0
    assert read(text)


def test_of_a_range_the_worse_end_is_used_and_named():
    cost, income = read("Ads would cost $1-2k a month and bring in $3,000-$5,000 a month.")

    assert (cost.total, income.total) == (2000, 3000)
    assert cost.assumed == "Of $1-2k, the higher figure is used."


def test_an_amount_that_was_never_answered_stays_when_another_is_added():
    amounts = after("There is this $8,000 a month thing.", "what if we also buy a van for $20,000")

    assert [(one.text, one.role) for one in amounts] == [("$8,000", None), ("$20,000", "cost")]


@pytest.mark.parametrize(
    "text",
    [
        "A consultant charges $200 an hour. Thoughts?",
        "Should I take the $50,000?",
        "$9,000 a month.",
    ],
)
def test_what_the_words_do_not_settle_is_not_guessed(text):
    assert not is_settled(read(text))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Should I hire a baker for $3,000 a month from March?", [(date(2027, 3, 1), None)]),
        ("Rent it for $900 a month, starting 15 January 2028?", [(date(2028, 1, 15), None)]),
        ("Should I spend $500 a month on ads next month?", [(date(2027, 1, 1), None)]),
        ("A billboard costs $2,200 a month for six months.", [(None, date(2027, 6, 25))]),
        (
            "A stall costs $450 a month from May until September.",
            [(date(2027, 5, 1), date(2027, 9, 30))],
        ),
        (
            "Should I hire one engineer in March and another in June, at $14,000 a month each?",
            [(date(2027, 3, 1), None), (date(2027, 6, 1), None)],
        ),
        (
            "Hire a student, June to August, at $2,000 a month?",
            [(date(2027, 6, 1), date(2027, 8, 31))],
        ),
        (
            "Our landlord is raising the rent from $4,000 to $4,600 a month in July.",
            [(date(2027, 7, 1), None)],
        ),
        ("It may cost $700 a month, and should break even by June.", [(None, None)]),
    ],
)
def test_dates_are_read(text, wanted):
    assert dates(read(text)) == wanted


def test_amounts_are_read_as_the_chairman_writes_them():
    amounts = read("Should I lease an oven for 1.250,50 € a month?", Notation("EUR", "comma"))

    assert [amount.total for amount in amounts] == [Decimal("1250.50")]


def test_the_position_that_the_user_states_is_read():
    stated = stated_position(
        read("We have $90k in the bank. Our sales are $20k a month and we burn $6k a month.")
    )

    assert (stated.cash, stated.monthly_cost, stated.monthly_revenue) == (90_000, 26_000, 20_000)


def after(*texts):
    plan = []
    for number, text in enumerate(texts, 1):
        written = [replace(one, message=number) for one in read(text)]
        changed = plan_after(text, written, plan, TODAY)
        plan = changed or plan
    return changed


SHOP = "I have $40k in the bank. Should I open a shop for $9,000 a month?"
LOAN = "The bank offered us a $50,000 loan at 9% over 5 years. Should I take it?"
FIT_OUT = "The fit-out is $25k and the rent is $3,200 a month."


@pytest.mark.parametrize(
    ("talk", "wanted"),
    [
        ((SHOP, "What if it were $4,000?"), {"monthly_cost": 4000}),
        ((LOAN,), {"monthly_cost": 1038, "cash_in": 50_000}),
        ((LOAN, "What if it's over 3 years?"), {"monthly_cost": 1590, "cash_in": 50_000}),
        ((LOAN, "What if it were 0%?"), {"monthly_cost": 833, "cash_in": 50_000}),
        ((LOAN, "what if we only borrow 30k"), {"monthly_cost": 623, "cash_in": 30_000}),
        (
            ("Borrow $50,000 at 9% over 5 years, with repayments of $1,100 a month?",),
            {"monthly_cost": 1100, "cash_in": 50_000},
        ),
        (("We might lose our biggest client, worth $6,000 a month.",), {"monthly_revenue": -6000}),
        ((SHOP, "what about 4k"), {"monthly_cost": 4000}),
        ((SHOP, "What if it were $60,000 a year?"), {"monthly_cost": 5000}),
        (
            (SHOP, "I expect $6,000 a month in sales."),
            {"monthly_cost": 9000, "monthly_revenue": 6000},
        ),
        (
            (SHOP, "Actually there is also a $5,000 deposit."),
            {"monthly_cost": 9000, "one_off_cost": 5000},
        ),
        ((SHOP, "Should I buy a van for $18,000?"), {"one_off_cost": 18_000}),
        ((FIT_OUT, "What if it were $20k?"), {"monthly_cost": 3200, "one_off_cost": 20_000}),
        (
            (FIT_OUT, "What if the rent were $2,500?"),
            {"monthly_cost": 2500, "one_off_cost": 25_000},
        ),
        (
            ("Hire two engineers at $12,000 a month each?", "What if we hired just one?"),
            {"monthly_cost": 12_000},
        ),
        (
            ("Hire two engineers at $9,000 a month each?", "What about three?"),
            {"monthly_cost": 27_000},
        ),
        ((SHOP, "What if it cost half?"), {"monthly_cost": 4500}),
        ((SHOP, "And if we double it?"), {"monthly_cost": 18_000}),
        (
            (
                "The machine is $25k and the rent is $900 a month. Buy?",
                "What if we skip the machine?",
            ),
            {"monthly_cost": 900},
        ),
    ],
)
def test_a_later_message_changes_the_plan(talk, wanted):
    amounts = after(*talk)

    assert is_settled(amounts)
    assert figures(amounts) == wanted


@pytest.mark.parametrize("text", ["What if sales double?", "What if half the staff leave?"])
def test_a_what_if_about_something_else_leaves_the_plan(text):
    assert after(SHOP, text) is None


def test_a_price_that_the_venture_would_charge_is_no_cost():
    assert after("Our app has 2,000 free users. Should we start charging $12 a month?") is None


def test_a_what_if_moves_the_start_and_keeps_the_cash_that_was_stated():
    amounts = after(SHOP, "What if it were $4,000, from March?", "And what if we wait until June?")

    assert (figures(amounts), dates(amounts)) == (
        {"monthly_cost": 4000},
        [(date(2027, 6, 1), None)],
    )
    assert stated_position(amounts).cash == 40_000


def test_sales_that_are_added_later_start_with_the_plan():
    amounts = after("Hire a baker for $3,000 a month from June?", "I expect $5k a month in sales.")

    assert dates(amounts) == [(date(2027, 6, 1), None)]


@pytest.mark.parametrize("text", ["What if I'm wrong?", "Thanks.", "Last year we made $300k."])
def test_a_message_that_changes_nothing_gets_no_check(text):
    assert after(SHOP, text) is None


ODD = ["from", "until", "31", "February", "2099", "0", "9999", "months", "İ", "¤", "\n", "$0"]
WORDS = st.sampled_from(sorted({word for row in MESSAGES for word in row["message"].split()}))


@given(st.lists(WORDS | st.sampled_from(ODD), max_size=30).map(" ".join))
def test_any_words_are_read_without_error_and_each_amount_points_at_its_own(text):
    for amount in read(text):
        assert text[amount.start : amount.end] == amount.text
        assert PlanAmount.restore(amount.stored()) == amount
    after(SHOP, text)


def test_a_what_if_changes_the_amount_that_it_names_and_a_date_stays_with_its_own():
    plan = "Should I hire a barista for $3,200 a month from June and buy a machine for $11,000?"

    lines = schedule_of(after(plan, "What if I lease the machine for $400 a month instead?"), TODAY)

    found = [(line.starts_on, line.monthly_cost, line.one_off_cost) for line in lines]
    assert found == [(None, 400, 0), (date(2027, 6, 1), 3200, 0)]


def test_instalments_are_spread_and_a_payment_in_advance_says_that_it_is():
    amounts = read("The oven costs $24,000 in 12 monthly instalments.")
    (yearly,) = read("The licence costs $3,600 a year, up front.")

    assert (figures(amounts), dates(amounts)) == (
        {"monthly_cost": 2000},
        [(None, date(2027, 12, 25))],
    )
    assert "not paid in advance" in yearly.assumed


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("We're not going to spend $20,000 on it. Should we buy a $3,000 sign?", (0, 3000)),
        ("Should we move to a unit that costs $4,200 a month? We pay $3,000 now.", (1200, 0)),
        ("Should we increase ad spend to $3,000 a month? It's $1,000 a month today.", (2000, 0)),
        ("I want to give my manager a $6,000 raise.", (500, 0)),
        ("Should we hire a developer for $120k plus 20% for benefits?", (12_000, 0)),
        ("The new POS is $89 a month per terminal and we need 4 terminals.", (356, 0)),
        ("Should we hire a cleaner for $150 twice a week?", (1300, 0)),
        ("Pest control would cost $300 every two months.", (150, 0)),
        ("The audit would cost $6,000 every six months.", (1000, 0)),
        ("We have to refund a customer $3,200. Can we afford it?", (0, 3200)),
        ("I need to repay a $10,000 loan. Can we?", (0, 10_000)),
        ("Should I lend my brother $8,000 from the business?", (0, 8000)),
    ],
)
def test_what_is_paid_and_how_often_follows_the_words(text, wanted):
    found = figures(read(text))

    assert (found.pop("monthly_cost", 0), found.pop("one_off_cost", 0), found) == (*wanted, {})


@pytest.mark.parametrize(
    "text",
    [
        "Should I buy the oven for $12,000 or lease it for $400 a month?",
        "We could cut our ad spend to $500 a month.",
    ],
)
def test_a_choice_of_costs_and_a_new_level_alone_are_asked_about(text):
    assert not is_settled(read(text))


@pytest.mark.parametrize(
    ("talk", "wanted"),
    [
        (["Should we spend $500 a week on radio for 8 weeks?"], [(None, date(2027, 2, 19))]),
        (
            ["Spend $1,500 a month for three months?", "What if we started in March?"],
            [(date(2027, 3, 1), date(2027, 5, 31))],
        ),
        (
            ["Spend $6,000 on a stall? It would bring in $1,000 a month, from September."],
            [(None, None), (date(2027, 9, 1), None)],
        ),
    ],
)
def test_a_plan_runs_when_and_as_long_as_it_was_said_to(talk, wanted):
    assert dates(after(*talk)) == wanted


def test_an_amount_alone_changes_the_plan():
    assert figures(after(SHOP, "hmm, 2.5k?")) == {"monthly_cost": 2500}


def test_a_part_in_another_currency_is_asked_about():
    machine, _ = read("Should we buy a €9,000 machine and pay $200 a month for servicing?")

    assert (machine.role, machine.needs_the_user) == (None, True)
    assert machine.assumed == "€9,000 is not in USD, and is not converted."


@pytest.mark.parametrize("how", ["", " in 2 monthly instalments"])
def test_an_amount_of_more_digits_than_a_decimal_usually_has_is_read(how):
    [amount] = read(f"Should we buy an oven for $2{'0' * 20}bn{how}?")

    assert amount.total == (1 if how else 2) * 10**29
