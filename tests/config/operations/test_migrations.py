"""Backup, restore and doctor as migrations come and go. An app called `notes` plays the future."""

import importlib
import sys

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from config.operations.doctor import examine
from preferences.ledger import triggers
from preferences.models import Decision
from tests.promises.test_stored import STORED
from tests.support.server import run

pytestmark = pytest.mark.slow

CREATE = """migrations.CreateModel("Note", [
    ("id", models.AutoField(primary_key=True)),
    ("decision", models.ForeignKey("preferences.Decision", models.PROTECT, null=True)),
])"""
ADD_TEXT = 'migrations.AddField("Note", "text", models.TextField(default="kept"))'
ADD_RANK = 'migrations.AddField("Note", "rank", models.IntegerField(default=7))'
FILL = """migrations.RunSQL([
    "INSERT INTO notes_note (decision_id) SELECT id FROM chairman_decisions",
    "UPDATE chairman_decisions SET created_at = created_at",
])"""


class NotesApp:
    def __init__(self, folder):
        self.folder = folder
        self.latest = ("preferences", "0001_initial")

    def add(self, name, operation):
        (self.folder / f"{name}.py").write_text(
            "from django.db import migrations, models\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies = [{self.latest}]\n"
            f"    operations = [{operation}]\n"
        )
        self.latest = ("notes", name)
        importlib.invalidate_caches()

    def squash(self, *, keep_originals):
        originals = list(self.folder.glob("0*.py"))
        run("squashmigrations", *self.latest, "--no-input")
        if not keep_originals:
            for path in originals:
                path.unlink()
        importlib.invalidate_caches()


@pytest.fixture
def notes(data, settings, tmp_path, monkeypatch):
    folder = tmp_path / "apps" / "notes" / "migrations"
    folder.mkdir(parents=True)
    (folder / "__init__.py").touch()
    (folder.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "apps")
    # Emptying the database after the last test imported that test's migrations again.
    for name in [name for name in sys.modules if name.partition(".")[0] == "notes"]:
        del sys.modules[name]
    settings.INSTALLED_APPS = [*settings.INSTALLED_APPS, "notes"]
    yield NotesApp(folder)
    execute("DROP TABLE IF EXISTS notes_note")
    MigrationRecorder(connection).migration_qs.filter(app="notes").delete()


def execute(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def database_diagnosis():
    return next(found for found in examine(ask_model=False) if found.check == "database")


def back_up_one_note(notes, path):
    notes.add("0001_initial", CREATE)
    notes.add("0002_text", ADD_TEXT)
    run("migrate")
    execute("INSERT INTO notes_note (text) VALUES ('mine')")
    run("backup", path)


@pytest.mark.parametrize("keep_originals", [True, False])
def test_a_squash_stops_neither_doctor_nor_backup_nor_restore(notes, tmp_path, keep_originals):
    back_up_one_note(notes, tmp_path / "before.zip")

    notes.squash(keep_originals=keep_originals)

    assert "up to date" in database_diagnosis().detail
    run("restore", tmp_path / "before.zip", "--overwrite")
    run("backup", tmp_path / "after.zip")
    run("restore", tmp_path / "after.zip", "--overwrite")
    assert execute("SELECT text FROM notes_note") == [("mine",)]


def test_a_backup_from_part_of_the_way_through_a_squash_is_migrated(notes, tmp_path):
    back_up_one_note(notes, tmp_path / "before.zip")
    notes.add("0003_rank", ADD_RANK)
    notes.squash(keep_originals=True)

    assert "1 migration(s) will run" in database_diagnosis().detail
    run("restore", tmp_path / "before.zip", "--overwrite")

    assert execute("SELECT text, rank FROM notes_note") == [("mine", 7)]
    assert "up to date" in database_diagnosis().detail


def test_without_the_originals_such_a_backup_is_called_too_old(notes, tmp_path):
    back_up_one_note(notes, tmp_path / "before.zip")
    notes.add("0003_rank", ADD_RANK)
    notes.squash(keep_originals=False)

    assert "too old" in database_diagnosis().detail
    with pytest.raises(CommandError, match="too old"):
        run("restore", tmp_path / "before.zip", "--overwrite")
    assert execute("SELECT text FROM notes_note") == [("mine",)]


def test_a_migration_that_is_unknown_comes_from_a_newer_release(notes, tmp_path):
    MigrationRecorder(connection).record_applied("notes", "0001_later")

    assert "A newer Boardroom" in database_diagnosis().detail
    with pytest.raises(CommandError, match="A newer Boardroom"):
        run("backup", tmp_path / "backup.zip")


def test_later_migrations_may_rewrite_the_record_in_an_upgrade_and_in_a_restore(notes):
    restore = ("restore", STORED / "1" / "backup.zip", "--overwrite")
    run(*restore)
    notes.add("0001_initial", CREATE)
    notes.add("0002_fill", FILL)
    notes.add("0003_text", ADD_TEXT)

    for command in (["migrate"], restore):
        run(*command)

        assert Decision.objects.exists()
        assert execute("SELECT text FROM notes_note") == [("kept",)] * Decision.objects.count()
        assert triggers.missing() == []


def test_exactly_three_of_the_apps_have_models():
    packages = {model.__module__.partition(".")[0] for model in apps.get_models()}

    assert packages - {"allauth", "django"} == {"board", "coordinator", "preferences"}
