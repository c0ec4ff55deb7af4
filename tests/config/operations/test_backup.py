"""Backup and restore. On PostgreSQL, these cross from one engine to the other and back."""

import json
import random
import sqlite3
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import DatabaseError, connection

from board.llm.choice import ModelChoice, save_choice
from config.operations.backup import tables
from config.operations.serving import serving
from preferences.accounts import services as accounts
from preferences.ledger import signing, triggers
from preferences.models import Actor, LedgerEntry, Role, User, Venture
from preferences.store import set_preference
from preferences.ventures import services as ventures
from tests.support.server import boardroom, new_data_folder, run

pytestmark = pytest.mark.slow


def rows():
    """Read through the ORM, and so not as a backup reads them."""
    models = apps.get_models(include_auto_created=True)
    return {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in models}


def files_in(folder):
    kept = [*folder.glob("*.pem"), *folder.glob("model.json"), *folder.glob("uploads/**/*")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in kept if path.is_file()}


def rewritten(path, change):
    with ZipFile(path) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with ZipFile(path, "w") as zipped:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            zipped.writestr(name, content)


@pytest.fixture
def backup(data, chairman, venture, tmp_path):
    set_preference(chairman=chairman, key="budget.max_monthly_usd", value=5000).unwrap()
    run("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_backup_made_while_serving_comes_back_equal(data, world, settings, tmp_path):
    save_choice(ModelChoice(hosted=True, api_key="a-key"))
    first = tmp_path / "1.zip"
    second = tmp_path / "2.zip"
    elsewhere = tmp_path / "elsewhere"
    run("backup", first)
    original = rows()
    files = files_in(data)

    restored = boardroom("restore", first, env=new_data_folder(elsewhere))
    assert "The ledger verifies" in restored.stdout, restored.stderr
    boardroom("backup", second, env=new_data_folder(elsewhere))
    accounts.create_account(name="later", role=Role.CHAIRMAN)
    (data / "uploads" / "stray").write_text("x")
    (data / signing.KEY_FILE).unlink()
    run("restore", second, "--overwrite")

    assert rows() == original
    assert len(files) == 3
    assert files_in(elsewhere) == files_in(data) == files
    assert (elsewhere / "secret_key").read_text() == settings.SECRET_KEY
    for private in (first, *(elsewhere / name for name in files)):
        assert private.stat().st_mode & 0o777 == 0o600
    assert triggers.missing() == []
    with pytest.raises(DatabaseError, match="never changes"):
        LedgerEntry.objects.update(kind="x")
    set_preference(chairman=world.owner.chairman, key="budget.max_one_off", value=1).unwrap()


def test_a_write_during_a_backup_neither_waits_nor_gets_in(data, chairman, tmp_path, monkeypatch):
    def write():
        ventures.create_venture(by=Actor(chairman.user), name=f"No. {Venture.objects.count()}")
        connection.close()

    def dump_then_write(model, dump=tables.dump):
        yield from dump(model)
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()

    monkeypatch.setattr(tables, "dump", dump_then_write)

    run("backup", tmp_path / "backup.zip")

    assert Venture.objects.count() > 20
    with ZipFile(tmp_path / "backup.zip") as zipped:
        assert zipped.read(f"tables/{Venture._meta.db_table}.jsonl") == b""


def test_restore_overwrites_nothing_unless_told_to_and_never_under_a_server(backup):
    accounts.create_account(name="later", role=Role.CHAIRMAN)

    with pytest.raises(CommandError, match="--overwrite"):
        run("restore", backup)
    with serving(), pytest.raises(CommandError, match="Stop it"):
        run("restore", backup, "--overwrite")

    assert User.objects.count() == 2


def test_a_damaged_or_newer_file_changes_nothing(backup, data):
    whole = backup.read_bytes()
    users = f"tables/{User._meta.db_table}.jsonl"
    accounts.create_account(name="later", role=Role.CHAIRMAN)
    before = rows(), files_in(data)
    changes = [
        ("rows of", lambda members, _: members.update({users: b""})),
        ("has changed", lambda members, _: members.update({"files/signing_key.pem": b"x"})),
        ("outside", lambda _, manifest: manifest["files"].update({"uploads/../../x": ""})),
        ("newer", lambda _, manifest: manifest.update(version=2)),
        ("newer", lambda _, manifest: manifest["migrations"].append(["board", "9999_later"])),
    ]
    for cause, change in changes:
        backup.write_bytes(whole)
        rewritten(backup, change)
        with pytest.raises(CommandError, match=cause):
            run("restore", backup, "--overwrite")
    for content in (b"", whole[:-30], random.Random(1).randbytes(999)):
        backup.write_bytes(content)
        with pytest.raises(CommandError, match="Nothing was changed"):
            run("restore", backup, "--overwrite")

    assert (rows(), files_in(data)) == before
    assert triggers.missing() == []
    assert not list(data.glob(".restore-*"))


def test_a_backup_of_an_earlier_schema_is_migrated(data, tmp_path):
    env = new_data_folder(tmp_path / "old")
    assert boardroom("migrate", "preferences", "0001", env=env).returncode == 0
    with closing(sqlite3.connect(tmp_path / "old" / "boardroom.sqlite3")) as old, old:
        old.execute(
            f"INSERT INTO {User._meta.db_table} (id, username, password, first_name, last_name,"
            " email, is_superuser, is_staff, is_active, is_teammate, is_auditor, date_joined)"
            f" VALUES ('{'a' * 32}', 'early', '', '', '', '', 0, 0, 1, 1, 0, '2026-01-01 09:00:00')"
        )
    made = boardroom("backup", tmp_path / "old.zip", env=env)
    assert made.returncode == 0, made.stderr

    run("restore", tmp_path / "old.zip")

    assert User.objects.get(sample_of=None).username == "early"
    assert rows()["board.Session"] == []
    assert triggers.missing() == []


def test_backup_replaces_only_a_backup(backup, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")

    assert "Wrote" in run("backup", backup)
    with pytest.raises(CommandError, match="not a backup"):
        run("backup", tmp_path / "notes.txt")
    with pytest.raises(CommandError, match="No such file"):
        run("backup", tmp_path / "nowhere" / "backup.zip")


def test_a_folder_with_no_account_costs_neither_a_backup_nor_an_upload(backup, tmp_path):
    good = backup.read_bytes()
    upload = tmp_path / "other" / "uploads" / "plan.pdf"
    upload.parent.mkdir(parents=True)
    upload.write_text("newer")
    env = new_data_folder(tmp_path / "other")

    backed_up = boardroom("backup", backup, env=env)
    restored = boardroom("restore", backup, env=env)

    assert "has no account" in backed_up.stderr
    assert "--overwrite" in restored.stderr
    assert (backup.read_bytes(), upload.read_text()) == (good, "newer")
