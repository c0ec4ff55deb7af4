"""The signed export: one entry a line, then a checkpoint."""

from collections.abc import Iterable, Iterator
from typing import IO

from django.db.models import QuerySet
from django.utils import timezone

from preferences import ledger
from preferences.chains.offline import CHECKPOINT_FORMAT, CHECKPOINT_TYPE
from preferences.ledger import signing
from preferences.models import Chairman, LedgerEntry

BATCH = 200
_LINE = b'{"entry":%b,"hash":"%b"}\n'


def fetch(entries: QuerySet[LedgerEntry]) -> list[LedgerEntry]:
    """SQLite takes any text for a UUID. Then only reading that entry's `subject_id` fails."""
    try:
        return list(entries)
    except ValueError:
        return list(entries.defer("subject_id"))


def batches(chairman: Chairman, *, after: int | None = None) -> Iterator[list[LedgerEntry]]:
    """A chain in order. Short queries, outside any transaction, hold up no writer."""
    entries = chairman.entries.order_by("number")
    batch = fetch((entries if after is None else entries.filter(number__gt=after))[:BATCH])
    while batch:
        yield batch
        batch = fetch(entries.filter(number__gt=batch[-1].number)[:BATCH])


def write_export(file: IO[bytes], chairmen: Iterable[Chairman]) -> int:
    """Write the entries as they are stored, sound or not, and return how many."""
    public_key = signing.public_key()
    chains = []
    total = 0
    for chairman in chairmen:
        count = 0
        head = None
        for batch in batches(chairman):
            for entry in batch:
                file.write(_LINE % (entry.stored, entry.hash.encode()))
            count = count + len(batch)
            head = batch[-1].hash
        chains.append(
            {"chairman": chairman.pk, "name": str(chairman), "count": count, "head": head}
        )
        total += count
    checkpoint = {
        "type": CHECKPOINT_TYPE,
        "format": CHECKPOINT_FORMAT,
        "at": timezone.now(),
        "chains": chains,
        "public_key": public_key.hex(),
    }
    signature = signing.sign(ledger.canonical(checkpoint)).hex()
    file.write(ledger.canonical({"checkpoint": checkpoint, "signature": signature}) + b"\n")
    return total
