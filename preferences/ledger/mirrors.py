"""The tables whose rows each repeat a ledger entry, and how a row is held against its entry."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from preferences import ledger
from preferences.models import Baseline, Decision, Outcome, Waiver, WaiverEnding, WaiverReview

Content = Mapping[str, Any]

# The columns that an entry of format 1 holds. A new column needs a new format, not a new line.
_FROZEN_COLUMNS = (
    *("id", "chairman_id", "venture_id", "title", "lifecycle_stage", "decision"),
    *("override_reason", "risks_acknowledged", "quick_fixes_applied", "supersedes_id"),
    *("verdict", "health_score", "recommendation", "findings", "currency", "figures"),
    *("gate_inputs", "gate_version", "preference_key", "preference_ref_id", "preference_snapshot"),
    *("decided_by_id", "decided_by_name", "token_id", "created_at"),
)


@dataclass(frozen=True)
class Mirror:
    """The model has an `entry_number`, and its primary key is the entry's subject."""

    model: Any
    chairman_path: str
    compare: Callable[[Any, Content], str | None]  # Gives the first column that differs.


def frozen_columns(decision: Decision) -> dict[str, Any]:
    """What the decision's ledger entry holds under `content.decision`."""
    return {column: getattr(decision, column) for column in _FROZEN_COLUMNS}


def search_text(decision: Decision) -> str:
    return f"{decision.title}\n{decision.override_reason}".casefold()


def first_difference(row: Content, entry: Content) -> str | None:
    for column, value in row.items():
        if column not in entry or not same(value, entry[column]):
            return column
    return None


def same(one: object, other: object) -> bool:
    """Equal as canonical JSON. Most values are settled sooner, by the standard encoder."""
    if isinstance(one, str):
        return one == other
    try:
        quickly = isinstance(one, list | dict) and _sorted_json(one) == _sorted_json(other)
        return quickly or ledger.canonical(one) == ledger.canonical(other)
    except ValueError:
        return False


_sorted_json = json.JSONEncoder(sort_keys=True).encode


def _columns(*names: str) -> Callable[[Any, Content], str | None]:
    return lambda row, content: first_difference(
        {name: getattr(row, name) for name in names}, content
    )


def _decision(row: Decision, content: Content) -> str | None:
    column = first_difference(frozen_columns(row), content.get("decision") or {})
    return column or (None if row.search_text == search_text(row) else "search_text")


def _outcome(row: Outcome, content: Content) -> str | None:
    columns = _columns("decision_id", "result", "note", "crossed")
    return columns(row, content) or first_difference({"actuals": row.stored_actuals}, content)


MIRRORS: dict[str, Mirror] = {
    "decision": Mirror(Decision, "chairman", _decision),
    "baseline": Mirror(
        Baseline,
        "venture__chairman",
        _columns("venture_id", "as_of", "cash", "monthly_cost", "monthly_revenue"),
    ),
    "waiver": Mirror(
        Waiver, "venture__chairman", _columns("venture_id", "key", "reason", "ends_on")
    ),
    "outcome": Mirror(Outcome, "decision__chairman", _outcome),
    "waiver_ended": Mirror(WaiverEnding, "waiver__venture__chairman", _columns()),
    "waiver_reviewed": Mirror(
        WaiverReview, "decision__chairman", _columns("waiver_id", "decision_id", "reason")
    ),
}
