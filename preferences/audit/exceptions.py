"""The decisions that went ahead on anything but a clean pass under settled limits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import QuerySet

from preferences import gate, keys
from preferences.accounts import access
from preferences.audit.loosening import is_looser
from preferences.audit.past import Timeline
from preferences.audit.search import Filters, find_decisions, walk
from preferences.audit.status import ExceptionStatus, status_of
from preferences.checks import check_option
from preferences.errors import Missing
from preferences.models import AuditNote, Decision, Ruling, User
from preferences.state.decisions import with_state
from preferences.ventures import confidential

#: As a filter, every status but accepted.
OPEN = "open"
LOOSENED_WITHIN = timedelta(days=30)


class Ground(models.TextChoices):
    OVERRIDDEN = "overridden"
    WAIVED = "waived"
    UNCHECKED = "unchecked"
    NOT_APPLICABLE = "not_applicable", "Marked not applicable"
    UNDERSTATED = "understated", "Drawdown understated"
    LOOSENED = "loosened", "Limit loosened"
    SYSTEM = "system", "Made by the system"
    BREACHED_LATER = "breached_later", "Breached later"


_BY_STATUS = {
    "breach": Ground.OVERRIDDEN,
    "waived": Ground.WAIVED,
    "unknown": Ground.UNCHECKED,
    "not_applicable": Ground.NOT_APPLICABLE,
}


@dataclass(frozen=True, slots=True)
class Reason:
    ground: Ground
    key: str | None
    sentence: str
    #: The ledger entry with which it arose: the decision's, or an outcome's.
    entry_number: int


@dataclass(frozen=True, slots=True)
class Flagged:
    decision: Decision
    reasons: list[Reason]
    notes: list[AuditNote]

    @property
    def newest_ground(self) -> int:
        return max(reason.entry_number for reason in self.reasons)

    @property
    def last_entry(self) -> int:
        """The newest of its grounds and notes, by which a write says what its author saw."""
        return max([self.newest_ground, *(note.entry_number for note in self.notes)])

    @property
    def status(self) -> ExceptionStatus:
        return status_of(self.notes, self.newest_ground)

    @property
    def status_label(self) -> str:
        was_accepted = self.notes and self.status is ExceptionStatus.UNREVIEWED
        return "A new ground" if was_accepted else self.status.label

    @property
    def is_open(self) -> bool:
        return self.status is not ExceptionStatus.ACCEPTED


def find_exceptions(
    user: User,
    filters: Filters,
    *,
    ground: str | None = None,
    status: str | None = None,
    after: Decision | None = None,
) -> Iterator[Flagged]:
    """Newest first. `ground` and the filters' key keep the decisions that have such a reason."""
    key = filters.key
    found = find_decisions(user, replace(filters, key=None))
    for flagged in exceptions_among(found, reader=user, after=after):
        on_ground = [reason for reason in flagged.reasons if not ground or reason.ground == ground]
        has_status = flagged.is_open if status == OPEN else not status or flagged.status == status
        if has_status and any(not key or reason.key == key for reason in on_ground):
            yield flagged


def exception_for(user: User, decision_id: UUID) -> Flagged:
    found = access.decisions_of(user).filter(pk=decision_id)
    for flagged in exceptions_among(found, reader=user):
        return flagged
    raise Missing("There is no such exception.")


def exceptions_among(
    decisions: QuerySet[Decision], *, reader: User | None = None, after: Decision | None = None
) -> Iterator[Flagged]:
    """Newest first. They give what the other ventures cost only to a `reader` who may know."""
    found = with_state(decisions.filter(decision=Ruling.PROCEED))
    found = found.select_related("venture", "chairman__user")
    timelines: dict[UUID, Timeline] = {}
    for decision in walk(found.prefetch_related("outcomes", "audit_notes"), after):
        if decision.chairman_id not in timelines:
            timelines[decision.chairman_id] = Timeline(decision.chairman)
        shown = confidential.as_seen_by(decision, reader)
        reasons = [*_from_findings(shown), *_loosened(decision, timelines[decision.chairman_id])]
        if decision.decided_by_id is None:
            sentence = "No person looked at it first."
            reasons.append(Reason(Ground.SYSTEM, None, sentence, decision.entry_number))
        reasons += _breached_later(decision, reader)
        if reasons:
            yield Flagged(shown, reasons, list(decision.audit_notes.all()))


def _from_findings(decision: Decision) -> Iterator[Reason]:
    no_money = decision.gate_inputs.get("no_money")
    number = decision.entry_number
    for finding in decision.findings:
        sentence = f"{finding['label']}: {finding['sentence']}"
        ground = _BY_STATUS.get(finding["status"])
        if ground and not (no_money and ground is Ground.NOT_APPLICABLE):
            yield Reason(ground, finding["key"], sentence, number)
        if "understated" in finding and finding["status"] != "advisory":
            yield Reason(Ground.UNDERSTATED, finding["key"], sentence, number)
    binding = {finding["key"] for finding in decision.findings if finding["status"] != "advisory"}
    if binding <= {gate.CASH} and not no_money:
        yield Reason(Ground.UNCHECKED, None, "No limit was in force.", number)


def _breached_later(decision: Decision, reader: User | None) -> Iterator[Reason]:
    """From every outcome, so that a later and better one does not hide a breach."""
    for outcome in decision.outcomes.all():
        for crossing in confidential.crossed_as_seen_by(outcome, reader):
            if crossing["kind"] != "limit":
                continue
            day = decision.chairman.day_of(outcome.created_at)
            sentence = f"Recorded on {day}: {crossing['sentence']}"
            yield Reason(Ground.BREACHED_LATER, crossing["key"], sentence, outcome.entry_number)


def _loosened(decision: Decision, timeline: Timeline) -> Iterator[Reason]:
    since = decision.created_at - LOOSENED_WITHIN
    venture_id = decision.venture_id
    for key in filter(gate.is_limit, timeline.keys):
        then = timeline.before(decision.entry_number, key, venture_id)
        # The strictest value of those 30 days, with the change that first gave it up.
        strictest: Any = None
        for change in timeline.changes(key, venture_id, since, decision.entry_number):
            old = timeline.before(change.entry_number, key, venture_id)
            new = timeline.before(change.entry_number + 1, key, venture_id)
            given_up = is_looser(key, old, new) and is_looser(key, old, then)
            if given_up and (strictest is None or is_looser(key, old, strictest[0])):
                strictest = old, change
        if strictest:
            old, change = strictest
            notation = decision.chairman.notation
            was, now = (
                "no limit" if value is None else keys.show_value(key, value, notation)
                for value in (old, then)
            )
            yield Reason(
                Ground.LOOSENED,
                key,
                f"{gate.limit_label(key)} went from {was} to {now}, "
                f"{_span(decision.created_at - change.set_at)} before, by "
                f"{change.set_by or 'the system'}.{_under_earlier_limit(decision, key, old)}",
                decision.entry_number,
            )


def _span(gap: timedelta) -> str:
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(gap.total_seconds() // seconds)) > 0:
            return f"{count} {unit}{'s' * (count > 1)}"
    return "under a minute"


def _under_earlier_limit(decision: Decision, key: str, value: Any) -> str:
    earlier = replace(decision.inputs, limits={key: gate.Limit(value)})
    try:
        result = check_option(earlier.option, earlier)
    except gate.FigureError:
        return ""
    return {
        gate.Status.BREACH: " It would have breached the earlier limit.",
        gate.Status.OK: " It would have met the earlier limit too.",
    }.get(result.findings[0].status, "")
