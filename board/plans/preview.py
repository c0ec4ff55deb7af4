"""Pure: holds a plan from the talk against a venture's limits. It records nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import groupby

from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence, Subject
from preferences import gate
from preferences.base.amounts import Notation, format_amount
from preferences.checks import check_option
from preferences.forecast import AMOUNTS, Line, loan

_DRAWDOWN = "risk.max_drawdown_pct"


@dataclass(frozen=True)
class PlanPreview:
    inputs: gate.GateInput
    #: What was taken for granted, in sentences for the user.
    assumed: tuple[str, ...]

    @property
    def result(self) -> gate.GateResult:
        """Raises Refused."""
        return gate.evaluate(self.inputs)


@dataclass(frozen=True)
class StatedPosition:
    """What the user said in the talk of how the venture stands."""

    cash: Decimal
    monthly_cost: Decimal | None
    monthly_revenue: Decimal | None


def is_settled(amounts: Sequence[PlanAmount]) -> bool:
    return all(amount.role is not None for amount in amounts)


def schedule_of(amounts: Sequence[PlanAmount], today: date) -> tuple[Line, ...]:
    """One line for each loan with known terms, and one for each pair of first and last days."""

    def dates(amount: PlanAmount) -> tuple[date, date]:
        return amount.starts_on or date.min, amount.ends_on or date.max

    loans = {amount: _as_loan(amount, today) for amount in amounts}
    lines = [line for line in loans.values() if line]
    planned = sorted((one for one in amounts if one.is_planned and not loans[one]), key=dates)
    for _, group in groupby(planned, key=dates):
        together = list(group)
        sums = dict.fromkeys(AMOUNTS, gate.ZERO)
        for name, change in map(_effect, together):
            sums[name] += change
        cost, revenue, once, cash_in = sums.values()
        first = together[0]
        lines.append(Line("", first.starts_on, first.ends_on, cost, revenue, once, cash_in))
    return tuple(lines)


def _as_loan(amount: PlanAmount, today: date) -> Line | None:
    is_lent = amount.role is AmountRole.OFFERED and not amount.recurs
    if not is_lent or amount.yearly_rate_pct is None or not amount.term_months:
        return None
    return loan(
        amount=amount.total,
        yearly_rate_pct=amount.yearly_rate_pct,
        term_months=amount.term_months,
        today=today,
        starts_on=amount.starts_on,
    )


def _of_loans(amounts: Sequence[PlanAmount], today: date) -> Iterator[str]:
    for amount in amounts:
        if _as_loan(amount, today):
            yield (
                f"The loan is repaid in {amount.term_months} equal monthly amounts, "
                f"at {amount.yearly_rate_pct}% a year."
            )
        elif amount.is_loan and amount.role is AmountRole.OFFERED:
            yield "No repayment is worked out for the loan. One counts only if it is listed."


def _effect(amount: PlanAmount) -> tuple[str, Decimal]:
    is_cost = amount.role is AmountRole.COST
    if not amount.recurs:
        is_paid = is_cost or amount.total < 0
        return "one_off_cost" if is_paid else "cash_in", abs(amount.total)
    if is_cost or amount.role is AmountRole.SAVING:
        return "monthly_cost", amount.total if is_cost else -amount.total
    return "monthly_revenue", amount.total


def amounts_of(lines: Sequence[Line], notation: Notation) -> Iterator[PlanAmount]:
    """A schedule that a model gave, as amounts that the user can change. They have no words."""
    for place, line in enumerate(lines):
        parts = (
            (line.monthly_cost, AmountRole.COST, Recurrence.MONTH),
            (line.monthly_revenue, AmountRole.INCOME, Recurrence.MONTH),
            (line.one_off_cost, AmountRole.COST, Recurrence.ONCE),
            (line.cash_in, AmountRole.OFFERED, Recurrence.ONCE),
        )
        for part, (value, role, recurrence) in enumerate(parts):
            if value < 0 and role is AmountRole.COST:
                value = -value
                role = AmountRole.SAVING
            if value:
                start = place * len(parts) + part
                text = format_amount(value, notation)
                amount = PlanAmount(text, start, start, value, role, recurrence)
                yield replace(amount, starts_on=line.starts_on, ends_on=line.ends_on)


def totals(lines: Sequence[Line]) -> dict[str, Decimal]:
    return {name: sum((getattr(line, name) for line in lines), gate.ZERO) for name in AMOUNTS}


def stated_position(amounts: Sequence[PlanAmount]) -> StatedPosition | None:
    stated = {
        amount.subject: amount.total
        for amount in amounts
        if amount.role is AmountRole.BACKGROUND
        and amount.recurs != (amount.subject is Subject.CASH)
    }
    if Subject.CASH not in stated:
        return None
    cost = stated.get(Subject.COSTS)
    revenue = stated.get(Subject.REVENUE)
    if cost is None and Subject.BURN in stated:
        cost = stated[Subject.BURN] + (revenue or 0)
    # Revenue with no cost beside it would make any plan look affordable.
    return StatedPosition(stated[Subject.CASH], cost, None if cost is None else revenue)


def preview(
    amounts: Sequence[PlanAmount], against: gate.GateInput, lines: Sequence[Line] = ()
) -> PlanPreview:
    """`lines` stand in for the amounts' own schedule. Raises Refused."""
    assumed = [amount.assumed for amount in amounts if amount.is_planned and amount.assumed]
    against = _with_stated_position(against, amounts, assumed)
    outlook = against.position.outlook
    assert outlook is not None
    assumed += _of_loans(amounts, outlook.today)
    option = gate.OptionInput({}, schedule=tuple(lines) or schedule_of(amounts, outlook.today))
    if _DRAWDOWN in against.limits:
        forecast = check_option(option, replace(against, limits={})).forecast
        if forecast:
            option = replace(option, figures={"drawdown_pct": forecast.drawdown_pct})
    inputs = against.with_option(option)

    undated = [line for line in inputs.lines if not (line.starts_on or line.ends_on)]
    if any(line.monthly_cost or line.monthly_revenue for line in undated):
        assumed.append("With no date given, it starts now and does not end.")
    return PlanPreview(inputs, tuple(dict.fromkeys(assumed)))


def _with_stated_position(
    against: gate.GateInput, amounts: Sequence[PlanAmount], assumed: list[str]
) -> gate.GateInput:
    stated = stated_position(amounts)
    position = against.position
    if stated is None:
        return against

    cash = format_amount(stated.cash, against.notation)
    if position.cash is not None:
        if abs(position.cash - stated.cash) > abs(position.cash) / 20:
            known = format_amount(position.cash, against.notation, places=0)
            assumed.append(
                f"The venture's figures give cash of {known}, not {cash}. They are used."
            )
        return against

    assumed.append(f"Cash is the {cash} that you named.")
    if stated.monthly_cost is None:
        assumed.append("Today's costs are not known, so the rest is taken to break even.")
    position = replace(
        position,
        cash=stated.cash,
        monthly_cost=position.monthly_cost + (stated.monthly_cost or 0),
        monthly_revenue=position.monthly_revenue + (stated.monthly_revenue or 0),
    )
    return replace(against, position=position)
