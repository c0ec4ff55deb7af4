"""Following chains of entries, wherever they come from. `docs/audit.md` gives the rules."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from preferences.base.text import clean_line
from preferences.errors import Refused

ENTRY_FORMAT = 1
SHORTEST_DIGEST = 16


@dataclass(frozen=True)
class Fault:
    """`chairman` and `entry` are None where the fault is not in one chain or one entry."""

    sentence: str
    chairman: str | None = None
    entry: int | None = None


@dataclass
class Chain:
    """One chairman's entries so far. It stops at its first fault."""

    chairman: str
    name: str = ""
    count: int = 0
    head: str | None = None
    fault: Fault | None = None

    def follow(self, body: bytes, stated_hash: str) -> dict[str, Any] | None:
        """Take the next entry, and return its document if it is sound."""
        if self.fault:
            return None
        number = self.count + 1
        document = parse(body)
        sealed = hashlib.sha256(body).hexdigest() == stated_hash
        if not sealed or document is None:
            self.fail(number, "was changed: its content does not give its hash")
        elif document.get("format") != ENTRY_FORMAT:
            self.fail(number, "is in a format that this Boardroom does not know")
        elif (document["chairman"], document["number"]) != (self.chairman, number):
            self.fail(number, f"is missing or moved: entry {document['number']} is in its place")
        elif document.get("previous") != self.head:
            self.fail(max(self.count, 1), f"was rewritten: entry {number} follows another hash")
        else:
            self.count = number
            self.head = stated_hash
            return document
        return None

    def fail(self, number: int, what: str) -> None:
        """Keep the fault that lies earliest in the chain."""
        if self.fault is None or number < (self.fault.entry or 0):
            self.fault = Fault(f"Entry {number} {what}.", self.chairman, number)


def parse(body: bytes) -> dict[str, Any] | None:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return None
    shape = {"chairman": str, "number": int, "kind": str, "content": dict}
    fits = isinstance(document, dict) and all(
        type(document.get(name)) is kind for name, kind in shape.items()
    )
    return document if fits else None


@dataclass
class Outside:
    """What was kept outside the installation, which is all that can show a rewritten history."""

    earlier: dict[str, Chain] = field(default_factory=dict)
    earlier_at: str = ""
    earlier_key: str = ""
    receipts: dict[str, int | None] = field(default_factory=dict)  # To the entry that has it.
    key: str = ""

    def see(self, chain: Chain) -> None:
        """Call it after each sound entry."""
        assert chain.head is not None
        then = self.earlier.get(chain.chairman)
        if then and then.count == chain.count and then.head != chain.head:
            chain.fail(chain.count, "or one before it was rewritten since the earlier export")
        for receipt in self.receipts:
            if chain.head.startswith(receipt):
                self.receipts[receipt] = chain.count

    def conclude(self, chains: dict[str, Chain], fingerprint: str | None) -> list[Fault]:
        for chairman, then in self.earlier.items():
            chain = chains.setdefault(chairman, Chain(chairman, then.name))
            if chain.count < then.count and not chain.fault:
                chain.fail(
                    chain.count + 1, f"is missing: the earlier export ran to entry {then.count}"
                )
        faults = [
            Fault(
                f"No sound entry has the hash {receipt}. Either the receipt is mistyped or from "
                "another ledger, or the history was cut short or rewritten."
            )
            for receipt, number in self.receipts.items()
            if number is None
        ]
        if fingerprint and not fingerprint.startswith(self.key):
            faults.append(Fault(f"The key is {fingerprint}, not the {self.key} that you expected."))
        if fingerprint and not fingerprint.startswith(self.earlier_key):
            faults.append(
                Fault(f"The earlier export was signed by another key, {self.earlier_key}.")
            )
        return faults


def fingerprint_of(raw_public_key: bytes) -> str:
    return hashlib.sha256(raw_public_key).hexdigest()


def digest(text: str, what: str) -> str:
    """A hash as people copy it: in any case, in groups, or only its start."""
    digits = re.sub(r"[\s:…-]|\.{3}", "", text.lower()).removeprefix("sha256")
    if not re.fullmatch(f"[0-9a-f]{{{SHORTEST_DIGEST},64}}", digits):
        raise Refused(
            f"{what} is {SHORTEST_DIGEST} to 64 hex digits, and “{clean_line(text)[:80]}” is not."
        )
    return digits


@dataclass(frozen=True)
class Report:
    chains: list[Chain]
    faults: list[Fault]
    fingerprint: str | None
    proved: list[str]
    not_proved: list[str]
    warnings: list[str]

    @property
    def intact(self) -> bool:
        return not self.faults

    @property
    def entries(self) -> int:
        return sum(chain.count for chain in self.chains)


def report(
    chains: dict[str, Chain],
    outside: Outside,
    *,
    fingerprint: str | None,
    proved: list[str],
    not_proved: list[str],
    faults: Iterable[Fault] = (),
    warnings: Iterable[str] = (),
) -> Report:
    """Add what the things kept outside show, and say what is left open without them."""
    against_outside = outside.conclude(chains, fingerprint)
    in_chains = [
        replace(fault, sentence=f"{clean_line(chain.name or chain.chairman)}: {fault.sentence}")
        for chain in chains.values()
        if (fault := chain.fault)
    ]
    proved = ["Every entry gives its hash, and follows the one before it with no gap.", *proved]
    if outside.earlier_at:
        proved.append(f"All that the export of {outside.earlier_at} held is here, unchanged.")
    proved += [
        f"Entry {number} has the receipt {receipt}, so its chain is unchanged up to there."
        for receipt, number in outside.receipts.items()
    ]
    if outside.key:
        proved.append("The key is the one whose fingerprint you gave.")
    if outside.earlier_at or outside.receipts:
        still_open = "That entries after those you hold proof of were not cut off or rewritten."
    else:
        still_open = (
            "That the history was not cut short, or rewritten from some entry on. Only an "
            "earlier export or a receipt, kept elsewhere, can show that."
        )
    not_proved = [still_open, *not_proved, "That the figures and times entered were true."]
    found = [*in_chains, *faults, *against_outside]
    return Report(
        list(chains.values()), found, fingerprint, [] if found else proved, not_proved, [*warnings]
    )
