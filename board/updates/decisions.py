"""An update's decisions, outcomes and exceptions, and what they have set for later.

Of a proposal, only its question and its chosen option's title are read. Findings are read as for
no reader in particular, which leaves out what the other ventures cost.
"""

from collections.abc import Iterator, Sequence
from datetime import date

from django.db.models import QuerySet

from board.plans import phrases
from board.updates import schemas
from board.updates.periods import UpdatePeriod
from preferences import gate
from preferences.audit.exceptions import Ground, Reason, exceptions_among
from preferences.audit.findings import sign_offs
from preferences.base.months import shifted
from preferences.decisions import derive_again
from preferences.decisions.display import describe_line
from preferences.forecast import AMOUNTS, Line
from preferences.models import Closing, Decision, Outcome, OutcomeResult, Ruling, Venture
from preferences.outcomes.services import live_reviews, review_of
from preferences.state.decisions import state_of, with_state
from preferences.ventures import confidential

MOST_SINCE = 5
MONTHS_OF_EVENTS = 12


def question_and_title(decision: Decision) -> tuple[str, str]:
    """There is no question unless one option of a proposal was chosen, and has a name.

    One that was made from a check in the talk is called by its money, which tells a reader nothing.
    """
    minutes = decision.entry.document["content"]["attachment"] or {}
    if minutes.get("kind") == "minutes":
        for option in minutes["options"]:
            if option["id"] == minutes["chosen_id"] and option["title"] != _money_of(decision):
                return minutes["question"], option["title"]
    return "", decision.title


def _lines_of(inputs: gate.GateInput) -> Sequence[Line]:
    return inputs.lines or [gate.plain_line(gate.clean_figures(inputs.figures))]


def _money_of(decision: Decision) -> str:
    inputs = decision.inputs
    return "; ".join(phrases.line(line, inputs.notation) for line in _lines_of(inputs))


def title_of(decision: Decision) -> str:
    return question_and_title(decision)[1]


def _made_in(venture: Venture, period: UpdatePeriod) -> QuerySet[Decision]:
    return venture.decisions.filter(created_at__range=period.moments(venture.chairman))


def decided_in(venture: Venture, period: UpdatePeriod) -> list[schemas.UpdateDecision]:
    found = with_state(_made_in(venture, period)).order_by("entry_number")
    return [_decision(decision) for decision in found]


def decided_since(venture: Venture, period: UpdatePeriod) -> list[schemas.UpdateDecision]:
    _, end = period.moments(venture.chairman)
    found = with_state(venture.decisions.filter(created_at__gt=end, superseded_by=None))
    return [_decision(decision) for decision in found.order_by("-entry_number")[:MOST_SINCE]][::-1]


def _decision(decision: Decision) -> schemas.UpdateDecision:
    state = state_of(decision)
    question, title = question_and_title(decision)
    inputs = decision.inputs
    return schemas.UpdateDecision(
        id=decision.pk,
        decided_on=decision.venture.chairman.day_of(decision.created_at),
        title=title,
        question=question,
        decision=Ruling(decision.decision),
        reason=decision.override_reason,
        money=[
            describe_line(line, inputs.notation)
            for line in _lines_of(inputs)
            if any(getattr(line, name) for name in AMOUNTS)
        ],
        status=state.status,
        supersedes_entry=decision.supersedes.entry_number if decision.supersedes else None,
        superseded_by_entry=state.superseded_by.entry_number if state.superseded_by else None,
        entry_number=decision.entry_number,
    )


def outcomes_in(venture: Venture, period: UpdatePeriod) -> list[schemas.UpdateOutcome]:
    """Of each decision, the latest that was recorded in the period."""
    found = Outcome.objects.filter(
        decision__venture=venture, created_at__range=period.moments(venture.chairman)
    )
    in_order = found.select_related("decision").order_by("entry_number")
    latest = {outcome.decision_id: outcome for outcome in in_order}
    return [_outcome(outcome, venture) for outcome in latest.values()]


