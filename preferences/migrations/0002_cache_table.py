"""Django's database cache takes over the counts of sign-in tries from a table of `config`."""

from typing import Any

from django.core.cache.backends.db import DatabaseCache
from django.core.management import call_command
from django.db import migrations, models
from django.db.migrations.state import ModelState, ProjectState
from django.utils import timezone

CACHE_TABLE = "boardroom_cache"
OLD_TABLE = "config_signintally"


def old_model() -> Any:
    fields: list[Any] = [
        ("digest", models.CharField(max_length=64, primary_key=True)),
        ("value", models.JSONField()),
        ("expires_at", models.DateTimeField()),
    ]
    state = ProjectState()
    state.add_model(ModelState("config", "SignInTally", fields))
    return state.apps.get_model("config", "SignInTally")


def move_to_cache_table(apps: Any, schema_editor: Any) -> None:
    connection = schema_editor.connection
    call_command("createcachetable", CACHE_TABLE, database=connection.alias, verbosity=0)
    if OLD_TABLE not in connection.introspection.table_names():
        return
    # The old keys are already hashed as the settings' KEY_FUNCTION would hash them.
    options = {"KEY_FUNCTION": lambda key, prefix, version: key, "max_entries": 10**9}
    cache = DatabaseCache(CACHE_TABLE, options)
    model = old_model()
    now = timezone.now()
    for tally in model.objects.filter(expires_at__gt=now):
        cache.set(tally.digest, tally.value, (tally.expires_at - now).total_seconds())
    schema_editor.delete_model(model)
    schema_editor.execute("DELETE FROM django_migrations WHERE app = 'config'")


class Migration(migrations.Migration):
    dependencies = [("preferences", "0001_initial")]

    operations = [migrations.RunPython(move_to_cache_table, migrations.RunPython.noop)]
