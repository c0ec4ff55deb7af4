"""Verifying against exports that someone has uploaded, which are read in the capped child."""

from collections.abc import Sequence
from io import BytesIO

from django.core.files.uploadedfile import UploadedFile

from preferences.accounts import access
from preferences.base.capped import run_capped
from preferences.chains.chain import Report
from preferences.chains.offline import kept_outside, verify_export
from preferences.ledger.verify import verify_database
from preferences.models import User


def verify_uploads(
    user: User,
    *,
    file: "UploadedFile[bytes] | None",
    since: "UploadedFile[bytes] | None",
    receipts: Sequence[str],
    key: str,
) -> Report:
    """With no `file`, it is the database that is verified."""
    chairmen = access.chairmen_on_record(user)
    if since:
        outside = run_capped(kept_outside, since=BytesIO(since.read()), receipts=receipts, key=key)
    else:
        outside = kept_outside(receipts=receipts, key=key)
    if file:
        return run_capped(verify_export, BytesIO(file.read()), outside)
    return verify_database(chairmen, outside)
