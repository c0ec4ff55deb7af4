"""Reading the ledger an entry at a time."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from preferences import keys
from preferences.base.amounts import format_amount
from preferences.ledger.chain import parse
from preferences.models import Chairman, LedgerEntry, OutcomeResult

_HEADINGS = {
    "preference": "Preference changed",
    "baseline": "Baseline set",
    "decision": "Decision recorded",
    "outcome": "Outcome recorded",
    "waiver": "Waiver granted",
    "waiver_reviewed": "Decision left to stand, after its waiver",
    "decision_upheld": "Decision left to stand, after reopening",
}
_ABOUT_A_DECISION = ("decision", "commitment_ended", "decision_upheld", "review_planned")


@dataclass(frozen=True)
class EntrySummary:
    """`text` is the whole entry, indented. It is the raw bytes if those are damaged."""

    number: int
    hash: str
    at: datetime
    heading: str
    text: str
    about: str = ""
    by: str | None = None
    decision_id: UUID | None = None


def newest_first(chairman: Chairman, *, before: int | None = None) -> QuerySet[LedgerEntry]:
    entries = chairman.entries.order_by("-number")
    return entries if before is None else entries.filter(number__lt=before)


def summarise(entry: LedgerEntry, chairman: Chairman) -> EntrySummary:
    head = entry.number, entry.hash, entry.created_at
    try:
        document = parse(entry.stored) or {}
        kind = document["kind"]
        content = document["content"]
        decision = document["subject"] if kind in _ABOUT_A_DECISION else content.get("decision_id")
        return EntrySummary(
            *head,
            _HEADINGS.get(kind, kind.replace("_", " ").capitalize()),
            json.dumps(document, ensure_ascii=False, indent=2),
            _about(kind, content, chairman),
            document["by"] and document["by"]["name"],
            UUID(decision) if decision else None,
        )
    except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError):
        return EntrySummary(
            *head, "Damaged: verify the ledger", entry.stored.decode(errors="replace")
        )


def _about(kind: str, content: Mapping[str, Any], chairman: Chairman) -> str:
    if kind == "decision":
        return str(content["decision"]["title"])
    if kind == "preference":
        key = content["key"]
        after = content["after"]
        value = keys.show_value(key, after["value"], chairman.notation) if after else "not set"
        return f"{keys.key_label(key)}: {value}"
    if kind == "baseline":
        return f"{format_amount(Decimal(content['cash']), chairman.notation)} in cash"
    if kind == "outcome":
        return str(OutcomeResult(content["result"]).label)
    if "key" in content:
        return keys.key_label(content["key"])
    return str(content.get("reason") or content.get("venture_name") or "")
