from datetime import date

import pytest

from preferences.outcomes import services as outcomes
from tests.preferences.closes.conftest import by, clock, close, studio
from tests.preferences.conftest import decide, limit

__all__ = ["by", "clock", "close", "decide", "limit", "studio"]


@pytest.fixture
def quarter(studio, by, clock, close, decide, limit):
    """It is 6 April 2027. February's close was corrected, and so was a decision."""
    limit("budget.max_one_off", 10_000)
    clock(date(2027, 1, 12))
    stand = decide(
        {"one_off_cost": 12_000, "monthly_cost": 0},
        title="A stand at the fair",
        override_reason="Our buyers are all there.",
    )
    outcomes.plan_review(decision=stand, review_date=None, success_test="Ten leads", by=by)
    clock(date(2027, 2, 2))
    close("2027-01", cash=551_200, cost=100_400, revenue=31_600, one_off_cost=12_000)
    first = decide({}, title="An engineer", schedule=[hire(14_000)])
    clock(date(2027, 3, 2))
    close("2027-02", cash=495_000, cost=89_100, revenue=32_900)
    clock(date(2027, 3, 9))
    close("2027-02", cash=492_300, cost=89_100, revenue=30_200)
    cheaper = decide({}, title="A junior engineer", schedule=[hire(9_000)], supersedes=first)
    outcomes.plan_review(decision=cheaper, review_date=date(2027, 9, 1), by=by)
    outcomes.record_outcome(decision=stand, result="too_early", by=by)
    outcomes.record_outcome(
        decision=stand, result="met", actuals={"one_off_cost": 11_750}, note="Twelve leads.", by=by
    )
    clock(date(2027, 4, 6))
    close("2027-03", cash=437_400, cost=90_000, revenue=35_100)
    return studio


def hire(cost):
    return {"label": "Salary", "starts_on": "2027-06-01", "monthly_cost": cost}
