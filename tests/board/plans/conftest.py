import pytest

from preferences.models import Actor
from preferences.store import set_preference
from preferences.ventures.baselines import set_baseline


@pytest.fixture
def bakery(chairman, venture):
    """$40,000 in cash and $1,000 a month of profit, under a budget and a runway limit."""
    by = Actor(chairman.user)
    set_baseline(venture=venture, cash=40_000, monthly_cost=4000, monthly_revenue=5000, by=by)
    set_preference(chairman=chairman, key="budget.max_monthly_usd", value=5000).unwrap()
    set_preference(chairman=chairman, key="finance.min_runway_months", value=6).unwrap()
    return venture


@pytest.fixture
def talk(meet, chairman, venture):
    return meet(chairman.user, venture_id=str(venture.pk))
