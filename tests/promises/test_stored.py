"""What a release stored opens whole."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import call_command
from django.test import Client

from board.llm.choice import saved_choice
from preferences import ventures
from preferences.store import get_preferences

STORED = Path(__file__).with_name("stored")
each_release = pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda f: f.name)


def run(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


def kept_in(folder):
    return json.loads((folder / "replies.json").read_text())


def as_much_of(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_much_of(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_much_of(*pair) for pair in zip(now, then, strict=True)]
    return now


@each_release
def test_its_backup_restores_and_gives_the_same_replies(
    folder, settings, tmp_path, transactional_db
):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "uploads"
    kept = kept_in(folder)

    assert "The ledger verifies" in run("restore", folder / "backup.zip")

    client = Client(headers={"Authorization": f"Bearer {kept['token']}"})
    for path, then in kept["replies"].items():
        reply = client.get(f"/api/v1{path}")
        now = reply.getvalue().decode() if isinstance(then, str) else reply.json()
        assert as_much_of(now, then) == then, path
    with ZipFile(folder / "backup.zip") as zipped:
        tables = json.loads(zipped.read("manifest.json"))["tables"]
    for model in apps.get_models(include_auto_created=True):
        if table := tables.get(model._meta.db_table):
            assert model._base_manager.count() >= table["rows"], model
    assert saved_choice().api_key == "not-a-key"
    run("audit", "verify", "--since", folder / "ledger.jsonl", "--key", kept["fingerprint"])


@each_release
def test_its_ledger_export_verifies(folder):
    key = kept_in(folder)["fingerprint"]

    report = json.loads(run("audit", "verify", folder / "ledger.jsonl", "--key", key, "--json"))

    assert report["intact"]


@each_release
@pytest.mark.parametrize("kind", ["csv", "json", "xlsx"])
def test_its_preferences_file_imports(folder, kind, chairman):
    venture = ventures.create_venture(chairman=chairman, name="Café Löwe")

    run("preferences", "import", folder / f"preferences.{kind}")

    found = get_preferences(chairman=chairman, venture=venture)
    then = next(r for path, r in kept_in(folder)["replies"].items() if "/preferences" in path)
    assert {key: (each.value, each.scope) for key, each in found.items()} == {
        key: (each["value"], each["scope"]) for key, each in then.items()
    }
