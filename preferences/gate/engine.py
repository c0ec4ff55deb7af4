"""Holding an option against each limit in force."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Any

from preferences.base.numbers import EXACT, ZERO
from preferences.gate.dated_advice import Adviser
from preferences.gate.figures import FIGURES, FigureError, Value
from preferences.gate.inputs import GateInput, Limit, OptionInput
from preferences.gate.limits import CASH, LIMITS, RULE_PREFIX, STACK, VENDORS, LimitKind
from preferences.gate.money import FROM_MONTHLY_COST, Money
from preferences.gate.names import fold, read_directive
from preferences.gate.results import Finding, FindingCode, GateResult, Status, Verdict
from preferences.gate.rules import exact, holds, itemised, offenders, rule_unit
from preferences.gate.sentences import describe, describe_excess

_CASH = LimitKind(CASH, "", "cash_after", ">=", always_applies=True)
UNDERSTATED_BY = 5  # Points of drawdown.


def evaluate(inputs: GateInput) -> GateResult:
    """Give the verdict on one option, or raise FigureError. The limits must be valid values."""
    return _evaluate(inputs, excuses=True)


def evaluate_position(inputs: GateInput) -> GateResult:
    """How the venture stands with no option. What it breaches anyway is a breach here."""
    nothing = OptionInput({"monthly_cost": 0, "one_off_cost": 0})
    return _evaluate(inputs.with_option(nothing), excuses=False)


def _evaluate(inputs: GateInput, *, excuses: bool) -> GateResult:
    with localcontext(EXACT):
        money = Money(inputs)
        findings = [_finding(*check, money, excuses) for check in _checks(inputs.limits)]
        # With no binding limit nothing was checked, and that is not a pass.
        binds = any(finding.status is not Status.ADVISORY for finding in findings)
        cash_after = money.figures.get("cash_after")
        if money.excess_saving or (isinstance(cash_after, Decimal) and cash_after < 0):
            findings.append(_finding(_CASH, ZERO, Limit(0, "venture"), money, excuses))
    reached = {finding.verdict for finding in findings}
    reached.add(Verdict.PASS if binds else Verdict.INCOMPLETE)
    verdict = next(verdict for verdict in Verdict if verdict in reached)
    return GateResult(verdict, tuple(findings), money.figures, inputs)


def _checks(limits: Mapping[str, Limit]) -> Iterator[tuple[LimitKind, Any, Limit]]:
    for key, kind in LIMITS.items():
        if key in limits:
            yield kind, exact(limits[key].value), limits[key]
    for key in sorted(key for key in limits if key.startswith(RULE_PREFIX)):
        rule = limits[key].value
        if rule.get("enabled", True):
            kills = rule.get("on_breach") == "kill"
            kind = LimitKind(key, "", rule["figure"], rule["op"], kills, unit=rule_unit(rule))
            yield kind, exact(rule["limit"]), limits[key]


@dataclass(slots=True)
class _Observation:
    status: Status
    code: FindingCode
    names: tuple[str, ...] = ()
    problem: str = ""


def _finding(kind: LimitKind, bound: Any, limit: Limit, money: Money, excuses: bool) -> Finding:
    inputs = money.inputs
    figures = money.figures
    actual = money.actual(kind.key, kind.figure)
    try:
        if money.excess_saving and kind.figure in FROM_MONTHLY_COST:
            problem = describe_excess(money.excess_saving, inputs.notation)
            seen = _Observation(Status.UNKNOWN, FindingCode.EXCESS_SAVING, problem=problem)
        elif actual is None:
            seen = _missing(kind, inputs, figures)
        else:
            seen = _compare(kind, actual, bound, inputs)
    except FigureError as error:
        # A mere suggestion must not stop an option from being checked.
        if not limit.inferred:
            raise
        seen = _Observation(Status.UNKNOWN, FindingCode.UNREADABLE, problem=str(error))

    needed = fix = later = waiver = None
    if seen.code is FindingCode.OUTSIDE and kind.op in ("<=", ">=") and isinstance(actual, Decimal):
        needed = bound - actual
        if excuses and money.no_worse(kind.key, actual, bound):
            seen = _Observation(Status.NO_WORSE, FindingCode.OUTSIDE_ANYWAY)
        else:
            fix, later = Adviser(money, kind, bound, needed).fixes()
    elif kind.figure == "runway_months" and seen.code is FindingCode.WITHIN and money.stale:
        seen = _Observation(Status.UNKNOWN, FindingCode.STALE)
    status = Status.ADVISORY if limit.inferred else seen.status
    if status is Status.BREACH:
        waiver = next((waiver for waiver in inputs.waivers if waiver.key == kind.key), None)
    finding = Finding(
        key=kind.key,
        status=Status.WAIVED if waiver else status,
        limit=bound,
        actual=actual,
        scope=limit.scope,
        sentence="",
        figure=kind.figure,
        on_breach=Verdict.KILL if kind.kills else Verdict.FAIL,
        needed=needed,
        fix=fix,
        code=seen.code,
        op=kind.op,
        unit=kind.unit,
        names=seen.names,
        problem=seen.problem,
        waived_until=waiver.ends_on if waiver else None,
        later_start=later,
        understated=_understated(money) if kind.figure == "drawdown_pct" else None,
    )
    # Nobody holds it yet, and a copy by `replace` would slow the whole gate by a third.
    object.__setattr__(finding, "sentence", describe(finding, inputs.notation))
    return finding


def _understated(money: Money) -> Decimal | None:
    typed = money.figures.get("drawdown_pct")
    if not isinstance(typed, Decimal) or not money.has_forecast:
        return None
    computed = money.projection.drawdown_pct
    return computed if computed - typed > UNDERSTATED_BY else None


def _missing(kind: LimitKind, inputs: GateInput, figures: Mapping[str, Value]) -> _Observation:
    if inputs.no_money:
        return _Observation(Status.NOT_APPLICABLE, FindingCode.NO_MONEY)
    marked = kind.key in inputs.not_applicable
    if marked and not kind.always_applies:
        return _Observation(Status.NOT_APPLICABLE, FindingCode.MARKED)
    sources = FIGURES[kind.figure].sources if kind.figure in FIGURES else ()
    absent = tuple(name for name in sources or (kind.figure,) if name not in figures)
    code = FindingCode.CANNOT_BE_MARKED if marked else FindingCode.MISSING
    return _Observation(Status.UNKNOWN, code, absent)


def _compare(kind: LimitKind, actual: Value, bound: Any, inputs: GateInput) -> _Observation:
    if kind.key == STACK:
        assert isinstance(actual, tuple)
        allowed, banned = read_directive(bound)
        if ruled_out := tuple(name for name in actual if fold(name) in banned):
            return _Observation(Status.BREACH, FindingCode.STACK_RULED_OUT, ruled_out)
        if unsettled := tuple(name for name in actual if fold(name) not in allowed):
            return _Observation(Status.UNKNOWN, FindingCode.STACK_UNSETTLED, unsettled)
        return _Observation(Status.OK, FindingCode.STACK_FOLLOWED)
    if kind.key == VENDORS:
        if unlisted := tuple(map(str, offenders(kind.figure, actual, kind.op, bound))):
            return _Observation(Status.BREACH, FindingCode.VENDORS_UNLISTED, unlisted)
        code = FindingCode.VENDORS_APPROVED if actual else FindingCode.NO_VENDORS
        return _Observation(Status.OK, code)
    if inputs.format > 1:  # Format 1 took a text whole, and its decisions keep their verdicts.
        actual, bound = itemised(actual, kind.op, bound)
    if holds(kind.figure, actual, kind.op, bound):
        return _Observation(Status.OK, FindingCode.WITHIN)
    return _Observation(Status.BREACH, FindingCode.OUTSIDE)
