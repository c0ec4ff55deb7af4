import pytest

from preferences.errors import Conflict
from preferences.ledger import signing


def test_the_key_is_made_once_and_kept_private(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    first = signing.fingerprint()
    assert (len(first), signing.fingerprint()) == (64, first)
    assert (tmp_path / signing.KEY_FILE).stat().st_mode & 0o077 == 0


def test_a_damaged_key_is_never_replaced(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / signing.KEY_FILE).write_text("damaged")
    with pytest.raises(Conflict, match="Restore it"):
        signing.fingerprint()
