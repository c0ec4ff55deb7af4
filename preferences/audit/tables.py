"""Decisions and exceptions as files for a spreadsheet."""

from collections.abc import Callable, Iterable
from typing import IO, Any

from django.db.models import OuterRef, QuerySet, Subquery

from preferences import gate, keys
from preferences.audit.exceptions import Flagged
from preferences.audit.search import walk
from preferences.models import Decision, LedgerEntry
from preferences.sheets import Format, write_table

_ABOUT: dict[str, Callable[[Decision], Any]] = {
    "id": lambda d: str(d.pk),
    "created_at": lambda d: f"{d.created_at:%Y-%m-%dT%H:%M:%SZ}",
    "chairman": lambda d: str(d.chairman),
    "venture": lambda d: d.venture.name,
    "title": lambda d: d.title,
    "decision": lambda d: d.decision,
    "verdict": lambda d: d.verdict,
    "decided_by": lambda d: d.decided_by_name or None,
    "override_reason": lambda d: d.override_reason or None,
}
_COLUMNS = (
    *("overridden", "risks_acknowledged", "quick_fixes_applied", "lifecycle_stage"),
    *("health_score", "recommendation", "preference_key", "currency", "entry_number", "entry_hash"),
)
_NESTED = ("figures", "findings", "preference_snapshot")


def write_decisions(file: IO[bytes], kind: Format, decisions: QuerySet[Decision]) -> None:
    """JSON keeps figures, findings and the snapshot whole. A sheet gives each figure a column."""
    entry = LedgerEntry.objects.filter(
        chairman=OuterRef("chairman"), number=OuterRef("entry_number")
    )
    found = decisions.select_related("venture", "chairman__user").annotate(
        entry_hash=Subquery(entry.values("hash"))
    )
    nested = kind is Format.JSON
    rest = _NESTED if nested else (*gate.FIGURES, "other_figures", "findings", "limits")

    def row(decision: Decision) -> list[Any]:
        values = [
            *(read(decision) for read in _ABOUT.values()),
            *(getattr(decision, column) for column in _COLUMNS),
            decision.supersedes_id and str(decision.supersedes_id),
        ]
        if nested:
            return values + [getattr(decision, column) for column in _NESTED]
        return ["; ".join(v) if isinstance(v, list) else v for v in values + _flat(decision)]

    write_table(
        file, kind, "decisions", [*_ABOUT, *_COLUMNS, "supersedes", *rest], map(row, walk(found))
    )


def _flat(decision: Decision) -> list[Any]:
    figures, notation = decision.figures, decision.chairman.notation
    return [
        *(figures.get(name) for name in gate.FIGURES),
        [f"{name}: {figures[name]}" for name in sorted(figures.keys() - gate.FIGURES.keys())],
        [f"{finding['key']}: {finding['status']}" for finding in decision.findings],
        [
            f"{key}: {keys.show_value(key, limit['value'], notation)} ({limit['scope']})"
            for key, limit in sorted(decision.preference_snapshot.items())
        ],
    ]


def write_exceptions(file: IO[bytes], kind: Format, found: Iterable[Flagged]) -> None:
    """One row for each reason."""
    rows = (
        [*(read(each.decision) for read in _ABOUT.values()), r.ground.value, r.key, r.sentence]
        for each in found
        for r in each.reasons
    )
    write_table(file, kind, "exceptions", [*_ABOUT, "ground", "key", "sentence"], rows)
