"""The sample ventures' closed months, which end with the last month that is over."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from preferences.base.months import last_day, shifted
from preferences.closes.services import close_month
from preferences.models import Actor, Venture
from preferences.ventures.baselines import set_baseline


@dataclass(frozen=True)
class SampleMonth:
    #: How far its revenue was from the season's.
    above_season: int
    cost: int
    one_off_cost: int = 0
    cash_in: int = 0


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
        SampleMonth(2_320, 20_800, one_off_cost=2_000),  # The van starts.
        SampleMonth(2_410, 19_000),
        SampleMonth(2_980, 18_950),
        SampleMonth(2_040, 20_350, one_off_cost=1_200),
        SampleMonth(6_010, 47_630, one_off_cost=27_400, cash_in=20_000),  # The oven, and its loan.
        SampleMonth(6_440, 20_330),
    ],
)
SCHOOL = SampleBooks(
    12_500,
    [1_200] * 12,
    [
        SampleMonth(-350, 1_400),
        SampleMonth(150, 3_550, one_off_cost=1_500),
        SampleMonth(450, 2_100),
    ],
)


class Bookkeeper:
    """Closes one venture's months in turn, so that each is held against a real forecast."""

    def __init__(self, venture: Venture, books: SampleBooks, this_month: date) -> None:
        self.venture = venture
        self._books = books
        self._months = {
            shifted(this_month, back): month
            for back, month in enumerate(books.months, -len(books.months))
        }

    def open(self) -> None:
        first = min(self._months)
        season = self._books.season
        eve = shifted(first, -1)
        set_baseline(
            venture=self.venture,
            as_of=last_day(eve),
            cash=self._cash_after(eve),
            monthly_cost=self._months[first].cost,
            monthly_revenue=season[0],
            revenue_by_month=season if len(set(season)) > 1 else None,
            by=Actor(self.venture.chairman.user),
        )

    def close(self, month: date) -> None:
        close_month(
            venture=self.venture,
            month=month,
            cash=self._cash_after(month),
            cost=self._months[month].cost,
            revenue=self._revenue_in(month),
            one_off_cost=self._months[month].one_off_cost,
            by=Actor(self.venture.chairman.user),
        )

    def _revenue_in(self, month: date) -> int:
        return self._books.season[month.month - 1] + self._months[month].above_season

    def _cash_after(self, month: date) -> int:
        return self._books.cash_at_the_end - sum(
            self._revenue_in(later) + figures.cash_in - figures.cost
            for later, figures in self._months.items()
            if later > month
        )
