"""What a release stored opens whole."""

import json
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest
import requests
from django.apps import apps
from django.core.cache import cache
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from board.jobs.usage import usage_of
from board.llm import choice
from board.models import Session
from board.proposals.minutes import record as minutes_record
from board.sessions import exports, privacy
from config.operations import schema
from config.operations.backup import archive
from config.operations.backup.restoring import restore_backup
from preferences.chains import chain
from preferences.gate import inputs
from preferences.ledger import triggers
from preferences.models import Actor
from preferences.sheets import records
from preferences.store import get_preferences
from preferences.ventures import services as ventures
from tests.promises.make_stored import events, printed
from tests.support.server import Server, boardroom, new_data_folder, run
from tests.support.stand_in import speech

pytestmark = pytest.mark.slow

STORED = Path(__file__).with_name("stored")
#: A check's words are made when it is read, and wording is not public.
WORDED_AFRESH = ("headline", "sentences")
each_release = pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda f: f.name)


def kept_in(folder):
    return json.loads((folder / "replies.json").read_text())


def fields_of(value, place=""):
    if isinstance(value, dict):
        return {field for name in value for field in fields_of(value[name], f"{place}/{name}")}
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item, f"{place}/*")}
    return {place}


def as_much_of(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        now = now | {name: then[name] for name in WORDED_AFRESH if name in now and name in then}
        return {name: as_much_of(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_much_of(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.fixture
def empty_folder(settings, tmp_path, transactional_db):
    settings.DATA_DIR = tmp_path
    settings.MEDIA_ROOT = tmp_path / "uploads"


def test_the_newest_folder_holds_each_format_as_it_is_written_today():
    folder = max(STORED.iterdir(), key=lambda folder: int(folder.name))
    lines = map(json.loads, (folder / "ledger.jsonl").read_text().splitlines())
    entry = next(line["entry"] for line in lines if line["entry"]["kind"] == "decision")
    session, conversations = kept_in(folder)["exports"].values()
    with ZipFile(folder / "backup.zip") as zipped:
        manifest = json.loads(zipped.read("manifest.json"))
        chosen = json.loads(zipped.read("files/model.json"))

    advice = "Add a folder with `python -m tests.promises.make_stored`."
    for stored, written in (
        (manifest["version"], archive.VERSION),
        (chosen["version"], choice.FORMAT_VERSION),
        (entry["format"], chain.ENTRY_FORMAT),
        (entry["content"]["decision"]["gate_inputs"]["format"], inputs.FORMAT),
        (entry["content"]["attachment"]["format"], minutes_record.FORMAT),
        (json.loads((folder / "preferences.json").read_text())["format"], records.FORMAT),
        (session["version"], exports.VERSION),
        (conversations["version"], privacy.VERSION),
    ):
        assert stored == written, advice


@each_release
def test_its_backup_restores_and_gives_the_same_replies(folder, empty_folder):
    assert "The ledger verifies" in run("restore", folder / "backup.zip")

    assert_whole(folder)


def test_a_data_folder_of_the_first_release_opens_whole(empty_folder, tmp_path, monkeypatch):
    folder = STORED / "1"
    with monkeypatch.context() as patch:
        patch.setattr(schema, "upgrade", triggers.install)
        restore_backup(folder / "backup.zip", overwrite=False)
    add_the_first_table_of_sign_in_tries({"allauth:live": "2999", "allauth:expired": "2000"})

    assert "will run at the next start" in run("doctor")
    run("backup", tmp_path / "before.zip")
    run("audit", "verify")  # Like most commands, it migrates first.

    assert_whole(folder)
    assert usage_of(Session.objects.earliest("created_at")) is None
    assert cache.get_many(["allauth:live", "allauth:expired"]) == {"allauth:live": [1.5]}
    assert "config_signintally" not in connection.introspection.table_names()
    assert "up to date" in run("doctor")
    run("restore", tmp_path / "before.zip", "--overwrite")
    assert_whole(folder)


def add_the_first_table_of_sign_in_tries(years_of_expiry):
    """A restore leaves it out, but a data folder has it."""
    MigrationRecorder(connection).record_applied("config", "0001_initial")
    types = connection.data_types
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TABLE config_signintally (digest varchar(64) PRIMARY KEY,"
            f" value {types['JSONField']}, expires_at {types['DateTimeField']})"
        )
        for key, year in years_of_expiry.items():
            row = [sha256(key.encode()).hexdigest(), "[1.5]", f"{year}-01-01 00:00:00"]
            cursor.execute("INSERT INTO config_signintally VALUES (%s, %s, %s)", row)


def assert_whole(folder):
    kept = kept_in(folder)
    assert triggers.missing() == []
    client = Client(headers={"Authorization": f"Bearer {kept['token']}"})
    for path, then in kept["replies"].items():
        reply = client.get(f"/api/v1{path}")
        now = reply.getvalue().decode() if isinstance(then, str) else reply.json()
        assert as_much_of(now, then) == then, path
    with ZipFile(folder / "backup.zip") as zipped:
        tables = json.loads(zipped.read("manifest.json"))["tables"]
        chosen = json.loads(zipped.read("files/model.json"))
    for model in apps.get_models(include_auto_created=True):
        if table := tables.get(model._meta.db_table):
            assert model._base_manager.count() >= table["rows"], model
    decided = next(reply for path, reply in kept["replies"].items() if "/decisions/" in path)
    minutes = client.get(f"/api/v1/decisions/{decided['id']}/minutes").text
    assert all(words in minutes for words in ("A stall", "Omar", "The lease is short", "$9,000"))
    read = json.loads(json.dumps(asdict(choice.saved_choice())))
    added_since = {"provider": "claude", "ballot_models": [], "postponed": False}
    assert read | {"version": chosen["version"]} == added_since | chosen
    run("audit", "verify", "--since", folder / "ledger.jsonl", "--key", kept["fingerprint"])


@each_release
def test_what_it_gave_to_programs_has_lost_no_field(folder, claude, tmp_path):
    kept = kept_in(folder)
    env = new_data_folder(tmp_path)
    assert boardroom("restore", folder / "backup.zip", env=env).returncode == 0
    claude.say(speech("omar", "Hello.", stance="Listen"))

    now = {"commands": {command: printed(command, env) for command in kept["commands"]}}
    with Server(env | claude.env) as server:
        get = partial(
            requests.get, headers={"Authorization": f"Bearer {kept['token']}"}, timeout=60
        )
        now["exports"] = {
            path: get(f"{server.url}/api/v1{path}").json() for path in kept["exports"]
        }
        now["events"], now["health"] = (
            events(server, kept["token"]),
            get(f"{server.url}/healthz").json(),
        )

    assert fields_of({name: kept[name] for name in now}) - fields_of(now) == set()
    for command, then in kept["commands"].items():
        assert now["commands"][command]["exit"] == then["exit"], command


@each_release
def test_its_ledger_export_verifies(folder):
    key = kept_in(folder)["fingerprint"]

    report = json.loads(run("audit", "verify", folder / "ledger.jsonl", "--key", key, "--json"))

    assert report["intact"]


@each_release
@pytest.mark.parametrize("kind", ["csv", "json", "xlsx"])
def test_its_preferences_file_imports(folder, kind, chairman):
    venture = ventures.create_venture(by=Actor(chairman.user), name="Café Löwe")

    run("preferences", "import", folder / f"preferences.{kind}")

    found = get_preferences(chairman=chairman, venture=venture)
    then = next(r for path, r in kept_in(folder)["replies"].items() if "/preferences" in path)
    assert {key: (now.value, now.scope) for key, now in found.items()} == {
        key: (old["value"], old["scope"]) for key, old in then.items()
    }
