"""Decisions and exceptions as files for a spreadsheet."""

from collections.abc import Callable, Iterable
from typing import IO, Any

from django.db.models import OuterRef, QuerySet, Subquery

from preferences import gate, keys
from preferences.audit.exceptions import Flagged
from preferences.audit.search import walk
from preferences.models import Decision, LedgerEntry, User
from preferences.sheets import Format, write_table
from preferences.state.decisions import state_of, with_state
from preferences.ventures import confidential

_ABOUT: dict[str, Callable[[Decision], Any]] = {
    "id": lambda decision: str(decision.pk),
    "created_at": lambda decision: f"{decision.created_at:%Y-%m-%dT%H:%M:%SZ}",
    "chairman": lambda decision: str(decision.chairman),
    "venture": lambda decision: decision.venture.name,
    "title": lambda decision: decision.title,
    "decision": lambda decision: decision.decision,
    "verdict": lambda decision: decision.verdict,
    "decided_by": lambda decision: decision.decided_by_name or None,
    "override_reason": lambda decision: decision.override_reason or None,
}
_COLUMNS = (
    *("overridden", "risks_acknowledged", "quick_fixes_applied", "lifecycle_stage"),
    *("health_score", "recommendation", "preference_key", "currency", "entry_number", "entry_hash"),
)
_NESTED = ("figures", "findings", "preference_snapshot")


def write_decisions(
    file: IO[bytes], kind: Format, decisions: QuerySet[Decision], reader: User
) -> None:
    """JSON keeps figures, findings and the snapshot whole. A sheet gives each figure a column."""
    entry = LedgerEntry.objects.filter(
        chairman=OuterRef("chairman"), number=OuterRef("entry_number")
    )
    found = (
        with_state(decisions)
        .select_related("venture", "chairman__user")
        .annotate(entry_hash=Subquery(entry.values("hash")))
    )
    nested = kind is Format.JSON
    rest = _NESTED if nested else (*gate.FIGURES, "other_figures", "findings", "limits")

    def row(decision: Decision) -> list[Any]:
        values = [
            *_about(decision),
            *(getattr(decision, column) for column in _COLUMNS),
            decision.supersedes_id and str(decision.supersedes_id),
        ]
        if nested:
            return values + [getattr(decision, column) for column in _NESTED] + _state(decision)
        values += _flat(decision) + _state(decision)
        return ["; ".join(value) if isinstance(value, list) else value for value in values]

    header = [*_ABOUT, *_COLUMNS, "supersedes", *rest, "state", "superseded_by", "waived"]
    rows = (row(confidential.as_seen_by(decision, reader)) for decision in walk(found))
    write_table(file, kind, "decisions", header, rows)


def _state(decision: Decision) -> list[Any]:
    state = state_of(decision)
    later = str(state.superseded_by.pk) if state.superseded_by else None
    return [state.status.value, later, list(state.waived)]


def _flat(decision: Decision) -> list[Any]:
    figures = decision.figures
    notation = decision.chairman.notation
    return [
        *(figures.get(name) for name in gate.FIGURES),
        [f"{name}: {figures[name]}" for name in sorted(figures.keys() - gate.FIGURES.keys())],
        [f"{finding['key']}: {finding['status']}" for finding in decision.findings],
        [
            f"{key}: {keys.show_value(key, limit['value'], notation)} ({limit['scope']})"
            for key, limit in sorted(decision.preference_snapshot.items())
        ],
    ]


def write_exceptions(file: IO[bytes], kind: Format, exceptions: Iterable[Flagged]) -> None:
    """One row for each reason."""
    rows = (
        [
            *_about(flagged.decision),
            *(reason.ground.value, reason.key, reason.sentence, flagged.status.value),
            "\n".join(f"{note}: {note.note}" for note in flagged.notes) or None,
        ]
        for flagged in exceptions
        for reason in flagged.reasons
    )
    header = [*_ABOUT, "ground", "key", "sentence", "status", "notes"]
    write_table(file, kind, "exceptions", header, rows)


def _about(decision: Decision) -> list[Any]:
    return [read(decision) for read in _ABOUT.values()]
