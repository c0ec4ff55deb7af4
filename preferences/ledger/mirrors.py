"""Every table that the ledger determines, and what each kind of entry does to it.

A table or column of `preferences` belongs either here or in `not_proved`; a test holds to that.
A rule must go on reading the entries that earlier releases wrote.
"""

from collections.abc import Mapping
from typing import Any

from preferences.gate import type_of
from preferences.ledger.deriving import UNKNOWN, DerivedTable, Entry, Mirror, Row, Rule
from preferences.models import (
    AuditNote,
    AuditStep,
    Baseline,
    Chairman,
    Closing,
    Commitment,
    Decision,
    MonthClose,
    Outcome,
    Preference,
    PreferenceChange,
    Review,
    Ruling,
    SignOff,
    Source,
    Tripwire,
    Venture,
    Waiver,
    WaiverEnding,
    WaiverReview,
    WaiverUse,
)

# The columns that an entry of format 1 holds. A new column needs a new format, not a new line.
_FROZEN_COLUMNS = (
    *("id", "chairman_id", "venture_id", "title", "lifecycle_stage", "decision"),
    *("override_reason", "risks_acknowledged", "quick_fixes_applied", "supersedes_id"),
    *("verdict", "health_score", "recommendation", "findings", "currency", "figures"),
    *("gate_inputs", "gate_version", "preference_key", "preference_ref_id", "preference_snapshot"),
    *("decided_by_id", "decided_by_name", "token_id", "created_at"),
)
#: What an entry of the kind `close` repeats of its row.
CLOSE_COLUMNS = (
    *("venture_id", "month", "cash", "cost", "revenue", "one_off_cost", "corrects_id"),
    *("expected_cash", "expected_cost", "expected_revenue", "crossed"),
)
#: The same, of the kind `period_signed_off`.
SIGN_OFF_COLUMNS = (
    *("venture_id", "since", "until", "time_zone"),
    *("decision_count", "exception_count"),
)
AUDIT_KINDS = {
    AuditStep.ACCEPTED: "exception_accepted",
    AuditStep.QUERIED: "exception_queried",
    AuditStep.ANSWERED: "query_answered",
}


def frozen_columns(decision: Decision) -> dict[str, Any]:
    """What the decision's ledger entry holds under `content.decision`."""
    return {column: getattr(decision, column) for column in _FROZEN_COLUMNS}


def search_text(decision: Decision) -> str:
    return _search_text(vars(decision))


def _search_text(columns: Mapping[str, Any]) -> str:
    return f"{columns['title']}\n{columns['override_reason']}".casefold()


def _repeats(*names: str) -> Rule:
    """The entry makes one row: its subject is the id, and these names are columns."""
    return lambda table, entry: table.put(entry.subject, _written(entry) | entry.pick(*names))


def _written(entry: Entry) -> Row:
    return {"entry_number": entry.number, "created_at": entry.at}


# Settings and ventures


def _change_settings(table: DerivedTable, entry: Entry) -> None:
    table.update(entry.subject, **entry.content)


def _rename(table: DerivedTable, entry: Entry) -> None:
    table.update(entry.subject, name=entry.content["venture_name"])


def _mention(table: DerivedTable, entry: Entry) -> None:
    """Making a venture writes no entry, so its first mention gives its name."""
    key = entry.content["decision"]["venture_id"] if entry.kind == "decision" else entry.subject
    if "name" not in (table.get(key) or {}):
        table.update(key, name=entry.content["venture_name"])


def _archive_or_restore(table: DerivedTable, entry: Entry) -> None:
    _mention(table, entry)
    table.update(entry.subject, archived_at=entry.at if entry.kind == "venture_archived" else None)


# Preferences. A suggestion binds nothing, so the ledger treats it as no value.


def _set_preference(table: DerivedTable, entry: Entry) -> None:
    after = entry.content["after"]
    if after is None:
        table.put(entry.content["preference_id"])
        return
    row = {
        "venture_id": entry.content["venture_id"],
        "preference_key": entry.content["key"],
        "preference_value": after["value"],
        "value_type": type_of(after["value"]),
        "source": after["source"],
        "updated_at": entry.at,
    }
    table.put(entry.content["preference_id"], row)


def _unless_suggested(row: Row) -> Row | None:
    return None if row["source"] == Source.INFERRED else row


def _note_change(table: DerivedTable, entry: Entry) -> None:
    row = entry.pick("venture_id", "action") | {
        "preference_key": entry.content["key"],
        "version": entry.content.get("version", UNKNOWN),
        "by_id": entry.user_id,
        "token_id": entry.token_id,
        "created_at": entry.at,
    }
    for side in ("before", "after"):
        setting = entry.content[side] or {"value": None, "source": ""}
        row |= {f"value_{side}": setting["value"], f"source_{side}": setting["source"]}
    table.put(entry.subject, row)


