"""Verifying the database: each chain, and the tables that its entries determine."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

from preferences.chains.chain import Chain, Fault, Outside, Report, report
from preferences.errors import Conflict
from preferences.ledger import signing, triggers
from preferences.ledger.comparing import Mismatch, mismatches, same, strays
from preferences.ledger.deriving import DerivedTable, Entry, Mirror
from preferences.ledger.export import BATCH, batches, fetch
from preferences.ledger.mirrors import DECISIONS, MIRRORS
from preferences.ledger.not_proved import GAPS
from preferences.models import Chairman, Decision, LedgerEntry


def verify_database(chairmen: Iterable[Chairman], outside: Outside | None = None) -> Report:
    outside = outside or Outside()
    chains: dict[str, Chain] = {}
    for chairman in chairmen:
        chain = chains[str(chairman.pk)] = Chain(str(chairman.pk), str(chairman))
        with closing(_Verifier(chain, MIRRORS, outside)) as verifier:
            verifier.verify(chairman)
    faults = []
    if LedgerEntry.objects.exclude(chairman__in=Chairman.objects.all()).exists():
        faults.append(Fault("The ledger has entries of a chairman whose row is gone."))
    try:
        fingerprint = signing.fingerprint()
    except Conflict as refusal:
        fingerprint = None
        faults.append(Fault(str(refusal)))
    warnings = [
        f"Until it was replaced, the key was {former}. Exports from then carry that one."
        for former in signing.former_fingerprints()
    ]
    if absent := triggers.missing():
        warnings.append(
            f"These triggers are missing, so rows can be changed: {', '.join(absent)}. "
            "`boardroom migrate` puts them back."
        )
    nouns = ", ".join(mirror.noun for mirror in MIRRORS)
    return report(
        chains,
        outside,
        fingerprint=fingerprint,
        faults=faults,
        warnings=warnings,
        proved=[f"These rows are what the entries give, with none added or missing: {nouns}."],
        not_proved=[gap.sentence for gap in GAPS],
    )


@dataclass(frozen=True)
class Seal:
    hash: str | None
    fault: str | None


def seal_of(decision: Decision) -> Seal:
    """Whether a decision's own entry verifies. It reads only the two entries beside it."""
    number = decision.entry_number
    near = decision.chairman.entries.filter(number__range=(number - 1, number + 1))
    entries = {entry.number: entry for entry in fetch(near)}
    before = entries.get(number - 1)
    chain = Chain(str(decision.chairman_id), count=number - 1, head=before.hash if before else None)
    own = entries.get(number)
    if own is None:
        chain.fail(number, "is missing")
    else:
        with closing(_Verifier(chain, [DECISIONS], Outside())) as verifier:
            verifier.take([own])
            if not chain.fault and verifier.tables[0].find(str(decision.pk)) is None:
                chain.fail(
                    number, f"is not the entry of the decision {decision.pk}, which claims it"
                )
        if after := entries.get(number + 1):
            chain.follow(after.stored, after.hash)
    return Seal(own.hash if own else None, chain.fault.sentence if chain.fault else None)


class _Verifier:
    """Replays one chain. It holds no lock, so the chairman may write while it reads."""

    def __init__(self, chain: Chain, mirrors: Iterable[Mirror], outside: Outside) -> None:
        self.chain = chain
        self.outside = outside
        self.tables = [DerivedTable(mirror) for mirror in mirrors]

    def close(self) -> None:
        for table in self.tables:
            table.close()

    def verify(self, chairman: Chairman) -> None:
        self._catch_up(chairman)
        if self.chain.fault:
            return
        for table in self.tables:
            if not table.mirror.permanent:
                for page in table.pages(BATCH):
                    self._confirm(chairman, table, mismatches(table.mirror, self._owner, page))
            for found in strays(table, self._owner, BATCH):
                self._confirm(chairman, table, found)

    def take(self, entries: Sequence[LedgerEntry]) -> None:
        """Follow these entries. A permanent row is final, so it is compared at once."""
        for entry in entries:
            self._follow(entry)
        for table in self.tables:
            if table.mirror.permanent:
                for found in mismatches(table.mirror, self._owner, table.recent):
                    self._fail(found)
            table.flush()

    @property
    def _owner(self) -> str:
        return self.chain.chairman

    def _catch_up(self, chairman: Chairman) -> None:
        for batch in batches(chairman, after=self.chain.count or None):
            self.take(batch)
            if self.chain.fault:
                return

    def _follow(self, stored: LedgerEntry) -> None:
        number = self.chain.count + 1
        document = self.chain.follow(stored.stored, stored.hash)
        if document is None:
            return
        try:
            columns = stored.number, stored.kind, str(stored.subject_id)
        except ValueError:
            columns = None
        repeated = document["number"], document["kind"], document.get("subject")
        if columns != repeated or not same(stored.created_at, document.get("at")):
            self.chain.fail(number, "was changed: its columns differ from its content")
            return
        self.outside.see(self.chain)
        try:
            entry = Entry.from_document(document)
            for table in self.tables:
                table.apply(entry)
        except (LookupError, TypeError, ValueError):
            self.chain.fail(number, "does not hold what an entry of its kind must")

    def _confirm(self, chairman: Chairman, table: DerivedTable, found: list[Mismatch]) -> None:
        """A row is written with its entry, so one that changed meanwhile has a newer entry."""
        if not found:
            return
        count = self.chain.count
        self._catch_up(chairman)
        for mismatch in found:
            derived = table.find(mismatch.key)
            if derived is None or derived.number <= count:
                self._fail(mismatch)

    def _fail(self, mismatch: Mismatch) -> None:
        if mismatch.number:
            self.chain.fail(mismatch.number, mismatch.what)
        else:
            self.chain.fail(self.chain.count + 1, f"is missing: {mismatch.what}")
