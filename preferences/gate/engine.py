"""Holding an option against each limit in force."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from typing import Any

from preferences.gate.advice import breach_ending, smallest_fix
from preferences.gate.figures import (
    FIGURES,
    FigureError,
    Value,
    clean_figures,
    derive,
    figure_label,
    in_a_sentence,
    show,
    show_actual,
)
from preferences.gate.inputs import GateInput, Limit
from preferences.gate.limits import (
    CASH,
    LIMITS,
    PORTFOLIO,
    RULE_PREFIX,
    STACK,
    VENDORS,
    LimitKind,
)
from preferences.gate.names import fold
from preferences.gate.numbers import EXACT, ZERO
from preferences.gate.results import Finding, Fix, GateResult, Status, Verdict
from preferences.gate.rules import OPERATORS, exact, holds, offenders
from preferences.gate.stack import read_directive

_CASH = LimitKind(CASH, "", "cash_after", ">=", always_applies=True)


def evaluate(inputs: GateInput) -> GateResult:
    """Give the verdict on one option, or raise FigureError. The limits must be valid values."""
    with localcontext(EXACT):
        figures = clean_figures(inputs.figures)
        position = inputs.position
        burn = derive(figures, position.cash, position.monthly_cost, position.monthly_revenue)
        option = _Option(inputs, figures, burn)
        findings = [option.finding(*check) for check in _checks(inputs)]
        binds = any(finding.status is not Status.ADVISORY for finding in findings)
        cash_after = figures.get("cash_after")
        if isinstance(cash_after, Decimal) and cash_after < 0:
            findings.append(option.finding(_CASH, ZERO, Limit(0, "venture")))
    reached = {finding.verdict for finding in findings}
    reached.add(Verdict.PASS if binds else Verdict.INCOMPLETE)
    verdict = next(verdict for verdict in Verdict if verdict in reached)
    return GateResult(verdict, tuple(findings), figures, inputs)


def _checks(inputs: GateInput) -> Iterator[tuple[LimitKind, Any, Limit]]:
    limits = inputs.limits
    for key, kind in LIMITS.items():
        if key in limits:
            yield kind, exact(limits[key].value), limits[key]
    for key in sorted(key for key in limits if key.startswith(RULE_PREFIX)):
        rule = limits[key].value
        if rule.get("enabled", True):
            kind = LimitKind(key, "", rule["figure"], rule["op"], rule.get("on_breach") == "kill")
            yield kind, exact(rule["limit"]), limits[key]


@dataclass(slots=True)
class _Reading:
    status: Status
    sentence: str
    needed: Decimal | None = None
    fix: Fix | None = None


@dataclass(slots=True)
class _Option:
    inputs: GateInput
    figures: dict[str, Value]
    burn: Decimal | None

    def finding(self, kind: LimitKind, bound: Any, limit: Limit) -> Finding:
        actual = self.figures.get(kind.figure, ZERO if kind.figure == "monthly_revenue" else None)
        if kind.key == PORTFOLIO and isinstance(actual, Decimal):
            actual += self.inputs.position.other_ventures_monthly_cost
        try:
            reading = self._missing(kind) if actual is None else self._read(kind, actual, bound)
        except FigureError as error:
            if not limit.inferred:
                raise
            reading = _Reading(Status.UNKNOWN, str(error))
        if limit.inferred:
            sentence = f"{reading.sentence} This limit is only a suggestion and does not count."
            reading = replace(reading, status=Status.ADVISORY, sentence=sentence)
        elif reading.status is Status.BREACH:
            for waiver in self.inputs.waivers:
                if waiver.key == kind.key:
                    sentence = f"{reading.sentence} Waived until {waiver.ends_on.isoformat()}."
                    reading = replace(reading, status=Status.WAIVED, sentence=sentence)
                    break
        return Finding(
            kind.key,
            reading.status,
            bound,
            actual,
            limit.scope,
            reading.sentence,
            kind.figure,
            Verdict.KILL if kind.kills else Verdict.FAIL,
            reading.needed,
            reading.fix,
        )

    def _missing(self, kind: LimitKind) -> _Reading:
        marked = kind.key in self.inputs.not_applicable
        if marked and not kind.always_applies:
            sentence = f"{figure_label(kind.figure)} was marked as not applying here."
            return _Reading(Status.NOT_APPLICABLE, sentence)
        sources = FIGURES[kind.figure].sources if kind.figure in FIGURES else ()
        absent = [name for name in sources or (kind.figure,) if name not in self.figures]
        sentence = f"Not checked: give the {' and the '.join(map(in_a_sentence, absent))}."
        if marked:
            sentence += " This limit always applies."
        return _Reading(Status.UNKNOWN, sentence)

    def _read(self, kind: LimitKind, actual: Value, bound: Any) -> _Reading:
        if kind.key == STACK:
            assert isinstance(actual, tuple)
            return _read_stack(actual, bound)
        if kind.key == VENDORS:
            if unlisted := offenders(kind.figure, actual, kind.op, bound):
                names = ", ".join(map(str, unlisted))
                return _Reading(Status.BREACH, f"Not an approved vendor: {names}.")
            return _Reading(Status.OK, "Every vendor is approved." if actual else "No vendors.")

        name, notation = kind.figure, self.inputs.notation
        subject = "Monthly cost over all ventures" if kind.key == PORTFOLIO else figure_label(name)
        verb = "are" if isinstance(actual, tuple) else "is"
        stated = f"{subject} {verb} {show_actual(name, actual, notation)}"
        rule = f"{OPERATORS[kind.op]} {show(name, bound, notation)}"
        if holds(name, actual, kind.op, bound):
            return _Reading(Status.OK, f"{stated}, and the limit is {rule}.")
        sentence = f"{stated}, but must be {rule}"
        if kind.op not in ("<=", ">=") or not isinstance(actual, Decimal):
            return _Reading(Status.BREACH, f"{sentence}.")
        needed = bound - actual
        fix = smallest_fix(name, bound, needed, self.figures, self.burn)
        sentence += breach_ending(fix, self.figures, notation)
        return _Reading(Status.BREACH, sentence, needed, fix)


def _read_stack(technologies: tuple[str, ...], directive: str) -> _Reading:
    allowed, banned = read_directive(directive)
    if ruled_out := [name for name in technologies if fold(name) in banned]:
        return _Reading(Status.BREACH, f"The stack directive rules out {', '.join(ruled_out)}.")
    if unsettled := [name for name in technologies if fold(name) not in allowed]:
        sentence = f"The stack directive does not settle {', '.join(unsettled)}"
        return _Reading(Status.UNKNOWN, f"{sentence}: that is for the chairman to judge.")
    return _Reading(Status.OK, "The technologies follow the stack directive.")