def _without_suggestions(change: Row) -> Row | None:
    for side in ("before", "after"):
        if change[f"source_{side}"] == Source.INFERRED:
            change = change | {f"value_{side}": None, f"source_{side}": ""}
    return change if change["source_before"] or change["source_after"] else None


# Decisions, and what follows from one


def _decide(table: DerivedTable, entry: Entry) -> None:
    columns = {name: entry.content["decision"][name] for name in _FROZEN_COLUMNS}
    own = {"entry_number": entry.number, "search_text": _search_text(columns)}
    table.put(entry.subject, columns | own)


def _use_waivers(table: DerivedTable, entry: Entry) -> None:
    decision = entry.content["decision"]
    waived = {found["key"] for found in decision["findings"] if found["status"] == "waived"}
    used = [waiver for waiver in decision["gate_inputs"]["waivers"] if waiver["key"] in waived]
    if used and decision["decision"] == Ruling.PROCEED:
        table.put(entry.subject, *({"waiver_id": waiver["id"]} for waiver in used))


# Baselines and commitments. These are the columns that the first release's entries leave empty.

_FLAT = {"cost_growth_pct": "0", "revenue_growth_pct": "0", "revenue_by_month": []}
_UNDATED: Row = {"lines": [], "agreed_on": None, "last_change_on": None}
_OPEN = {"closed_as": "", "closed_at": None, "closing_reason": ""}
_RUNNING = {"stopped_on": None, "stopped_in": None, "spent": False}


def _set_baseline(table: DerivedTable, entry: Entry) -> None:
    row = entry.pick(
        "venture_id", "as_of", "cash", "monthly_cost", "monthly_revenue", "carried_over"
    )
    trend = {name: entry.content.get(name, flat) for name, flat in _FLAT.items()}
    table.put(entry.subject, _written(entry) | row | trend)


def _commit(table: DerivedTable, entry: Entry) -> None:
    decision = entry.content["decision"]
    if decision["supersedes_id"]:
        outlook = decision["gate_inputs"].get("outlook")
        day = outlook and outlook["today"]
        _close(table, decision["supersedes_id"], Closing.SUPERSEDED, entry, stopped_on=day)
    content = entry.content
    committed = content["commitment"] if "commitment" in content else _undated(decision)
    if committed:
        own = {"venture_id": decision["venture_id"]}
        table.put(entry.subject, own | committed | _OPEN | _RUNNING)


def _undated(decision: Mapping[str, Any]) -> Row | None:
    numbers = decision["gate_inputs"]["numbers"]
    amounts = {
        name: numbers.get(name, "0") for name in ("monthly_cost", "monthly_revenue", "one_off_cost")
    }
    commits = decision["decision"] == Ruling.PROCEED and any(map(float, amounts.values()))
    return amounts | _UNDATED if commits else None


def _end_commitment(table: DerivedTable, entry: Entry) -> None:
    _close(
        table,
        entry.subject,
        Closing.ENDED,
        entry,
        stopped_on=entry.content.get("stopped_on"),
        closing_reason=entry.content["reason"],
        spent=entry.content.get("spent", False),
    )


def _absorb(table: DerivedTable, entry: Entry) -> None:
    for key in entry.content["absorbed"]:
        _close(table, key, Closing.ABSORBED, entry)
    for key in entry.content.get("reopened", ()):
        table.update(key, **_OPEN)


def _close(
    table: DerivedTable,
    key: str,
    how: Closing,
    entry: Entry,
    stopped_on: str | None = None,
    **columns: Any,
) -> None:
    """An absorbed commitment can still be stopped, by an entry that gives the day."""
    if stopped_on:
        columns |= {"stopped_on": stopped_on, "stopped_in": entry.number}
    closable = ("", Closing.ABSORBED) if stopped_on else ("",)
    if (row := table.get(key)) and row["closed_as"] in closable:
        table.update(key, closed_as=how.value, closed_at=entry.at, **columns)


# Reviews and outcomes

_NEW_REVIEW = {"success_test": "", "result": "", "reopened_at": None, "upheld_reason": ""}


def _plan_review(table: DerivedTable, entry: Entry) -> None:
    earlier = table.get(entry.subject)
    days = [entry.content["review_date"], *(wire["date"] for wire in entry.content["tripwires"])]
    due_on = UNKNOWN if earlier else min(filter(None, days), default=None)
    plan = entry.pick("success_test", "review_date")
    plan["due_on"] = entry.content.get("due_on", due_on)
    table.put(entry.subject, (earlier or _NEW_REVIEW) | plan)


