import io
from datetime import timedelta

import pytest

from preferences.accounts import access
from preferences.ledger.export import write_export
from preferences.models import Actor
from preferences.outcomes import services as outcomes
from preferences.ventures import positions
from preferences.waivers import services as waivers


@pytest.fixture
def record(chairman, venture, limit, decide):
    """A chain of eight entries. The decisions that it returns are entries 3, 5 and 8."""
    by = chairman.user
    limit("budget.max_monthly_usd", 5000)
    positions.set_baseline(venture=venture, cash=40_000, by=Actor(by))
    first = decide({"monthly_cost": 1000.5, "tiny": 1e-7, "flag": True}, title="Café oven")
    ends_on = chairman.today() + timedelta(9)
    waivers.grant_waiver(
        venture=venture,
        key="budget.max_monthly_usd",
        reason="Launch",
        ends_on=ends_on,
        by=Actor(by),
    )
    second = decide({"monthly_cost": 6000}, title="A second shop")
    outcomes.record_outcome(
        decision=first, result="met", actuals={"monthly_cost": 900}, by=Actor(by)
    )
    limit("budget.max_one_off", 100)
    return first, second, decide({"one_off_cost": 500}, title="A van", override_reason="=Needed")


@pytest.fixture
def export(db):
    def write():
        file = io.BytesIO()
        write_export(file, access.all_chairmen())
        return file.getvalue()

    return write
