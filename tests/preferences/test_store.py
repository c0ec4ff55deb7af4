import hashlib
import json

import pytest
import rfc8785
from django.db import IntegrityError, OperationalError, connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from preferences import store
from preferences.limits import limits_in_force
from preferences.models import Actor, LedgerEntry, Preference, PreferenceChange
from preferences.store import delete_preference, get_preference, get_preferences, set_preference
from preferences.ventures import services as ventures
from tests.support.racing import race

DRAWDOWN = "risk.max_drawdown_pct"
BUDGET = "budget.max_monthly_usd"


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize("value", [0, False, [], {}, ""])
def test_an_empty_venture_value_overrides_the_global_one(chairman, venture, value):
    set_preference(chairman=chairman, key="my.key", value=5)
    set_preference(chairman=chairman, venture=venture, key="my.key", value=value)

    found = get_preference(chairman=chairman, venture=venture, key="my.key")

    assert (repr(found.value), found.scope) == (repr(value), "venture")
    assert get_preference(chairman=chairman, key="my.key").scope == "global"


@pytest.mark.parametrize("count", [1, 20, 500])
def test_any_number_of_keys_resolves_in_one_query(
    chairman, venture, count, django_assert_num_queries
):
    keys = [f"my.key{n}" for n in range(count)]
    Preference.objects.bulk_create(
        Preference(
            chairman=chairman, venture=v, preference_key=k, preference_value=1, value_type="number"
        )
        for k in keys
        for v in (None, venture)
    )

    with django_assert_num_queries(1):
        found = get_preferences(chairman=chairman, venture=venture, keys=[*keys, "not.set", "\0"])

    assert {key: each.scope for key, each in found.items()} == dict.fromkeys(keys, "venture")


