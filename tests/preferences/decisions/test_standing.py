"""A check remembers its SQL and its sums, and must still answer from the rows as they are."""

from datetime import UTC, date, datetime, timedelta

from django.db import transaction
from django.db.models.sql.compiler import SQLCompiler
from django.utils import timezone

from preferences import checks
from preferences.models import Actor, Chairman, Commitment
from preferences.ventures import positions
from preferences.ventures.services import create_venture
from preferences.waivers.services import grant_waiver


def standing_of(venture):
    return checks.standing(chairman=venture.chairman, venture=venture)


def test_a_second_check_reads_every_row_again_but_writes_no_sql(
    venture, decide, limit, monkeypatch, django_assert_num_queries
):
    limit("budget.max_one_off", 5000)
    decide({"monthly_cost": 100, "one_off_cost": 0})
    first = standing_of(venture)
    monkeypatch.delattr(SQLCompiler, "as_sql")

    with django_assert_num_queries(5):
        assert standing_of(venture) == first


def test_a_check_sees_each_kind_of_change_since_the_last(chairman, venture, decide, limit):
    by = Actor(chairman.user)
    assert standing_of(venture).position.monthly_cost == 0
    decision = decide({"monthly_cost": 100})
    assert standing_of(venture).position.monthly_cost == 100
    positions.end_commitment(decision=decision, by=by)
    assert standing_of(venture).position.monthly_cost == 0
    positions.set_baseline(venture=venture, cash=900, monthly_cost=40, by=by)
    assert standing_of(venture).position.cash == 900
    other = create_venture(name="Another", by=by)
    decide({"monthly_cost": 7}, venture=other)
    assert standing_of(venture).position.other_ventures_monthly_cost == 7
    decide({}, venture=other, decision="kill")
    assert standing_of(venture).position.other_ventures_monthly_cost == 0
    limit("budget.max_one_off", 5)
    assert standing_of(venture).limits["budget.max_one_off"].value == 5
    grant_waiver(
        venture=venture, key="budget.max_one_off", reason="Once", ends_on=chairman.today(), by=by
    )
    assert len(standing_of(venture).waivers) == 1
    assert not standing_of(other).waivers


def test_a_check_forgets_what_was_rolled_back(venture, decide):
    with transaction.atomic():
        decide({"monthly_cost": 100})
        assert standing_of(venture).position.monthly_cost == 100
        transaction.set_rollback(True)
    decide({"monthly_cost": 30})

    assert standing_of(venture).position.monthly_cost == 30


def test_a_check_follows_the_day(chairman, venture, decide, monkeypatch):
    decide({}, schedule=[{"starts_on": chairman.today() + timedelta(2), "monthly_cost": 100}])
    assert standing_of(venture).position.monthly_cost == 0
    later = timezone.now() + timedelta(2)
    monkeypatch.setattr(timezone, "now", lambda: later)

    assert standing_of(venture).position.monthly_cost == 100


def test_a_first_release_commitment_starts_on_its_chairmans_day(
    chairman, venture, decide, monkeypatch
):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 4, 10, 23, 30, tzinfo=UTC))
    by = Actor(chairman.user)
    positions.set_baseline(venture=venture, cash=9000, as_of=date(2027, 4, 1), by=by)
    decide({"monthly_cost": 300})
    Commitment.objects.update(agreed_on=None)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 4, 20, 6, tzinfo=UTC))

    def cash_in(time_zone):
        reader = Chairman(pk=chairman.pk, time_zone=time_zone)
        return positions.portfolio_of(reader).positions[venture.pk].cash

    assert (cash_in("UTC"), cash_in("Asia/Tokyo")) == (8900, 8910)
