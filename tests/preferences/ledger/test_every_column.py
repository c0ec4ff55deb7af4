"""Verify catches an edit to any column of any table in `preferences`, or says that it cannot."""

import uuid
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction
from playwright.sync_api import expect

from preferences import store
from preferences.accounts import access, chairmen
from preferences.audit import findings
from preferences.closes import services as closes
from preferences.closes.history import last_month
from preferences.errors import Conflict
from preferences.ledger.not_proved import GAPS
from preferences.ledger.verify import verify_database
from preferences.models import Actor, Chairman, Preference, Review, Source, Tripwire, Waiver
from preferences.outcomes import services as outcomes
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.waivers import services as waivers
from tests.support.triggers import lifted

pytestmark = pytest.mark.slow

BUDGET = "budget.max_monthly_usd"
UNPROVED_TABLES = {table for gap in GAPS for table in gap.tables}
TABLES = [
    model
    for model in apps.get_app_config("preferences").get_models(include_auto_created=True)
    if model not in UNPROVED_TABLES
]
each_table = pytest.mark.parametrize("model", TABLES, ids=lambda model: model.__name__)


@pytest.fixture
def history(chairman, venture, auditor, limit, decide):
    """At least one row in every verified table, made by the product's own writes."""
    by = Actor(chairman.user)
    soon = chairman.today() + timedelta(9)
    chairmen.update_chairman(currency="EUR", time_zone="Etc/UTC", by=by)
    limit(BUDGET, 5000)
    positions.set_baseline(venture=venture, cash=40_000, by=by)
    waiver = waivers.grant_waiver(venture=venture, key=BUDGET, reason="Launch", ends_on=soon, by=by)
    waived = decide({"monthly_cost": 6000})
    wire = outcomes.TripwireSpec("monthly_cost", ">", 7000, chairman.today())
    outcomes.plan_review(
        decision=waived, review_date=soon, tripwires=[wire], success_test="Full by May", by=by
    )
    outcomes.record_outcome(decision=waived, result="not_met", actuals={wire.figure: 8000}, by=by)
    waivers.end_waiver(waiver=waiver, by=by)
    waivers.keep_decision(decision=waived, reason="It pays", by=by)
    month = last_month(chairman)
    closes.close_month(venture=venture, month=month, cash=9, cost=8, revenue=7, by=by)
    ventures.update_venture(venture=venture, name="The Bakery", by=by)
    findings.query_exception(decision=waived, note="Why?", by=Actor(auditor))
    findings.answer_query(decision=waived, note="The launch", by=by)
    findings.accept_exception(decision=waived, note="Seen", by=Actor(auditor))
    findings.sign_off(venture=venture, since=month, until=chairman.today(), by=Actor(auditor))
    with lifted():
        yield waived


def verify():
    return verify_database(access.all_chairmen())


def other_values(field, value):
    """Values for the column to try in turn, since a constraint may refuse one."""
    if field.choices:
        return [choice for choice, _ in field.choices if choice != value]
    if field.is_relation or field.get_internal_type() == "UUIDField":
        return [uuid.uuid4()]
    match value:
        case bool():
            return [not value]
        case int() | Decimal():
            return [value + 1000]
        case date():
            return [value - timedelta(days=1)]
        case bytes() | memoryview():
            return [b"{}"]
        case None if field.get_internal_type().startswith("Date"):
            return [field.to_python(datetime.fromisoformat("2020-01-01T00:00Z"))]
    return ["1", "2"] if value != "1" else ["2"]


def is_caught(edit):
    with transaction.atomic():
        edit()
        caught = not verify().intact
        transaction.set_rollback(True)
    return caught


def edit_is_caught(row, field):
    rows = type(row).objects.filter(pk=row.pk)
    for value in other_values(field, getattr(row, field.attname)):
        try:
            return is_caught(lambda value=value: rows.update(**{field.attname: value}))
        except IntegrityError:
            continue
    raise AssertionError(f"No other value fits {field}.")


def delete(row):
    table = row._meta.db_table
    key = row._meta.pk.get_db_prep_value(row.pk, connection)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE {row._meta.pk.column} = %s", [key])


def first_row(model):
    row = model.objects.order_by("pk").first()
    assert row, f"Have `history` make a {model.__name__}, or list the table in `not_proved`."
    return row


