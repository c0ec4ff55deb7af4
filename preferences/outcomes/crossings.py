"""Which tripwires and limits a decision's actual figures cross."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from preferences import checks, gate
from preferences.models import Decision, Review
from preferences.models.outcome import measured_as

_NOT_BINDING = (gate.Status.ADVISORY, gate.Status.WAIVED)
_OUTSIDE = (gate.Status.BREACH, gate.Status.NO_WORSE)


@dataclass(frozen=True)
class Crossing:
    kind: str  # "tripwire", with the figure as its key, or "limit".
    key: str
    sentence: str


def crossed_at_close(review: Review) -> list[Crossing]:
    """What the latest close crossed, while the decision is still reopened."""
    if review.reopened_at is None:
        return []
    closes = review.decision.venture.closes.filter(corrected_by=None)
    for place, close in enumerate(closes):
        own = [found for found in close.crossed if found["decision_id"] == str(review.pk)]
        if own and (place == 0 or close.created_at >= review.reopened_at):
            return [Crossing("tripwire", found["figure"], found["sentence"]) for found in own]
    return []


def crossings(
    decision: Decision, review: Review, actuals: dict[str, Decimal], today: date
) -> Iterator[Crossing]:
    """Hold the actual figures, in place of the planned ones, against today's limits."""
    # An outcome that is silent about the venture's figure does not answer what a close showed.
    yield from (found for found in crossed_at_close(review) if found.key not in actuals)
    if not actuals:
        return
    then = decision.inputs
    standing = checks.standing(chairman=decision.chairman, venture=decision.venture)
    against = replace(standing.inputs, position=then.position)
    derived = {name for name, figure in gate.FIGURES.items() if figure.formula}
    # Today's cash has had the one-off cost taken out already, so it must not feed the formulas.
    supplied = {name: value for name, value in actuals.items() if name not in {*derived, "cash"}}
    planned = checks.check_option(then.option, against)
    with_actuals = then.option.with_figures(supplied)
    actual = checks.check_option(with_actuals, against)

    known: dict[str, gate.Value] = {
        name: actual.figures[name]
        for name in derived & actual.figures.keys()
        if supplied.keys() & _inputs_of(name)
    }
    known |= actuals
    for wire in review.tripwires.filter(date__lte=today):
        value = known.get(wire.figure)
        if value is not None and gate.holds(wire.figure, value, wire.op, wire.value):
            shown = gate.show_actual(measured_as(wire.figure), value, standing.notation)
            sentence = f"{wire.describe(standing.notation)}: it is {shown}."
            yield Crossing("tripwire", wire.figure, sentence)

    accepted = {old.key: old for old in planned.findings if old.status in _OUTSIDE}
    for finding in actual.findings:
        if finding.figure in derived & actuals.keys():
            finding = _as_reported(finding, actuals[finding.figure], against)
        if finding.status is gate.Status.BREACH and _is_worse(finding, accepted.get(finding.key)):
            yield Crossing("limit", finding.key, finding.sentence)


def _as_reported(finding: gate.Finding, value: Decimal, against: gate.GateInput) -> gate.Finding:
    """The finding on a figure that the gate would derive, when the chairman gives it instead."""
    if finding.key not in against.limits or finding.status in _NOT_BINDING:
        return finding
    if finding.key == gate.PORTFOLIO:
        value += against.position.other_ventures_monthly_cost
    if gate.holds(finding.figure, value, finding.op, finding.limit):
        return replace(finding, status=gate.Status.OK)
    shown = gate.show(finding.figure, value, against.notation, finding.unit)
    limit = gate.show(finding.figure, finding.limit, against.notation, finding.unit)
    sentence = f"{finding.label}: it is {shown}, but must be {gate.OPERATORS[finding.op]} {limit}."
    return replace(finding, status=gate.Status.BREACH, actual=value, sentence=sentence)


def _inputs_of(name: str) -> set[str]:
    sources = set(gate.FIGURES[name].sources)
    return sources | {"monthly_revenue"} if name == "runway_months" else sources


def _is_worse(breach: gate.Finding, planned: gate.Finding | None) -> bool:
    """A breach that was in the plan reopens nothing, unless it has grown."""
    if planned is None:
        return True
    if isinstance(breach.actual, Decimal) and isinstance(planned.actual, Decimal):
        bound = breach.limit
        if isinstance(bound, Decimal):
            return abs(breach.actual - bound) > abs(planned.actual - bound)
    return breach.actual != planned.actual