@pytest.mark.parametrize(
    ("key", "value", "extra", "rule"),
    [
        (DRAWDOWN, "x", {"value_type": "decimal"}, "must be one of number, string"),
        (DRAWDOWN, True, {"value_type": "number"}, "must be a number, not a boolean"),
        (DRAWDOWN, "15", {}, "must be a number, not a string"),
        (DRAWDOWN, 101, {}, "between 0 and 100"),
        (DRAWDOWN, 5, {"source": "rumour"}, "source"),
        (BUDGET, -1, {}, "0 or more"),
        ("tech.stack_directive", " ", {}, "blank"),
        ("vendor.approved", [1], {}, "list of names"),
        ("rules.staff", {"figure": "staff"}, {}, "a figure, an op and a limit"),
        ("my.key", None, {}, "null"),
        ("my.key", [float("inf")], {}, "finite"),
        ("my.key", 10**400, {}, "larger"),
        ("my.key", "a\0b", {}, "control characters"),
        ("my.key", {"\ud800": 1}, {}, "Unicode"),
        ("my.key", {1, 2}, {}, "JSON"),
        ("my.key", nested(21), {}, "20 levels"),
        ("my.key", ["é" * 33000], {}, "64 KB"),
        ("My Key", 1, {}, "dotted, lower-case"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refusal_names_the_key_and_the_rule_and_writes_nothing(chairman, key, value, extra, rule):
    result = set_preference(chairman=chairman, key=key, value=value, **extra)

    assert not result.success
    assert key in result.error
    assert rule in result.error
    assert not any(model.objects.exists() for model in (Preference, PreferenceChange, LedgerEntry))


def test_scopes_that_a_key_cannot_have(chairman, venture, stranger):
    cap = set_preference(chairman=chairman, venture=venture, key="portfolio.max_monthly", value=1)
    foreign = set_preference(chairman=stranger, venture=venture, key=BUDGET, value=1)

    assert "global only" in cap.error
    assert foreign.error == "There is no such venture."


def test_a_near_miss_is_stored_with_a_warning(chairman):
    result = set_preference(chairman=chairman, key="risk.max_drawdown", value=1)

    assert result.success
    assert DRAWDOWN in result.warning
    assert set_preference(chairman=chairman, key="my.key", value=nested(20)).warning is None


def test_a_database_failure_is_not_an_absent_preference(chairman):
    def fail(*args):
        raise OperationalError("gone")

    with connection.execute_wrapper(fail), pytest.raises(OperationalError):
        get_preference(chairman=chairman, key=BUDGET)


@pytest.mark.parametrize("scoped", [False, True])
def test_the_database_allows_one_row(chairman, venture, scoped):
    row = set_preference(
        chairman=chairman, venture=venture if scoped else None, key=BUDGET, value=1
    ).record
    row.pk = None

    with pytest.raises(IntegrityError):
        row.save()


def test_twenty_writers_at_once_leave_one_row_and_one_chain(transactional_db, chairman):
    results = race(20, lambda n: set_preference(chairman=chairman, key=BUDGET, value=n))

    assert all(result.success for result in results)
    assert Preference.objects.count() == 1
    assert store.current_version(chairman) == 20
    entries = list(chairman.entries.order_by("number"))
    assert [e.document["previous"] for e in entries] == [None, *(e.hash for e in entries[:19])]
    for entry in entries:
        assert bytes(entry.body) == rfc8785.dumps(entry.document)
        assert entry.hash == hashlib.sha256(entry.body).hexdigest()


def test_an_inferred_value_gives_way_to_a_directive(chairman, venture):
    def infer(**scope):
        return set_preference(chairman=chairman, key=BUDGET, value=1, source="inferred", **scope)

    assert infer(venture=venture).success
    assert not LedgerEntry.objects.exists()
    assert limits_in_force(chairman=chairman, venture=venture) == []

    set_preference(chairman=chairman, key=BUDGET, value=5000)

    assert "directive" in infer().error
    assert "directive" in infer(venture=venture).error
    assert not delete_preference(chairman=chairman, key=BUDGET, source="inferred").success
    (limit,) = limits_in_force(chairman=chairman, venture=venture)
    assert (limit.label, limit.text, limit.scope) == ("Monthly budget", "$5,000", "global")


def test_confirming_and_dismissing(chairman):
    for key in (BUDGET, DRAWDOWN):
        set_preference(chairman=chairman, key=key, value=9, source="inferred")

    assert store.confirm_preference(chairman=chairman, key=BUDGET, by=Actor(chairman.user)).success
    assert store.dismiss_preference(
        chairman=chairman, key=DRAWDOWN, by=Actor(chairman.user)
    ).success

    again = set_preference(chairman=chairman, key=DRAWDOWN, value=9, source="inferred")
    assert "dismissed" in again.error
    assert {k: v.source for k, v in get_preferences(chairman=chairman).items()} == {
        BUDGET: "chairman_directive"
    }
    assert chairman.entries.count() == 1


def test_each_change_is_kept_and_can_be_reverted(chairman):
    for value in (30, 30, 15):
        set_preference(chairman=chairman, key=DRAWDOWN, value=value)
    delete_preference(chairman=chairman, key=DRAWDOWN)
    changes = list(chairman.changes.all())

    assert [(c.value_before, c.value_after, c.by) for c in changes] == [
        (15, None, chairman.user),
        (30, 15, chairman.user),
        (None, 30, chairman.user),
    ]
    for change in changes:
        assert store.revert_change(change=change, by=Actor(chairman.user)).success
        found = get_preference(chairman=chairman, key=DRAWDOWN)
        assert (found and found.value) == change.value_before
    assert chairman.entries.count() == 6


KEYS = ["a.one", "a.two"]
scalars = st.one_of(
    st.booleans(),
    st.integers(-(2**53) + 1, 2**53 - 1),
    st.floats(-1e9, 1e9).filter(lambda number: not number.is_integer()),
    st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=5),
)
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.sampled_from("xy"), scalars)
steps = st.tuples(st.integers(0, 3), st.sampled_from(KEYS), st.none() | values, st.booleans())


@pytest.mark.slow
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, min_size=4, max_size=12))
def test_the_store_behaves_as_a_dictionary(chairman, venture, stranger, script):
    with transaction.atomic():
        other = ventures.create_venture(by=Actor(chairman.user), name="Other")
        places = [(chairman, None), (chairman, venture), (chairman, other), (stranger, None)]
        model = {}
        for place, key, value, inferred in script:
            owner, scope = places[place]
            here, above = (owner, scope, key), (owner, None, key)
            if value is None:
                result = delete_preference(chairman=owner, venture=scope, key=key)
                assert result.success == (model.pop(here, None) is not None)
                continue
            source = "inferred" if inferred else "chairman_directive"
            result = set_preference(
                chairman=owner, venture=scope, key=key, value=value, source=source
            )
            directed = any(not model[at][1] for at in (here, above) if at in model)
            assert result.success == (not (inferred and directed))
            if scope is None and not inferred:
                model = {at: v for at, v in model.items() if not (at[::2] == here[::2] and v[1])}
            if result.success:
                model[here] = (value, inferred)

        for owner, scope in places:
            expected = {
                key: (*model[owner, at, key], "venture" if at else "global")
                for key in KEYS
                for at in (None, scope)
                if (owner, at, key) in model
            }
            found = get_preferences(chairman=owner, venture=scope, keys=KEYS)
            actual = {key: (f.value, f.inferred, f.scope) for key, f in found.items()}
            assert json.dumps(actual, sort_keys=True) == json.dumps(expected, sort_keys=True)
        transaction.set_rollback(True)
