"""Writing the checks of a session: from a message, from a model, or from the card."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.db import transaction
from django.db.models import F

from board import access
from board.models import Message, PlanCheck, Session
from board.plans import stored
from board.plans.preview import is_settled, preview, stated_position
from board.plans.reading.amounts import PlanAmount
from board.plans.reading.revising import plan_after
from board.plans.situation import situation_of
from board.sessions import services as sessions
from preferences import gate
from preferences.errors import Conflict, Refused
from preferences.forecast import Line
from preferences.models import Actor
from preferences.ventures import baselines


def check_message(
    session: Session, message: Message, read: Sequence[PlanAmount], against: gate.GateInput
) -> PlanCheck | None:
    """Call it in the transaction that stores the message, which saves the locked session."""
    today = stored.today_in(session)
    written = [replace(amount, message=message.number) for amount in read]
    last = stored.last_users_check(session)
    earlier = stored.still_ahead(stored.amounts_in(last), today) if last else []
    amounts = plan_after(message.text, written, earlier, today)
    if amounts is None:
        return None

    check = PlanCheck(session=session, exchange=message.exchange, after=message.number)
    try:
        _fill(check, amounts, against)
    except Refused:
        # Such as a start in thirty years. The message still stands, and the board answers it.
        return None
    session.checks_revision += 1
    check.revision = session.checks_revision
    check.heard = check.gate_inputs is not None  # It goes to the board with this message.
    check.save(force_insert=True)
    return check


def _fill(
    check: PlanCheck,
    amounts: Sequence[PlanAmount],
    against: gate.GateInput,
    lines: Sequence[Line] = (),
) -> None:
    check.amounts = [amount.stored() for amount in amounts]
    check.gate_inputs = None
    check.heard = False
    if lines or (is_settled(amounts) and any(amount.is_planned for amount in amounts)):
        previewed = preview(amounts, against, lines)
        check.gate_inputs = previewed.inputs.stored()
        check.limits = previewed.inputs.snapshot()
        check.assumed = list(previewed.assumed)
        stored.result_of(check)  # It refuses what the gate cannot judge.


@transaction.atomic
def rewrite(check: PlanCheck, amounts: Sequence[PlanAmount], lines: Sequence[Line] = ()) -> None:
    """Check these amounts as things stand now. Only for a write that is already authorised."""
    session = check.session
    sessions.revise(session.pk, checks_revision=F("checks_revision") + 1)
    _fill(check, amounts, situation_of(session).inputs, lines)
    check.revision = Session.objects.values_list("checks_revision", flat=True).get(pk=session.pk)
    check.save()


def own_check(session_id: UUID, check_id: UUID, by: Actor) -> PlanCheck:
    session = access.session_for(by.writer(), session_id)
    return access.get_or_missing(session.plan_checks.all(), check_id, "There is no such check.")


def change_check(
    *, session_id: UUID, check_id: UUID, amounts: Sequence[PlanAmount], by: Actor
) -> PlanCheck:
    """The board hears of the change with the next message."""
    check = own_check(session_id, check_id, by)
    rewrite(check, amounts)
    return check


@transaction.atomic
def adopt_baseline(*, session_id: UUID, check_id: UUID, by: Actor) -> PlanCheck:
    """Make the position that the user stated in the talk the venture's first baseline."""
    check = own_check(session_id, check_id, by)
    venture = check.session.venture
    amounts = stored.amounts_in(check)
    stated = stated_position(amounts)
    if venture is None or stated is None:
        raise Conflict("This check states no cash for a venture.")
    venture.chairman.lock()
    if not venture.baselines.exists():
        baselines.set_baseline(venture=venture, **vars(stated), by=by)
    rewrite(check, amounts)
    return check
