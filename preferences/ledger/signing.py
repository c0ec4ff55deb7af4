"""The installation's Ed25519 key, which signs ledger exports. It is made on first use."""

from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from django.db import connection

from preferences.base.private_files import create_private
from preferences.chains.chain import fingerprint_of
from preferences.errors import Conflict
from preferences.models import SigningKey

KEY_FILE = "signing_key.pem"


def fingerprint() -> str:
    """The SHA-256 of this installation's public key, as 64 hex digits."""
    return fingerprint_of(public_key())


def public_key() -> bytes:
    return _private_key().public_key().public_bytes_raw()


def sign(message: bytes) -> bytes:
    return _private_key().sign(message)


def former_fingerprints() -> list[str]:
    *former, present = _recorded() or [""]
    return [known for known in dict.fromkeys(former) if known != present]


def replace_lost_key() -> None:
    """Go on with the key in the data folder, or with a new one if there is none."""
    _create()
    SigningKey.objects.create(fingerprint=_fingerprint(_load()))


def create_first_key() -> None:
    """For a backup, which must run with a lost key, and before waiting migrations."""
    if SigningKey._meta.db_table not in connection.introspection.table_names():
        _create()
    elif not _recorded():
        _private_key()


def _private_key() -> Ed25519PrivateKey:
    """A new key in place of a lost one would silently disown every fingerprint handed out."""
    recorded = _recorded()
    if not recorded:
        replace_lost_key()
        return _load()
    key = _load() if _path().exists() else None
    if key is None or _fingerprint(key) != recorded[-1]:
        raise Conflict(
            f"{KEY_FILE} in the data folder is {'another key' if key else 'missing'}: this "
            f"installation signs with {recorded[-1][:16]}. Restore it from a backup. If it is "
            "lost for good, run `boardroom audit key --replace`."
        )
    return key


def _recorded() -> list[str]:
    return list(SigningKey.objects.order_by("pk").values_list("fingerprint", flat=True))


def _fingerprint(key: Ed25519PrivateKey) -> str:
    return fingerprint_of(key.public_key().public_bytes_raw())


def _path() -> Path:
    return Path(settings.DATA_DIR, KEY_FILE)


def _create() -> None:
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    create_private(_path(), pem)


def _load() -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(_path().read_bytes(), None)
    except (OSError, TypeError, UnsupportedAlgorithm, ValueError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise Conflict(f"{KEY_FILE} in the data folder is not a readable key. Restore it.")
    return key
