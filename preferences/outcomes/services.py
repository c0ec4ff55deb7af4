"""Bringing a decision back on a date, and recording how it turned out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.forms import model_to_dict

from preferences import gate, ledger
from preferences.accounts import access
from preferences.base.amounts import plain
from preferences.base.text import bounded_text, required_line
from preferences.errors import Conflict, Refused
from preferences.gate import LONGEST_NAME, ORDERINGS
from preferences.models import (
    Actor,
    Author,
    Chairman,
    Decision,
    Outcome,
    OutcomeResult,
    Review,
    Ruling,
    Tripwire,
)
from preferences.outcomes.crossings import crossings
from preferences.state.decisions import reopened_decisions
from preferences.state.ventures import going_on

MOST_TRIPWIRES = 10
MOST_ACTUALS = 50
LATEST_YEAR = 2999
ASK_AGAIN_AFTER = timedelta(days=30)
_GOES_ON = (Ruling.PROCEED, Ruling.PIVOT, Ruling.FIX)


@dataclass(frozen=True)
class TripwireSpec:
    """A tripwire to set: reopen if `figure` is `op` `value`. With no date it takes the review's."""

    figure: str
    op: str
    value: object
    date: "date | None" = None


@transaction.atomic
def plan_review(
    *,
    decision: Decision,
    review_date: date | None,
    tripwires: Sequence[TripwireSpec] = (),
    success_test: str | None = None,
    by: Actor | None,
) -> Review:
    """Set when a decision comes back, in place of any earlier plan. `by=None` is the system.

    With no `success_test`, the one that was set before stays.
    """
    if by is not None:
        access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    _refuse_superseded(decision)
    if len(tripwires) > MOST_TRIPWIRES:
        raise Refused(f"A decision can have at most {MOST_TRIPWIRES} tripwires.")
    review, _ = Review.objects.get_or_create(decision=decision)
    wires = [_tripwire(review, wire, review_date) for wire in tripwires]
    dates = {wire.date for wire in wires} | ({review_date} if review_date else set())
    for day in dates - _dates(review):
        _check_date(day, chairman)
    if success_test is not None:
        test = bounded_text(success_test, what="A test of success", most=2000)
        if review.success_test and test != review.success_test:
            raise Conflict("The test of success stays as it was, once it is on record.")
        review.success_test = test
    # A date that already has its outcome must not fall due again because the plan was saved.
    answered = _dates(review) - {day for day in dates if review.due_on and day >= review.due_on}
    review.review_date = review_date
    review.due_on = min(dates - answered, default=None)
    _save_plan(review, wires, by or Author())
    decision.review = review
    return review


def carry_plan_over(*, correction: Decision, by: Author) -> None:
    """Call it in the transaction that records a correction: what was watched is watched still."""
    earlier = Review.objects.filter(decision=correction.supersedes_id).first()
    if earlier is None or correction.decision not in _GOES_ON:
        return
    wires = list(earlier.tripwires.all())
    if not (wires or earlier.due_on):
        return
    today = correction.chairman.today()
    ahead = earlier.review_date if earlier.review_date and earlier.review_date > today else None
    review_date = ahead or today + ASK_AGAIN_AFTER
    due_on = min([review_date, *(wire.date for wire in wires if wire.date > today)])
    review = Review(
        decision=correction,
        review_date=review_date,
        due_on=due_on,
        success_test=earlier.success_test,
    )
    copies = [Tripwire(review=review, **_columns(wire)) for wire in wires]
    _save_plan(review, copies, by)


def option_to_decide_again(decision: Decision) -> gate.OptionInput:
    """The decision's option, with the latest outcome's figures in place of the planned ones."""
    latest = decision.outcomes.first()
    actuals = latest.actuals if latest else {}
    # Code derives some figures, and cash is the venture's own.
    not_typed = {"cash", *(name for name, figure in gate.FIGURES.items() if figure.formula)}
    typed = {name: value for name, value in actuals.items() if name not in not_typed}
    return decision.inputs.option.with_figures(typed)


def _columns(wire: Tripwire) -> dict[str, Any]:
    return model_to_dict(wire, ["figure", "op", "value", "date"])


def _save_plan(review: Review, wires: Sequence[Tripwire], by: Author) -> None:
    decision = review.decision
    review.save()
    review.tripwires.all().delete()
    Tripwire.objects.bulk_create(wires)
    ledger.append(
        chairman=decision.chairman,
        kind="review_planned",
        subject_id=decision.pk,
        content={
            "venture_id": decision.venture_id,
            "success_test": review.success_test,
            "review_date": review.review_date,
            "due_on": review.due_on,
            "tripwires": [_columns(wire) for wire in wires],
        },
        by=by,
    )


