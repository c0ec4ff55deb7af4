import pytest

from preferences.errors import Conflict
from preferences.ledger import signing
from preferences.ledger.verify import verify_database
from preferences.models import SigningKey
from tests.support.people import signed_in
from tests.support.server import run


def test_the_key_is_made_once_and_kept_private(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    first = signing.fingerprint()
    assert (len(first), signing.fingerprint()) == (64, first)
    assert (tmp_path / signing.KEY_FILE).stat().st_mode & 0o077 == 0


def test_a_damaged_key_is_never_replaced(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / signing.KEY_FILE).write_text("damaged")
    with pytest.raises(Conflict, match="Restore it"):
        signing.fingerprint()


def test_a_deleted_key_is_missed_until_it_is_replaced_on_purpose(chairman, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    first = signing.fingerprint()
    (tmp_path / signing.KEY_FILE).unlink()

    signing.create_first_key()
    assert "is missing" in verify_database([chairman]).faults[0].sentence
    assert "audit key --replace" in signed_in(chairman.user).get("/audit/verify/").text
    assert not (tmp_path / signing.KEY_FILE).exists()

    assert run("audit", "key", "--replace").strip() == signing.fingerprint() != first
    report = verify_database([chairman])
    assert report.intact
    assert first in report.warnings[0]


def test_another_key_in_its_place_signs_nothing(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    signing.fingerprint()
    SigningKey.objects.update(fingerprint="0" * 64)

    with pytest.raises(Conflict, match="another key"):
        signing.sign(b"A checkpoint")
