"""Verifying an export, with no database."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from preferences.base.text import clean_line
from preferences.chains.chain import (
    Chain,
    Fault,
    Outside,
    Report,
    digest,
    fingerprint_of,
    parse,
    report,
)
from preferences.errors import Refused

CHECKPOINT_TYPE = "boardroom-ledger"
CHECKPOINT_FORMAT = 1
_ENTRY = re.compile(rb'\{"entry":(.*),"hash":"([0-9a-f]{64})"\}', re.DOTALL)
_CHECKPOINT = b'{"checkpoint":'
_LONGEST_LINE = 64 * 1024 * 1024


@dataclass
class _ExportContents:
    chains: dict[str, Chain] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    fingerprint: str | None = None
    signed_at: str = ""


def kept_outside(
    *, since: IO[bytes] | None = None, receipts: Iterable[str] = (), key: str = ""
) -> Outside:
    outside = Outside(
        receipts={digest(receipt, "A receipt"): None for receipt in receipts},
        key=digest(key, "A fingerprint") if key else "",
    )
    if since is not None:
        earlier = _read(since, Outside())
        broken = [chain.fault for chain in earlier.chains.values() if chain.fault]
        if faults := broken + earlier.faults:
            raise Refused(
                f"The earlier export is not intact, so it proves nothing. {faults[0].sentence}"
            )
        outside.earlier = earlier.chains
        outside.earlier_at = earlier.signed_at
        outside.earlier_key = earlier.fingerprint or ""
    return outside


def verify_export(file: IO[bytes], outside: Outside | None = None) -> Report:
    outside = outside or Outside()
    reading = _read(file, outside)
    not_proved = ["That the installation's database still agrees with this file."]
    if not (outside.key or outside.earlier_key):
        not_proved.append(
            "Whose key signed it, since anyone can make one. Compare the fingerprint with one "
            "that you already hold."
        )
    return report(
        reading.chains,
        outside,
        fingerprint=reading.fingerprint,
        faults=reading.faults,
        proved=[f"The file is exactly what the key's holder signed on {reading.signed_at}."],
        not_proved=not_proved,
    )


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
        if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Refused("The export was saved again as UTF-16. Verify the original file.")
        if line := line.removeprefix(codecs.BOM_UTF8 if number == 1 else b"").strip():
            yield number, line


def _read(file: IO[bytes], outside: Outside) -> _ExportContents:
    reading = _ExportContents()
    chain = None
    checkpoint = None
    stray = None
    for number, line in _lines(file):
        if checkpoint is not None:
            reading.faults.append(Fault(f"Line {number} follows the checkpoint, and is unsigned."))
            break
        if line.startswith(_CHECKPOINT):
            checkpoint = line
        elif match := _ENTRY.fullmatch(line):
            # Nearly every line continues the chain of the one before, which saves parsing twice.
            if chain is None or f'"chairman":"{chain.chairman}"'.encode() not in line[:1000]:
                owner = (parse(match[1]) or {}).get("chairman")
                if owner and re.fullmatch("[0-9a-f-]{36}", owner):
                    chain = reading.chains.setdefault(owner, Chain(owner))
            if chain is None:
                stray = stray or number
            elif chain.follow(match[1], match[2].decode()):
                outside.see(chain)
        else:
            stray = stray or number
    if checkpoint is None and not reading.chains:
        raise Refused("This is not a ledger export: it has no entry and no checkpoint.")
    if stray:
        reading.faults.append(Fault(f"Line {stray} is not an entry as Boardroom writes them."))
    if checkpoint is None:
        reading.faults.append(Fault("The file is cut short: it ends with no signed checkpoint."))
    else:
        _check_checkpoint(checkpoint, reading)
    return reading


def _check_checkpoint(line: bytes, reading: _ExportContents) -> None:
    try:
        signed = json.loads(line)
        checkpoint: dict[str, Any] = signed["checkpoint"]
        key = bytes.fromhex(checkpoint["public_key"])
        Ed25519PublicKey.from_public_bytes(key).verify(
            bytes.fromhex(signed["signature"]), rfc8785.dumps(checkpoint)
        )
        if rfc8785.dumps({name: signed[name] for name in ("checkpoint", "signature")}) != line:
            raise ValueError("It holds more than was signed.")
        if (checkpoint["type"], checkpoint["format"]) != (CHECKPOINT_TYPE, CHECKPOINT_FORMAT):
            raise Refused("This export is in a format that needs a newer Boardroom.")
        stated = {
            str(head["chairman"]): (str(head["name"]), int(head["count"]), head["head"])
            for head in checkpoint["chains"]
        }
        reading.signed_at = f"{clean_line(checkpoint['at'])[:16].replace('T', ' at ')} UTC"
    except (InvalidSignature, KeyError, RecursionError, TypeError, ValueError):
        reading.faults.append(Fault("The checkpoint was changed: its signature does not hold."))
        return
    reading.fingerprint = fingerprint_of(key)
    for chairman in dict.fromkeys([*stated, *reading.chains]):
        chain = reading.chains.setdefault(chairman, Chain(chairman))
        chain.name, count, head = stated.get(chairman, ("", 0, None))
        if chain.count < count:
            chain.fail(chain.count + 1, f"is missing: the checkpoint counts {count}")
        elif chain.count > count:
            chain.fail(count + 1, f"was added: the checkpoint counts {count}")
        elif chain.head != head:
            chain.fail(count, "or one before it was rewritten: the checkpoint has another hash")