@transaction.atomic
def record_outcome(
    *,
    decision: Decision,
    result: str,
    actuals: Mapping[str, object] | None = None,
    note: str = "",
    next_review_date: date | None = None,
    by: Actor,
) -> Outcome:
    """An actual figure that crosses a tripwire or a limit reopens the decision.

    The latest outcome counts, so one that crosses nothing closes it again.

    "Too early" brings the decision back: on `next_review_date`, or on the review date if that
    is still ahead, or else in 30 days.
    """
    access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    _refuse_superseded(decision)
    if result not in OutcomeResult.values:
        raise Refused(f"A result must be one of {', '.join(OutcomeResult.values)}.")
    today = chairman.today()
    numbers = _numbers(actuals or {})
    if next_review_date:
        _check_date(next_review_date, chairman)
        if next_review_date == today:
            raise Refused("The next review must be after today.")
    review, _ = Review.objects.get_or_create(decision=decision)
    outcome = Outcome(
        id=uuid4(),
        decision=decision,
        result=OutcomeResult(result).value,
        stored_actuals={name: plain(value) for name, value in numbers.items()},
        note=bounded_text(note, what="A note", most=5000),
        crossed=[asdict(crossing) for crossing in crossings(decision, review, numbers, today)],
        recorded_by=by.user,
    )
    ahead = review.review_date is not None and review.review_date > today
    if next_review_date:
        # A tripwire whose date has come already counts, and goes on counting.
        if ahead and review.review_date:
            review.tripwires.filter(date=review.review_date).update(date=next_review_date)
        review.review_date = next_review_date
    elif result == OutcomeResult.TOO_EARLY and not ahead:
        review.review_date = today + ASK_AGAIN_AFTER
    elif result != OutcomeResult.TOO_EARLY and ahead:
        review.review_date = today
    review.due_on = min((day for day in _dates(review) if day > today), default=None)
    entry = ledger.append(
        chairman=chairman,
        kind="outcome",
        subject_id=outcome.pk,
        content={
            "decision_id": decision.pk,
            "venture_id": decision.venture_id,
            "result": outcome.result,
            "actuals": outcome.stored_actuals,
            "note": outcome.note,
            "crossed": outcome.crossed,
            "review_date": review.review_date,
            "next_review_date": review.due_on,
            "tripwires": [_columns(wire) for wire in review.tripwires.order_by("pk")],
        },
        by=by,
    )
    outcome.entry_number = entry.number
    outcome.created_at = entry.created_at
    outcome.save()
    review.result = outcome.result
    review.reopened_at = entry.created_at if outcome.crossed else None
    if outcome.crossed:
        review.upheld_reason = ""
    review.save()
    decision.review = review
    return outcome


@transaction.atomic
def uphold(*, decision: Decision, reason: str, by: Actor) -> Review:
    """Let a reopened decision stand. Superseding or ending it closes it too."""
    access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    _refuse_superseded(decision)
    review = Review.objects.filter(decision=decision, decision__in=reopened_decisions()).first()
    if review is None:
        raise Conflict("This decision is not reopened.")
    review.reopened_at = None
    review.upheld_reason = required_line(reason, what="The reason to let it stand", most=2000)
    review.save()
    ledger.append(
        chairman=chairman,
        kind="decision_upheld",
        subject_id=decision.pk,
        content={"venture_id": decision.venture_id, "reason": review.upheld_reason},
        by=by,
    )
    decision.review = review
    return review


def review_of(decision: Decision) -> Review:
    """An unsaved, empty one if nothing was planned or recorded."""
    return Review.objects.filter(decision=decision).first() or Review(decision_id=decision.pk)


def live_reviews() -> QuerySet[Review]:
    """Those of decisions that still stand, on ventures that are neither killed nor archived."""
    found = Review.objects.filter(decision__superseded_by=None, decision__venture__in=going_on())
    return found.select_related("decision__venture", "decision__chairman__user")


def reviews_due(chairman: Chairman) -> QuerySet[Review]:
    found = live_reviews().filter(decision__chairman=chairman, due_on__lte=chairman.today())
    return found.order_by("due_on", "decision__entry_number")


def reopened(chairman: Chairman) -> QuerySet[Review]:
    found = live_reviews().filter(decision__in=reopened_decisions().filter(chairman=chairman))
    return found.order_by("reopened_at")


def _refuse_superseded(decision: Decision) -> None:
    if Decision.objects.filter(supersedes=decision).exists():
        raise Conflict(f"“{decision}” is superseded. Use the newer decision.")


def _dates(review: Review) -> set[date]:
    dates = set(review.tripwires.values_list("date", flat=True))
    return dates | {review.review_date} if review.review_date else dates


def _check_date(day: date, chairman: Chairman) -> None:
    if day < chairman.today():
        raise Refused(f"A review or a tripwire cannot be dated in the past, as {day} is.")
    if day.year > LATEST_YEAR:
        raise Refused(f"A review or a tripwire must be dated no later than {LATEST_YEAR}.")


def _figure_name(name: str, *, what: str) -> str:
    name = required_line(name, what=what, most=LONGEST_NAME)
    if name in gate.FIGURES and gate.FIGURES[name].unit is None:
        raise Refused(f"{what} must be one that is a number, and {name} is a list.")
    return name


def _tripwire(review: Review, wire: TripwireSpec, review_date: date | None) -> Tripwire:
    figure = _figure_name(wire.figure, what="A tripwire's figure")
    value = gate.to_decimal(wire.value)
    day = wire.date or review_date
    if wire.op not in ORDERINGS:
        raise Refused(f"A tripwire's op must be one of {', '.join(ORDERINGS)}.")
    if value is None:
        raise Refused(f"The tripwire on {figure} needs a number as its value.")
    if day is None:
        raise Refused(f"The tripwire on {figure} needs a date, or the decision a review date.")
    return Tripwire(review=review, figure=figure, op=wire.op, value=value, date=day)


def _numbers(actuals: Mapping[str, object]) -> dict[str, Decimal]:
    if len(actuals) > MOST_ACTUALS:
        raise Refused(f"An outcome can have at most {MOST_ACTUALS} figures.")
    numbers = {}
    for given, value in actuals.items():
        name = _figure_name(given, what="An actual figure")
        if (number := gate.to_decimal(value)) is not None:
            numbers[name] = number
        elif value is not None:
            raise Refused(f"The actual {name} must be a number.")
    return numbers