def _outcome(outcome: Outcome, venture: Venture) -> schemas.UpdateOutcome:
    decision = outcome.decision
    # The cash among a decision's figures is what the venture had then, and no plan.
    planned = {name: gate.to_decimal(value) for name, value in decision.figures.items()}
    planned["cash"] = None
    return schemas.UpdateOutcome(
        decision_id=decision.pk,
        title=title_of(decision),
        recorded_on=venture.chairman.day_of(outcome.created_at),
        result=OutcomeResult(outcome.result),
        success_test=review_of(decision).success_test,
        note=outcome.note,
        figures=[
            schemas.UpdateActual(name, actual, planned.get(name))
            for name, actual in outcome.actuals.items()
        ],
        crossed=[found["sentence"] for found in confidential.crossed_as_seen_by(outcome, None)],
        entry_number=outcome.entry_number,
    )


def exceptions_in(venture: Venture, period: UpdatePeriod) -> list[schemas.UpdateException]:
    found = exceptions_among(_made_in(venture, period))
    return [
        schemas.UpdateException(
            decision_id=flagged.decision.pk,
            title=title_of(flagged.decision),
            superseded=state_of(flagged.decision).superseded_by is not None,
            grounds=[
                schemas.UpdateGround(
                    reason.ground.value, reason.key, _sentence(reason, flagged.decision)
                )
                for reason in flagged.reasons
            ],
            status=flagged.status,
            accepted_by=None if flagged.is_open else flagged.notes[-1].by_name,
        )
        for flagged in sorted(found, key=lambda flagged: flagged.decision.entry_number)
    ]


def _sentence(reason: Reason, decision: Decision) -> str:
    """The gate's advice on how to pass was for the day of the decision, and is left out."""
    if reason.ground in (Ground.OVERRIDDEN, Ground.WAIVED) and reason.key != gate.PORTFOLIO:
        result = derive_again(decision)
        for finding in result.findings:
            if finding.key == reason.key and finding.code is gate.FindingCode.OUTSIDE:
                return f"{gate.describe_comparison(finding, result.inputs.notation)}."
    if reason.key and reason.ground in (Ground.NOT_APPLICABLE, Ground.UNCHECKED):
        return f"The limit “{gate.limit_label(reason.key)}”."
    return reason.sentence


def sign_offs_in(venture: Venture, period: UpdatePeriod) -> list[schemas.UpdateSignOff]:
    return [
        schemas.UpdateSignOff(
            by=signed.sign_off.by_name,
            role=signed.sign_off.role,
            since=signed.sign_off.since,
            until=signed.sign_off.until,
            stands=signed.stands,
            sentence=signed.sentence,
            note=signed.sign_off.note,
            entry_number=signed.sign_off.entry_number,
        )
        for signed in sign_offs(venture, period.since, period.until)
    ]


def coming_up(venture: Venture) -> list[schemas.UpdateEvent]:
    today = venture.chairman.today()
    horizon = shifted(today, MONTHS_OF_EVENTS + 1)
    events = [*_money_events(venture, today), *_reviews(venture)]
    return sorted((event for event in events if event.day < horizon), key=lambda event: event.day)


def _money_events(venture: Venture, today: date) -> Iterator[schemas.UpdateEvent]:
    running = venture.commitments.filter(
        closed_as__in=["", Closing.ABSORBED], decision__superseded_by=None
    )
    for commitment in running.select_related("decision").order_by("decision__entry_number"):
        decision = commitment.decision
        for line in commitment.schedule:
            detail = f"{describe_line(line, venture.chairman.notation)}."
            if line.starts_on and line.starts_on > today:
                title = title_of(decision)
                yield schemas.UpdateEvent(line.starts_on, "starts", decision.pk, title, detail)
            elif line.ends_on and line.ends_on >= today:
                title = title_of(decision)
                yield schemas.UpdateEvent(line.ends_on, "ends", decision.pk, title, detail)


def _reviews(venture: Venture) -> Iterator[schemas.UpdateEvent]:
    for review in live_reviews().filter(decision__venture=venture, due_on__isnull=False):
        assert review.due_on is not None
        title = title_of(review.decision)
        yield schemas.UpdateEvent(review.due_on, "review", review.pk, title, review.success_test)
