import hashlib
import io
import json
import subprocess
import sys
import tracemalloc
import uuid

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.db import connection

from preferences import ledger
from preferences.accounts import access
from preferences.chains.offline import kept_outside, verify_export
from preferences.errors import Refused
from preferences.ledger import export as exporting
from preferences.ledger import signing
from preferences.ledger.verify import seal_of, verify_database
from preferences.models import (
    Baseline,
    Decision,
    LedgerEntry,
    Outcome,
    Preference,
    PreferenceChange,
    Waiver,
)
from preferences.store import set_preference
from tests.support.server import MANAGE, _environment, boardroom, new_data_folder, shared_database
from tests.support.triggers import lifted

ALL_BUT_THE_LAST = range(1, 8)


@pytest.fixture
def unguarded(record, monkeypatch):
    monkeypatch.setattr(exporting, "BATCH", 3)
    with lifted():
        yield


def database(**outside):
    return verify_database(access.all_chairmen(), kept_outside(**outside))


def offline(data, **outside):
    return verify_export(io.BytesIO(data), kept_outside(**outside))


def at_fault(report):
    assert not report.intact
    assert report.proved == []
    return report.faults[0].entry


def entry(number):
    return LedgerEntry.objects.filter(number=number)


def erase(decision):
    decision.commitment.delete()
    Decision.objects.filter(pk=decision.pk).delete()


def rewrite(number, **changes):
    body = ledger.canonical(entry(number).get().document | changes)
    entry(number).update(body=body, hash=hashlib.sha256(body).hexdigest())


def test_an_untouched_record_verifies_and_says_what_it_does_not_prove(record, export, stranger):
    set_preference(chairman=stranger, key="team.motto", value={"big": 1e15, "small": 0.1})
    for report in (database(), offline(export()), offline(export().replace(b"\n", b"\r\n"))):
        assert (report.faults, report.warnings, report.entries) == ([], [], 9)
        assert report.fingerprint == signing.fingerprint()
        assert "cut short" in report.not_proved[0]
    assert [seal_of(decision).fault for decision in record] == [None] * 3


@pytest.mark.slow
def test_memory_does_not_grow_with_rows_that_can_change(limit, monkeypatch):
    monkeypatch.setattr(exporting, "BATCH", 10)
    monkeypatch.setattr("preferences.ledger.verify.BATCH", 10)
    peaks = []
    for numbers in (range(30), range(30, 300)):
        for number in numbers:
            limit(f"notes.n{number}", str(number).ljust(5000, "x"))
        assert database().intact  # Fills Django's own caches.
        tracemalloc.start()
        database()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()

    assert peaks[1] < 1.5 * peaks[0]


def test_missing_triggers_earn_a_warning(unguarded):
    assert "chairman_ledger_no_update" in database().warnings[0]


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Another"},
        {"verdict": "fail"},
        {"override_reason": "Added later"},
        {"preference_snapshot": {}},
        {"search_text": ""},
        {"created_at": "2020-01-01T00:00Z"},
        {"entry_number": 99},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_decision_row_is_named(record, unguarded, change):
    Decision.objects.filter(pk__in=[record[1].pk]).update(**change)
    Decision.objects.filter(pk=record[2].pk).update(title="And a later one")
    assert at_fault(database()) == 5
    assert seal_of(Decision.objects.get(pk=record[1].pk)).fault


def test_true_is_not_one(record, unguarded):
    Decision.objects.filter(pk=record[0].pk).update(figures=record[0].figures | {"flag": 1})
    assert "in figures" in database().faults[0].sentence


@pytest.mark.parametrize(
    ("model", "change", "number"),
    [
        (Baseline, {"cash": 1}, 2),
        (Waiver, {"ends_on": "2999-01-01"}, 4),
        (Outcome, {"result": "not_met"}, 6),
        (Preference, {"preference_value": 9}, 1),
    ],
)
def test_other_changed_rows_are_named(unguarded, model, change, number):
    model.objects.update(**change)
    assert at_fault(database()) == number


def test_a_decision_with_no_entry_is_caught(record):
    forged = Decision.objects.get(pk=record[2].pk)
    forged.pk, forged.entry_number = uuid.uuid4(), 50
    Decision.objects.bulk_create([forged])
    assert str(forged.pk) in database().faults[0].sentence


def test_a_deleted_decision_is_caught(record, unguarded):
    erase(record[2])
    assert at_fault(database()) == 8


@pytest.mark.parametrize("number", ALL_BUT_THE_LAST)
@pytest.mark.parametrize("how", ["changed", "rehashed", "removed", "reordered"])
def test_the_first_entry_at_fault_is_named(unguarded, export, how, number):
    if how == "changed":
        entry(number).update(body=bytes(entry(number).get().body).replace(b"ada", b"eve"))
    elif how == "rehashed":
        rewrite(number, by=None)
    elif how == "removed":
        entry(number).delete()
    else:
        for old, new in ((number, 99), (number + 1, number), (99, number + 1)):
            entry(old).update(number=new)
    assert at_fault(database()) == at_fault(offline(export())) == number


@pytest.mark.parametrize("column", ["body", "subject_id"])
def test_an_edit_typed_in_sql_is_named(unguarded, record, export, column):
    """SQLite keeps text in a column of any type, where PostgreSQL converts or refuses it."""
    text = "edited" if connection.vendor == "sqlite" else uuid.uuid4().hex
    number = record[0].entry_number
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE chairman_ledger SET {column} = '{text}' WHERE number = {number}")
    assert at_fault(database()) == number
    assert f"Entry {number} was changed" in seal_of(record[0]).fault
    assert offline(export()).intact == (column != "body")