def test_an_honest_history_verifies_and_prints_every_gap(history):
    report = verify()

    assert report.faults == []
    assert {gap.sentence for gap in GAPS} <= set(report.not_proved)


@each_table
def test_exactly_the_listed_columns_can_be_edited_unseen(history, model):
    row = first_row(model)
    listed = {column for gap in GAPS for column in gap.columns.get(model, ())}

    unseen = {
        field.attname for field in model._meta.concrete_fields if not edit_is_caught(row, field)
    }

    assert unseen == listed


@each_table
def test_a_deleted_row_is_caught(history, model):
    row = first_row(model)

    assert is_caught(lambda: delete(row))


def test_an_added_row_is_caught(history, chairman, decide):
    unplanned = decide({}, decision="pause")
    wire = {"figure": "cash", "op": "<", "value": 1, "date": chairman.today()}

    assert is_caught(lambda: Review.objects.create(decision=unplanned))
    assert is_caught(lambda: Tripwire.objects.create(review=history.review, **wire))
    assert is_caught(
        lambda: chairman.preferences.create(
            preference_key="budget.max_one_off", preference_value=1, value_type="number"
        )
    )


def test_a_setting_that_no_entry_has_changed_must_be_the_default(chairman):
    assert verify().intact
    assert is_caught(lambda: Chairman.objects.update(time_zone="Asia/Tokyo"))


def test_a_directive_cannot_be_passed_off_as_a_suggestion(history):
    assert is_caught(lambda: Preference.objects.update(source=Source.INFERRED))


def test_every_later_turn_of_the_record_still_verifies(history, chairman, venture, limit, decide):
    by = Actor(chairman.user)
    why = {"override_reason": "Needed"}
    steps = [
        lambda: outcomes.uphold(decision=history, reason="Early days", by=by),
        lambda: outcomes.record_outcome(decision=history, result="too_early", by=by),
        lambda: outcomes.plan_review(decision=history, review_date=None, by=by),
        lambda: decide({"monthly_cost": 100.25}, supersedes=history, **why),
        lambda: positions.end_commitment(decision=decide({"one_off_cost": 5}, **why), by=by),
        lambda: positions.set_baseline(venture=venture, cash=1, by=by),
        lambda: limit("budget.max_one_off", 900, source=Source.INFERRED),
        lambda: store.confirm_preference(chairman=chairman, key="budget.max_one_off", by=by),
        lambda: store.revert_change(change=chairman.changes.first(), by=by),
        lambda: store.delete_preference(chairman=chairman, key=BUDGET),
        lambda: ventures.set_archived(venture=venture, archived=True, by=by),
        lambda: ventures.set_archived(venture=venture, archived=False, by=by),
    ]
    for number, step in enumerate(steps):
        step()
        assert verify().faults == [], number


def test_a_new_time_zone_cannot_bring_an_ended_waiver_back(chairman, venture):
    by = Actor(chairman.user)
    chairman = chairmen.update_chairman(time_zone="Pacific/Kiritimati", by=by)
    # These zones are 25 hours apart, so the western one is always at least a day behind.
    yesterday = chairman.today() - timedelta(1)
    Waiver.objects.create(venture=venture, key=BUDGET, ends_on=yesterday, entry_number=9)

    with pytest.raises(Conflict, match="in force again"):
        chairmen.update_chairman(time_zone="Pacific/Pago_Pago", by=by)

    assert chairman.entries.get().document["content"] == {"time_zone": "Pacific/Kiritimati"}


def test_the_page_says_why_it_keeps_the_time_zone(server, browse, chairman, venture):
    chairman = chairmen.update_chairman(time_zone="Pacific/Kiritimati", by=Actor(chairman.user))
    Waiver.objects.create(
        venture=venture, key=BUDGET, ends_on=chairman.today() - timedelta(1), entry_number=9
    )
    page = browse(f"{server.url}/admin/preferences/chairman/", chairman.user)

    page.get_by_label("Time zone").select_option("Pacific/Pago_Pago")
    page.get_by_role("button", name="Save").click()

    expect(page.locator("main")).to_contain_text("in force again")
    assert Chairman.objects.get().time_zone == "Pacific/Kiritimati"
