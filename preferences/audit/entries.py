"""Reading the ledger an entry at a time."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.text import Truncator

from preferences import keys
from preferences.audit.periods import period_name
from preferences.base.amounts import format_amount
from preferences.chains.chain import parse
from preferences.ledger.mirrors import AUDIT_KINDS
from preferences.models import Chairman, LedgerEntry, NumberFormat, OutcomeResult, Waiver

_HEADINGS = {
    "preference": "Preference changed",
    "settings": "Settings changed",
    "baseline": "Baseline set",
    "close": "Month closed",
    "decision": "Decision recorded",
    "outcome": "Outcome recorded",
    "waiver": "Waiver granted",
    "waiver_reviewed": "Decision left to stand, after its waiver",
    "decision_upheld": "Decision left to stand, after reopening",
    "kill_flag_cleared": "Venture left to go on, after its kill review",
    "update_note": "Note written for an update",
}
_ABOUT_A_DECISION = (
    "decision",
    "commitment_ended",
    "decision_upheld",
    "review_planned",
    "kill_flag_cleared",
)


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
    venture: str = ""


def newest_first(chairman: Chairman, *, before: int | None = None) -> QuerySet[LedgerEntry]:
    entries = chairman.entries.order_by("-number")
    return entries if before is None else entries.filter(number__lt=before)


def summarise(entries: Iterable[LedgerEntry], chairman: Chairman) -> list[EntrySummary]:
    ventures = {str(venture.pk): venture.name for venture in chairman.ventures.all()}
    waivers = Waiver.objects.filter(venture__chairman=chairman).values_list("pk", "venture__name")
    ventures |= {str(waiver_id): name for waiver_id, name in waivers}
    return [_summary(entry, chairman, ventures) for entry in entries]


def _summary(entry: LedgerEntry, chairman: Chairman, ventures: Mapping[str, str]) -> EntrySummary:
    """`ventures` gives a name by the id of the venture, or of one of its waivers."""
    head = entry.number, entry.hash, entry.created_at
    try:
        document = parse(entry.stored) or {}
        kind = document["kind"]
        content = document["content"]
        decision = document["subject"] if kind in _ABOUT_A_DECISION else content.get("decision_id")
        row = content["decision"] if kind == "decision" else content
        venture = ventures.get(row.get("venture_id") or row.get("waiver_id") or "")
        return EntrySummary(
            *head,
            _HEADINGS.get(kind, kind.replace("_", " ").capitalize()),
            json.dumps(document, ensure_ascii=False, indent=2),
            _about(kind, content, chairman),
            document["by"] and document["by"]["name"],
            UUID(decision) if decision else None,
            venture or ("All ventures" if kind == "preference" else ""),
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
    if kind == "settings":
        examples = dict(NumberFormat.choices)
        return ", ".join(str(examples.get(value, value)) for value in content.values())
    if kind == "baseline":
        return f"{format_amount(Decimal(content['cash']), chairman.notation)} in cash"
    if kind == "close":
        return f"{datetime.fromisoformat(content['month']):%B %Y}"
    if kind == "outcome":
        return str(OutcomeResult(content["result"]).label)
    if kind == "period_signed_off":
        return period_name(*(date.fromisoformat(content[day]) for day in ("since", "until")))
    if kind in AUDIT_KINDS.values():
        return Truncator(content["note"]).chars(120)
    if "key" in content:
        return keys.key_label(content["key"])
    return str(content.get("reason") or content.get("venture_name") or "")