def test_any_changed_byte_of_an_export_is_caught(record, export):
    data = export()
    for place in range(0, len(data) - 1, 37):
        changed = data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
        assert not offline(changed).intact, place
    assert at_fault(offline(data.replace(b"A van", b"A car"))) == 8


def test_an_export_with_a_missing_or_added_tail_is_caught(record, export):
    *entries, checkpoint = export().splitlines(keepends=True)
    assert "cut short" in offline(b"".join(entries)).faults[0].sentence
    assert at_fault(offline(b"".join([*entries[:-1], checkpoint]))) == 8
    assert at_fault(offline(checkpoint)) == 1
    assert "unsigned" in offline(b"".join([*entries, checkpoint, entries[0]])).faults[0].sentence
    with pytest.raises(Refused, match="not a ledger export"):
        offline(b"key,value\n")


@pytest.mark.parametrize("how", ["cut short", "rewritten"])
def test_a_new_history_shows_only_against_what_was_kept(record, unguarded, export, how):
    earlier, receipt = export(), record[2].entry.hash
    assert database(since=io.BytesIO(earlier), receipts=[receipt.upper()[:20]]).intact
    if how == "cut short":
        erase(record[2])
        entry(8).delete()
    else:
        rewrite(7, by=None)
        PreferenceChange.objects.filter(pk=entry(7).get().subject_id).update(by=None)
        rewrite(8, previous=entry(7).get().hash)

    for verify in (database, lambda **outside: offline(export(), **outside)):
        assert verify().intact
        assert at_fault(verify(since=io.BytesIO(earlier))) == 8
        assert receipt in verify(receipts=[receipt]).faults[0].sentence


def test_a_history_that_only_grew_passes_since(record, export, limit):
    earlier = export()
    limit("team.motto", "Onward")
    assert offline(export(), since=io.BytesIO(earlier)).intact


def test_another_key_shows_against_the_fingerprint(record, export, settings, tmp_path):
    earlier, fingerprint = export(), signing.fingerprint()
    assert offline(earlier, key=fingerprint).intact
    settings.DATA_DIR = tmp_path
    signing.replace_lost_key()
    assert offline(export()).intact
    assert not offline(export(), key=fingerprint).intact
    assert not offline(export(), since=io.BytesIO(earlier)).intact


def test_the_documented_format_is_enough_to_write_a_verifier(record, export):
    *lines, last = map(json.loads, export().splitlines())
    previous = None
    for number, line in enumerate(lines, 1):
        assert hashlib.sha256(rfc8785.dumps(line["entry"])).hexdigest() == line["hash"]
        assert (line["entry"]["number"], line["entry"]["previous"]) == (number, previous)
        previous = line["hash"]
    checkpoint = last["checkpoint"]
    key = bytes.fromhex(checkpoint["public_key"])
    Ed25519PublicKey.from_public_bytes(key).verify(
        bytes.fromhex(last["signature"]), rfc8785.dumps(checkpoint)
    )
    assert [(chain["count"], chain["head"]) for chain in checkpoint["chains"]] == [(8, previous)]
    assert hashlib.sha256(key).hexdigest() == signing.fingerprint()


@pytest.mark.slow
def test_the_command_verifies_an_export_with_no_database(transactional_db, record, tmp_path):
    file, elsewhere = tmp_path / "ledger.jsonl", tmp_path / "elsewhere"
    assert "8 entries" in boardroom("audit", "export", file, env=shared_database()).stdout
    assert boardroom("audit", "verify", "--since", file, env=shared_database()).returncode == 0

    sound = boardroom("audit", "verify", file, env=new_data_folder(elsewhere))
    file.write_bytes(file.read_bytes().replace(b"A van", b"A car"))
    changed = boardroom("audit", "verify", file, "--json", env=new_data_folder(elsewhere))

    assert (sound.returncode, changed.returncode) == (0, 1)
    assert signing.fingerprint() in sound.stdout
    assert json.loads(changed.stdout)["faults"][0]["entry"] == 8
    assert not list(elsewhere.glob("*.sqlite3"))


WRITER = """
import os, sys
from preferences import decisions, store
from preferences.models import Venture
venture = Venture.objects.get()
print("ready", flush=True)
sys.stdin.readline()
for n in range(20):
    store.set_preference(chairman=venture.chairman, key="a.turn", value=[os.getpid(), n]).unwrap()
    decisions.record_decision(
        venture=venture, title="A", figures={}, decision="pause", by=venture.chairman.user
    )
"""


@pytest.mark.slow
def test_writers_in_several_processes_never_fork_the_chain(transactional_db, venture):
    command = [sys.executable, MANAGE, "shell", "-v", "0", "-c", WRITER]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen(command, env=_environment(shared_database()), **pipes) for _ in range(3)
    ]
    assert [writer.stdout.readline() for writer in writers] == [b"ready\n"] * 3
    for writer in writers:
        writer.stdin.close()
    while any(writer.poll() is None for writer in writers):
        assert database().faults == []

    assert [writer.returncode for writer in writers] == [0] * 3
    assert (database().intact, database().entries) == (True, 120)
