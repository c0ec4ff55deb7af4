"""Verifying the database: each chain, and the rows that repeat its entries."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef

from preferences.ledger import signing, triggers
from preferences.ledger.chain import Chain, Fault, Outside, Report, report
from preferences.ledger.export import batches, fetch
from preferences.ledger.mirrors import MIRRORS, Mirror, same
from preferences.models import Chairman, Decision, LedgerEntry, Source

Document = dict[str, Any]
_UNREADABLE = (ArithmeticError, TypeError, ValueError)


def verify_database(chairmen: Iterable[Chairman], outside: Outside | None = None) -> Report:
    outside = outside or Outside()
    chains: dict[str, Chain] = {}
    faults: list[Fault] = []
    for chairman in chairmen:
        chain = chains[str(chairman.pk)] = Chain(str(chairman.pk), str(chairman))
        faults += _walk(chairman, chain, outside)
    warnings = []
    if absent := triggers.missing():
        warnings.append(
            f"These triggers are missing, so rows can be changed: {', '.join(absent)}. "
            "`boardroom migrate` puts them back."
        )
    return report(
        chains,
        outside,
        fingerprint=signing.fingerprint(),
        faults=faults,
        warnings=warnings,
        proved=[
            "Every decision, baseline, waiver and outcome equals its entry, and has one.",
            "The preferences in force are those that the ledger last set.",
        ],
        not_proved=[],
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
    if number not in entries:
        chain.fail(number, "is missing")
    elif document := _follow(chain, entries[number]):
        _compare(chain, "decision", decision, document, number)
        if after := entries.get(number + 1):
            chain.follow(after.stored, after.hash)
    own = entries.get(number)
    return Seal(own.hash if own else None, chain.fault.sentence if chain.fault else None)


def _walk(chairman: Chairman, chain: Chain, outside: Outside) -> list[Fault]:
    preferences: dict[tuple[str | None, str], tuple[int, Any]] = {}
    for batch in batches(chairman):
        first = chain.count + 1
        documents = {}
        for entry in batch:
            if document := _follow(chain, entry):
                outside.see(chain)
                documents[entry.number] = document
                if document["kind"] == "preference":
                    content = document["content"]
                    slot = content.get("venture_id"), str(content.get("key"))
                    preferences[slot] = entry.number, content.get("after")
        for kind in MIRRORS:
            _check_rows(chairman, chain, kind, range(first, chain.count + 1), documents)
        if chain.fault:
            return []
    for mirror in MIRRORS.values():
        _check_strays(chairman, chain, mirror)
    return [] if chain.fault else _check_preferences(chairman, chain, preferences)


def _follow(chain: Chain, entry: LedgerEntry) -> Document | None:
    expected = chain.count + 1
    document = chain.follow(entry.stored, entry.hash)
    if document is None:
        return None
    try:
        columns = entry.number, entry.kind, str(entry.subject_id)
    except ValueError:
        columns = None
    repeated = document["number"], document["kind"], document.get("subject")
    if columns != repeated or not same(entry.created_at, document.get("at")):
        chain.fail(expected, "was changed: its columns differ from its content")
        return None
    return document


def _check_rows(
    chairman: Chairman, chain: Chain, kind: str, numbers: range, documents: dict[int, Document]
) -> None:
    mirror = MIRRORS[kind]
    rows = mirror.model.objects.filter(**{mirror.chairman_path: chairman}).order_by()
    try:
        found = list(rows.filter(entry_number__gte=numbers.start, entry_number__lt=numbers.stop))
    except _UNREADABLE:
        if len(numbers) == 1:
            chain.fail(numbers.start, f"differs from its {_noun(kind)}'s row, which is unreadable")
        else:
            for number in numbers:
                _check_rows(chairman, chain, kind, range(number, number + 1), documents)
        return
    for row in found:
        _compare(chain, kind, row, documents.get(row.entry_number, {}), row.entry_number)
    present = {row.entry_number for row in found}
    for number in numbers:
        if documents.get(number, {}).get("kind") == kind and number not in present:
            chain.fail(number, f"has lost the row of its {_noun(kind)}")


def _compare(chain: Chain, kind: str, row: Any, document: Document, number: int) -> None:
    if (document.get("kind"), document.get("subject")) != (kind, str(row.pk)):
        chain.fail(number, f"is not the entry of the {_noun(kind)} {row.pk}, which claims it")
    elif column := MIRRORS[kind].compare(row, document["content"]):
        chain.fail(number, f"differs from the row of the {_noun(kind)} {row.pk}, in {column}")


def _noun(kind: str) -> str:
    return str(MIRRORS[kind].model._meta.verbose_name)


def _check_strays(chairman: Chairman, chain: Chain, mirror: Mirror) -> None:
    """Rows past the chain's end. One written meanwhile has its entry, and is left alone."""
    entry = chairman.entries.filter(number=OuterRef("entry_number"))
    rows = mirror.model.objects.filter(**{mirror.chairman_path: chairman})
    for beyond in ({"entry_number__gt": chain.count}, {"entry_number__lt": 1}):
        strays = rows.filter(~Exists(entry), **beyond).order_by("entry_number")
        if stray := strays.values_list("pk", flat=True).first():
            noun = mirror.model._meta.verbose_name
            chain.fail(chain.count + 1, f"is missing: the {noun} {stray} has no entry")


def _check_preferences(
    chairman: Chairman, chain: Chain, stated: dict[tuple[str | None, str], tuple[int, Any]]
) -> list[Fault]:
    rows = {
        (row.venture_id and str(row.venture_id), row.preference_key): {
            "value": row.preference_value,
            "source": row.source,
        }
        for row in chairman.preferences.exclude(source=Source.INFERRED)
    }
    # Read after the rows, so that a change made meanwhile is not taken for tampering.
    meanwhile = chairman.entries.filter(number__gt=chain.count, kind="preference")
    changing = {entry.document["content"]["key"] for entry in meanwhile}
    for slot, (number, after) in stated.items():
        if slot[1] not in changing and not same(rows.get(slot), after):
            chain.fail(number, f"last set {slot[1]}, which has been changed with no entry")
    return [
        Fault(f"{chain.name}: {key} is set with no entry.", chain.chairman)
        for venture_id, key in rows
        if (venture_id, key) not in stated and key not in changing
    ]
