"""What if the limit had been this? Each decision is judged again, and nothing is written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from preferences import checks, gate
from preferences.errors import Refused
from preferences.models import Chairman, Source, Venture
from preferences.validation import check_key, checked_value, named

Changes = Mapping[str, gate.Limit | None]

_BATCH = 200
_SHOWN = ("id", "venture_id", "title", "decision", "created_at")  # The first fields of a Flip.


@dataclass(frozen=True, slots=True)
class Flip:
    decision_id: UUID
    venture_id: UUID
    title: str
    decision: str
    created_at: datetime
    was: str
    now: str
    why: str


class Replay:
    """Iterate for the verdicts that flip, newest first. `checked` counts the decisions read.

    A change of None takes the limit away. Each decision keeps its own position, so one flip does
    not free or spend money for the next. `as_saved` leaves a venture's own value in place of a
    global one, as saving would.
    """

    def __init__(
        self,
        *,
        chairman: Chairman,
        changes: Mapping[str, Any],
        venture: Venture | None = None,
        as_saved: bool = False,
    ) -> None:
        self.checked = 0
        self._changes = {key: _limit(key, value, venture) for key, value in changes.items()}
        self._decisions = (venture or chairman).decisions.all()
        self._own_values: set[tuple[UUID | None, str]] = set()
        if as_saved and venture is None:
            # Saving a global directive clears the ventures' suggestions, so those do not count.
            rows = chairman.preferences.filter(preference_key__in=changes, venture__isnull=False)
            directives = rows.exclude(source=Source.INFERRED)
            self._own_values = set(directives.values_list("venture", "preference_key"))

    def __iter__(self) -> Iterator[Flip]:
        self.checked = 0
        rows = self._decisions.order_by("-entry_number").values_list(
            *_SHOWN, "verdict", "gate_inputs", "preference_snapshot", "entry_number"
        )
        # A query for each batch, so that no cursor stays open while the caller streams.
        batch = list(rows[:_BATCH])
        while batch:
            for *shown, was, stored, snapshot, _ in batch:
                self.checked += 1
                changes = self._changes_for(venture_id=shown[1])
                now, why = self._judge(gate.GateInput.restore(stored, snapshot), changes)
                if now != was:
                    yield Flip(*shown, was, now, why)  # type: ignore[call-arg]
            batch = list(rows.filter(entry_number__lt=batch[-1][-1])[:_BATCH])

    def _changes_for(self, venture_id: UUID) -> Changes:
        return {
            key: limit
            for key, limit in self._changes.items()
            if (venture_id, key) not in self._own_values
        }

    def _judge(self, inputs: gate.GateInput, changes: Changes) -> tuple[str, str]:
        limits = {key: limit for key, limit in {**inputs.limits, **changes}.items() if limit}
        try:
            result = checks.check_option(inputs.option, replace(inputs, limits=limits))
        except gate.FigureError as error:  # A new rule does not suit an old figure's type.
            return gate.Verdict.INCOMPLETE.value, str(error)
        why = " ".join(found.sentence for found in result.findings if found.key in changes)
        return result.verdict.value, why or "Without the limit."


def _limit(key: str, value: object, venture: Venture | None) -> gate.Limit | None:
    check_key(key)
    if not gate.is_limit(key):
        raise Refused(f"{named(key)} is not a limit, so it cannot change a verdict.")
    if value is None:
        return None
    stored, _ = checked_value(key, value, for_venture=venture is not None)
    return gate.Limit(stored, "venture" if venture else "global")
