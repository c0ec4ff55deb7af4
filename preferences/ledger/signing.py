"""The installation's Ed25519 key, which signs ledger exports. It is made on first use."""

import hashlib

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

from preferences.base.private_files import create_private
from preferences.errors import Conflict

KEY_FILE = "signing_key.pem"


def fingerprint() -> str:
    """The SHA-256 of this installation's public key, as 64 hex digits."""
    return fingerprint_of(public_key())


def fingerprint_of(raw_public_key: bytes) -> str:
    return hashlib.sha256(raw_public_key).hexdigest()


def public_key() -> bytes:
    return _private_key().public_key().public_bytes_raw()


def sign(message: bytes) -> bytes:
    return _private_key().sign(message)


def _private_key() -> Ed25519PrivateKey:
    path = settings.DATA_DIR / KEY_FILE
    if not path.exists():
        pem = Ed25519PrivateKey.generate().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        create_private(path, pem)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except (OSError, TypeError, UnsupportedAlgorithm, ValueError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        # A new key in its place would silently disown every fingerprint already handed out.
        raise Conflict(f"{KEY_FILE} in the data folder is not a readable key. Restore it.")
    return key
