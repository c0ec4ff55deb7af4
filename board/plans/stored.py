"""What the database holds for a session: its venture's position and limits, and its checks."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from django.utils import timezone

from board.llm.interface import Fact
from board.models import USER, PlanCheck, Session
from board.plans.reading.amounts import PlanAmount
from board.plans.venture_facts import date_fact, venture_facts, venture_in_a_line
from preferences import checks, gate
from preferences.base.amounts import Notation
from preferences.forecast import Outlook
from preferences.models import Chairman, User, Venture
from preferences.state.ventures import killed_by
from preferences.ventures import confidential, positions

_MOST_VENTURES = 8
_KILLED = Fact("commitment", "The chairman has decided to end this venture.")


def notation_of(session: Session) -> Notation:
    return session.chairman.notation if session.chairman else Notation()


def today_in(session: Session) -> date:
    return session.chairman.today() if session.chairman else timezone.localdate()


def inputs_for(session: Session) -> gate.GateInput:
    """What a plan in this session is held against. A teammate on no venture has no limits."""
    if session.chairman:
        return checks.standing(chairman=session.chairman, venture=session.venture).inputs
    return gate.GateInput({}, {}, gate.Position(outlook=Outlook(today_in(session))))


def _shown(result: gate.GateResult, user: User, chairman: Chairman | None) -> gate.GateResult:
    if chairman is None or confidential.sees_portfolio(user, chairman):
        return result
    return confidential.without_other_ventures(result)


def position_in(session: Session, inputs: gate.GateInput) -> gate.GateResult:
    return _shown(gate.evaluate_position(inputs), session.owner, session.chairman)


def brief_of(session: Session, inputs: gate.GateInput) -> tuple[Fact, ...]:
    if session.venture:
        facts = tuple(venture_facts(position_in(session, inputs)))
        return (*facts, _KILLED) if killed_by(session.venture) else facts
    today = date_fact(today_in(session), inputs.notation)
    lines = _ventures_of(session.chairman) if session.chairman else []
    return (today, *(lines or [Fact("unknown", "No cash, costs or revenue are on record.")]))


def shared_brief(venture: Venture) -> tuple[Fact, ...]:
    """For a draft or a ballot, whose words anyone on the venture may come to read."""
    inputs = checks.standing(chairman=venture.chairman, venture=venture).inputs
    return tuple(venture_facts(confidential.without_other_ventures(gate.evaluate_position(inputs))))


def _ventures_of(chairman: Chairman) -> list[Fact]:
    portfolio = positions.portfolio_of(chairman)
    active = chairman.ventures.filter(archived_at=None).exclude(pk__in=portfolio.killed)
    ventures = list(active.order_by("name"))
    lines = []
    for venture in ventures[:_MOST_VENTURES]:
        inputs = gate.GateInput({}, {}, portfolio.position(venture), notation=chairman.notation)
        lines.append(venture_in_a_line(venture.name[:60], gate.evaluate_position(inputs)))
    if unlisted := ventures[_MOST_VENTURES:]:
        lines.append(Fact("unknown", f"{len(unlisted)} more ventures are not listed."))
    return lines


def result_of(check: PlanCheck) -> gate.GateResult | None:
    """Derived again from the inputs as they stood. None while an amount is unsettled."""
    if check.gate_inputs is None:
        return None
    result = gate.evaluate(gate.GateInput.restore(check.gate_inputs, check.limits))
    return _shown(result, check.session.owner, check.session.chairman)


def amounts_in(check: PlanCheck) -> list[PlanAmount]:
    return [PlanAmount.restore(amount) for amount in check.amounts]


def still_ahead(amounts: Iterable[PlanAmount], today: date) -> list[PlanAmount]:
    """An earlier plan as of today: what was to start by now starts now, and what ended is gone."""
    return [
        replace(amount, starts_on=None)
        if amount.starts_on and amount.starts_on <= today
        else amount
        for amount in amounts
        if not (amount.ends_on and amount.ends_on < today)
    ]


def last_users_check(session: Session) -> PlanCheck | None:
    return session.plan_checks.filter(asked_by=USER).last() if session.checks_revision else None


def checks_in(session: Session) -> list[PlanCheck]:
    return list(session.plan_checks.all()) if session.checks_revision else []
