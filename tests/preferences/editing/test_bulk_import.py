"""An import writes in bulk, and leaves what setting each value in turn would."""

import pytest
from django.db import connection

from preferences import store
from preferences.editing import transfer
from preferences.errors import Refused
from preferences.ledger.journal import Journal
from preferences.ledger.verify import verify_database
from preferences.models import Actor, Chairman, Source
from preferences.ventures import services as ventures


def apply(chairman, writes):
    version = store.current_version(chairman)
    return transfer.apply_import(writes=writes, version=version, by=Actor(chairman.user))


def record_of(chairman):
    """Its rows, history and entries, less their ids and times."""
    rows = chairman.preferences.values_list(
        "preference_key", "venture__name", "preference_value", "value_type", "source"
    )
    changes = chairman.changes.values_list(
        *("version", "preference_key", "venture__name", "action"),
        *("value_before", "source_before", "value_after", "source_after"),
    )
    contents = (
        entry.document["content"]
        for entry in chairman.entries.filter(kind="preference").order_by("number")
    )
    entries = [
        {name: value for name, value in content.items() if not name.endswith("_id")}
        for content in contents
    ]
    return sorted(rows, key=str), list(changes), entries, store.current_version(chairman)


def test_the_record_is_that_of_one_write_after_another(chairman, stranger):
    def prepared(owner):
        shop = ventures.create_venture(by=Actor(owner.user), name="Shop")
        for key, venture, source in [
            ("notes.changed", None, Source.DIRECTIVE),
            ("notes.same", None, Source.DIRECTIVE),
            ("notes.cleared", shop, Source.INFERRED),
            ("notes.replaced", None, Source.INFERRED),
        ]:
            store.set_preference(
                chairman=owner, key=key, venture=venture, value=1, source=source
            ).unwrap()
        return [
            ("notes.changed", None, "two"),
            ("notes.same", None, 1),
            ("notes.cleared", None, [3]),
            ("notes.cleared", shop, 4),
            ("notes.replaced", None, 1),
            ("notes.new", shop, True),
            ("notes.new", shop, False),
        ]

    for key, venture, value in prepared(stranger):
        store.set_preference(chairman=stranger, key=key, venture=venture, value=value).unwrap()
    writes = [(key, shop and str(shop.pk), value) for key, shop, value in prepared(chairman)]
    created = chairman.preferences.get(preference_key="notes.changed").created_at

    apply(chairman, writes)

    assert record_of(chairman) == record_of(stranger)
    assert chairman.preferences.get(preference_key="notes.changed").created_at == created
    assert verify_database(Chairman.objects.all()).faults == []


@pytest.mark.slow
def test_four_thousand_preferences_take_few_statements(chairman):
    values = {f"notes.n{number}": f"{number}%s" for number in range(4000)}
    statements = []

    def count(execute, sql, parameters, many, context):
        statements.append(len(parameters) if many else 1)
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(count):
        apply(chairman, [(key, None, value) for key, value in values.items()])

    assert sum(statements) < 200
    assert dict(chairman.preferences.values_list("preference_key", "preference_value")) == values
    assert dict(chairman.changes.values_list("preference_key", "value_after")) == values
    assert verify_database(Chairman.objects.all()).faults == []


def test_one_refused_value_stores_nothing(chairman):
    with pytest.raises(Refused, match="null is not one"):
        apply(chairman, [("notes.good", None, 1), ("notes.bad", None, None)])

    assert not chairman.preferences.exists()


def test_an_import_is_worked_out_with_no_lock_and_again_if_an_entry_came_between(
    transactional_db, chairman, decide, monkeypatch
):
    in_transaction = []

    def seal_and_be_overtaken(journal, seal=Journal.seal):
        seal(journal)
        in_transaction.append(connection.in_atomic_block)
        if len(in_transaction) == 1:
            decide({}, decision="pause")

    monkeypatch.setattr(Journal, "seal", seal_and_be_overtaken)

    apply(chairman, [("notes.one", None, 1)])

    assert in_transaction == [False, True]
    assert [entry.kind for entry in chairman.entries.order_by("number")][-2:] == [
        "decision",
        "preference",
    ]
    assert verify_database([chairman]).faults == []