def _answer_review(table: DerivedTable, entry: Entry) -> None:
    key = entry.content["decision_id"]
    changes = {
        "result": entry.content["result"],
        "due_on": entry.content["next_review_date"],
        "review_date": entry.content.get("review_date", UNKNOWN),
        "reopened_at": None,
    }
    if entry.content["crossed"]:
        changes |= {"reopened_at": entry.at, "upheld_reason": ""}
    table.put(key, (table.get(key) or _NEW_REVIEW) | changes)


def _uphold(table: DerivedTable, entry: Entry) -> None:
    table.update(entry.subject, reopened_at=None, upheld_reason=entry.content["reason"])


def _reopen_at_close(table: DerivedTable, entry: Entry) -> None:
    for key in entry.content["reopened"]:
        table.update(key, reopened_at=entry.at, upheld_reason="")
    for key in entry.content["cleared"]:
        table.update(key, reopened_at=None)


def _set_tripwires(table: DerivedTable, entry: Entry) -> None:
    table.put(entry.subject, *entry.content["tripwires"])


def _move_tripwires(table: DerivedTable, entry: Entry) -> None:
    if "tripwires" in entry.content:  # In the first release an outcome moved none.
        table.put(entry.content["decision_id"], *entry.content["tripwires"])


def _record_outcome(table: DerivedTable, entry: Entry) -> None:
    row = _written(entry) | entry.pick("decision_id", "result", "note", "crossed")
    own = {"stored_actuals": entry.content["actuals"], "recorded_by_id": entry.user_id}
    table.put(entry.subject, row | own)


# The audit


def _attests(*names: str, **fixed: str) -> Rule:
    def rule(table: DerivedTable, entry: Entry) -> None:
        own = {"by_id": entry.user_id, "by_name": entry.user_name, **fixed}
        table.put(entry.subject, _written(entry) | entry.pick("note", "role", *names) | own)

    return rule


DECISIONS = Mirror(Decision, "chairman", {"decision": _decide}, stamps=())

MIRRORS = (
    Mirror(
        Chairman,
        "id",
        {"settings": _change_settings},
        initial={"currency": "USD", "number_format": "point", "time_zone": "UTC"},
    ),
    Mirror(
        Venture,
        "chairman",
        {
            "decision": _mention,
            "venture_renamed": _rename,
            "venture_archived": _archive_or_restore,
            "venture_restored": _archive_or_restore,
        },
        initial={"archived_at": None},
        stamps=["archived_at"],
    ),
    Mirror(
        Preference,
        "chairman",
        {"preference": _set_preference},
        stamps=["updated_at"],
        covered=_unless_suggested,
    ),
    Mirror(
        PreferenceChange, "chairman", {"preference": _note_change}, covered=_without_suggestions
    ),
    DECISIONS,
    Mirror(Baseline, "venture__chairman", {"baseline": _set_baseline}),
    Mirror(
        Commitment,
        "venture__chairman",
        {"decision": _commit, "commitment_ended": _end_commitment, "baseline": _absorb},
        stamps=["closed_at"],
    ),
    Mirror(
        Waiver, "venture__chairman", {"waiver": _repeats("venture_id", "key", "reason", "ends_on")}
    ),
    Mirror(MonthClose, "venture__chairman", {"close": _repeats(*CLOSE_COLUMNS)}, stamps=()),
    Mirror(WaiverEnding, "waiver__venture__chairman", {"waiver_ended": _repeats()}),
    Mirror(WaiverUse, "decision__chairman", {"decision": _use_waivers}, key="decision_id"),
    Mirror(
        WaiverReview,
        "decision__chairman",
        {"waiver_reviewed": _repeats("waiver_id", "decision_id", "reason")},
    ),
    Mirror(
        Review,
        "decision__chairman",
        {
            "review_planned": _plan_review,
            "outcome": _answer_review,
            "decision_upheld": _uphold,
            "close": _reopen_at_close,
        },
    ),
    Mirror(
        Tripwire,
        "review__decision__chairman",
        {"review_planned": _set_tripwires, "outcome": _move_tripwires},
        key="review_id",
    ),
    Mirror(Outcome, "decision__chairman", {"outcome": _record_outcome}, stamps=()),
    Mirror(
        AuditNote,
        "decision__chairman",
        {kind: _attests("decision_id", step=step.value) for step, kind in AUDIT_KINDS.items()},
        stamps=(),
    ),
    Mirror(
        SignOff, "venture__chairman", {"period_signed_off": _attests(*SIGN_OFF_COLUMNS)}, stamps=()
    ),
)
