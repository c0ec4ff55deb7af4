"""The sample ventures' closed months, which end with the last month that is over."""

from collections.abc import Sequence
from dataclasses import dataclass

from preferences.base.months import last_day, shifted
from preferences.closes.history import last_month
from preferences.closes.services import close_month
from preferences.models import Actor, Venture
from preferences.ventures.baselines import set_baseline


@dataclass(frozen=True)
class SampleMonth:
    #: How far its revenue was from the season's.
    surprise: int
    cost: int
    one_off_cost: int = 0


@dataclass(frozen=True)
class SampleBooks:
    cash_at_the_end: int
    #: Revenue from January to December.
    season: Sequence[int]
    months: Sequence[SampleMonth]


BAKERY = SampleBooks(
    74_000,
    [
        13_500,
        14_000,
        16_500,
        19_000,
        20_500,
        18_500,
        15_500,
        14_000,
        18_500,
        21_000,
        24_000,
        29_000,
    ],
    [
        SampleMonth(-420, 16_600),
        SampleMonth(260, 16_750),
        SampleMonth(-780, 16_700),
        SampleMonth(150, 20_300, one_off_cost=3_400),
        SampleMonth(540, 16_950),
        SampleMonth(-310, 17_050),
        SampleMonth(620, 17_000),
        SampleMonth(-190, 17_200),
        SampleMonth(380, 17_150),
        SampleMonth(-560, 18_550, one_off_cost=1_200),
        SampleMonth(710, 17_400),
        SampleMonth(840, 17_500),
    ],
)
SCHOOL = SampleBooks(
    14_000,
    [1_200] * 12,
    [SampleMonth(-350, 1_400), SampleMonth(-150, 1_450), SampleMonth(0, 1_500)],
)


def close_months(venture: Venture, books: SampleBooks) -> None:
    """From an opening baseline, so that each close is held against a real forecast."""
    by = Actor(venture.chairman.user)
    first = shifted(last_month(venture.chairman), 1 - len(books.months))
    days = [shifted(first, later) for later in range(len(books.months))]
    revenues = [
        books.season[day.month - 1] + month.surprise
        for day, month in zip(days, books.months, strict=True)
    ]
    cash = books.cash_at_the_end - sum(revenues) + sum(month.cost for month in books.months)
    set_baseline(
        venture=venture,
        as_of=last_day(shifted(first, -1)),
        cash=cash,
        monthly_cost=books.months[0].cost,
        monthly_revenue=books.season[0],
        revenue_by_month=books.season if len(set(books.season)) > 1 else None,
        by=by,
    )
    for day, month, revenue in zip(days, books.months, revenues, strict=True):
        cash += revenue - month.cost
        close_month(
            venture=venture,
            month=day,
            cash=cash,
            cost=month.cost,
            revenue=revenue,
            one_off_cost=month.one_off_cost,
            by=by,
        )
