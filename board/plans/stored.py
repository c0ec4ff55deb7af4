"""The checks that the database holds for a session."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import lru_cache

from django.utils import timezone

from board.models import USER, PlanCheck, Session
from board.plans.reading.amounts import PlanAmount
from preferences import gate
from preferences.base.amounts import Notation
from preferences.ventures import confidential


def notation_of(session: Session) -> Notation:
    return session.chairman.notation if session.chairman else Notation()


def today_in(session: Session) -> date:
    return session.chairman.today() if session.chairman else timezone.localdate()


def result_of(check: PlanCheck) -> gate.GateResult | None:
    """Derived again from the inputs as they stood. None while an amount is unsettled."""
    if check.gate_inputs is None:
        return None
    chairman = check.session.chairman
    sees_portfolio = not chairman or confidential.sees_portfolio(check.session.owner, chairman)
    return _derive(json.dumps([check.gate_inputs, check.limits]), sees_portfolio)


@lru_cache(maxsize=256)
def _derive(inputs_and_limits: str, sees_portfolio: bool) -> gate.GateResult:
    """The prompt, each open page and the tracing of figures all ask for the same result."""
    result = gate.evaluate(gate.GateInput.restore(*json.loads(inputs_and_limits)))
    return result if sees_portfolio else confidential.without_other_ventures(result)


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
