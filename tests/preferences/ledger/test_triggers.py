import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, models, transaction

from preferences.ledger import triggers
from preferences.models import Baseline, Decision, LedgerEntry, Outcome, Waiver


def refused(statement):
    with (
        pytest.raises(IntegrityError, match="never changes"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement)


@pytest.mark.parametrize("model", [Decision, LedgerEntry, Baseline, Waiver, Outcome])
def test_the_database_refuses_to_change_or_empty_the_record(record, model):
    table = model._meta.db_table
    refused(f"UPDATE {table} SET created_at = created_at")
    refused(f"DELETE FROM {table}")
    if connection.vendor == "postgresql":
        connection.check_constraints()
        refused(f"TRUNCATE {table} CASCADE")


def test_the_triggers_survive_a_migration_that_rebuilds_their_table(transactional_db, record):
    old, new = Decision._meta.get_field("title"), models.CharField(max_length=300)
    new.set_attributes_from_name("title")
    with connection.schema_editor() as editor:
        editor.alter_field(Decision, old, new)
        editor.alter_field(Decision, new, old)
    assert bool(triggers.missing()) == (connection.vendor == "sqlite")

    call_command("migrate", verbosity=0)

    assert triggers.missing() == []
    refused("UPDATE chairman_decisions SET title = 'Other'")
