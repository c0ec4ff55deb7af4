from datetime import UTC, date, datetime, time

import pytest
from django.utils import timezone

from preferences.closes import services
from preferences.models import Actor
from preferences.ventures.baselines import set_baseline


@pytest.fixture
def clock(monkeypatch):
    return lambda day: monkeypatch.setattr(
        timezone, "now", lambda: datetime.combine(day, time(12), UTC)
    )


@pytest.fixture
def by(chairman):
    return Actor(chairman.user)


@pytest.fixture
def studio(venture, by, clock):
    """It is 31 December 2026, with 620,000 in cash, a cost of 88,000 and revenue of 30,000."""
    clock(date(2026, 12, 31))
    set_baseline(venture=venture, cash=620_000, monthly_cost=88_000, monthly_revenue=30_000, by=by)
    return venture


@pytest.fixture
def close(venture, by):
    def close_month(month, cash=562_000, cost=88_000, revenue=30_000, **options):
        figures = {"cash": cash, "cost": cost, "revenue": revenue}
        month = services.a_month(month)
        return services.close_month(venture=venture, month=month, **figures, **options, by=by)

    return close_month
