"""The decisions that went ahead on anything but a clean pass under settled limits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import models

from preferences import gate, keys
from preferences.audit.loosening import is_looser
from preferences.audit.past import Timeline
from preferences.audit.search import Filters, find_decisions, walk
from preferences.checks import check_option
from preferences.models import Decision, Ruling, User
from preferences.state.decisions import with_state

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


@dataclass(frozen=True, slots=True)
class Flagged:
    decision: Decision
    reasons: list[Reason]


def find_exceptions(
    user: User, filters: Filters, *, ground: str | None = None, after: Decision | None = None
) -> Iterator[Flagged]:
    """Newest first. `ground` and the filters' key keep the decisions that have such a reason."""
    key = filters.key
    found = find_decisions(user, replace(filters, key=None)).filter(decision=Ruling.PROCEED)
    found = (
        with_state(found).select_related("venture", "chairman__user").prefetch_related("outcomes")
    )
    timelines: dict[UUID, Timeline] = {}
    for decision in walk(found, after):
        if decision.chairman_id not in timelines:
            timelines[decision.chairman_id] = Timeline(decision.chairman)
        reasons = [*_from_findings(decision), *_loosened(decision, timelines[decision.chairman_id])]
        if decision.decided_by_id is None:
            reasons.append(Reason(Ground.SYSTEM, None, "No person looked at it first."))
        reasons += _breached_later(decision)
        on_ground = [reason for reason in reasons if not ground or reason.ground == ground]
        if any(not key or reason.key == key for reason in on_ground):
            yield Flagged(decision, reasons)


def _from_findings(decision: Decision) -> Iterator[Reason]:
    no_money = decision.gate_inputs.get("no_money")
    for finding in decision.findings:
        sentence = f"{finding['label']}: {finding['sentence']}"
        ground = _BY_STATUS.get(finding["status"])
        if ground and not (no_money and ground is Ground.NOT_APPLICABLE):
            yield Reason(ground, finding["key"], sentence)
        if "understated" in finding and finding["status"] != "advisory":
            yield Reason(Ground.UNDERSTATED, finding["key"], sentence)
    binding = {finding["key"] for finding in decision.findings if finding["status"] != "advisory"}
    if binding <= {gate.CASH} and not no_money:
        yield Reason(Ground.UNCHECKED, None, "No limit was in force.")


def _breached_later(decision: Decision) -> Iterator[Reason]:
    """From every outcome, so that a later and better one does not hide a breach."""
    for outcome in decision.outcomes.all():
        for crossing in outcome.crossed:
            if crossing["kind"] != "limit":
                continue
            day = decision.chairman.day_of(outcome.created_at)
            sentence = f"Recorded on {day}: {crossing['sentence']}"
            yield Reason(Ground.BREACHED_LATER, crossing["key"], sentence)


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
