"""A finding in words. Nothing reads these back: code uses the finding's code and values.

Decisions store their sentences, and are compared with what the gate derives again.
"""

from decimal import ROUND_UP, Decimal

from preferences.base.amounts import Notation, Unit, format_amount, format_number, with_cents
from preferences.base.days import long_day
from preferences.base.numbers import CENT
from preferences.forecast import STALE_AFTER
from preferences.gate.figures import FIGURES, figure_label, show, show_actual
from preferences.gate.limits import PORTFOLIO
from preferences.gate.results import Finding, FindingCode, Fix, Status
from preferences.gate.rules import OPERATORS

_WORDING = {
    FindingCode.MARKED: "{figure} was marked as not applying here.",
    FindingCode.NO_MONEY: "No money is involved, so this does not apply.",
    FindingCode.VENDORS_APPROVED: "Every vendor is approved.",
    FindingCode.NO_VENDORS: "No vendors.",
    FindingCode.VENDORS_UNLISTED: "Not an approved vendor: {names}.",
    FindingCode.STACK_FOLLOWED: "The technologies follow the stack directive.",
    FindingCode.STACK_RULED_OUT: "The stack directive rules out {names}.",
    FindingCode.STACK_UNSETTLED: (
        "The stack directive does not settle {names}: that is for the chairman to judge."
    ),
}


def describe(finding: Finding, notation: Notation) -> str:
    match finding.code:
        case FindingCode.WITHIN | FindingCode.OUTSIDE:
            text = describe_comparison(finding, notation) + _ending(finding.fix, notation)
            if finding.later_start and finding.later_start is not finding.fix:
                text += f" Or {advise(finding.later_start, notation)}."
            if finding.understated is not None:
                computed = show(finding.figure, finding.understated, notation)
                text += f" That looks understated: the plan's own figures give {computed}."
        case FindingCode.OUTSIDE_ANYWAY:
            text = (
                f"{describe_comparison(finding, notation)}. That is so without this option, "
                f"which makes it no worse{_still_to_go(finding, notation)}."
            )
        case FindingCode.STALE:
            runway = show_actual(finding.figure, finding.actual, notation)
            text = (
                f"Not checked: the runway would be {runway}, but the baseline is over "
                f"{STALE_AFTER.days} days old. Close the month."
            )
        case FindingCode.MISSING | FindingCode.CANNOT_BE_MARKED:
            labels = (figure_label(name).lower() for name in finding.names)
            text = f"Not checked: give the {' and the '.join(labels)}."
            if finding.code is FindingCode.CANNOT_BE_MARKED:
                text += " This limit always applies."
        case FindingCode.UNREADABLE | FindingCode.EXCESS_SAVING:
            text = finding.problem
        case code:
            names = ", ".join(finding.names)
            text = _WORDING[code].format(figure=figure_label(finding.figure), names=names)
    if finding.status is Status.ADVISORY:
        return f"{text} This limit is only a suggestion and does not count."
    return f"{text} Waived until {finding.waived_until}." if finding.waived_until else text


def describe_comparison(finding: Finding, notation: Notation) -> str:
    """The figure beside its limit, with no advice and no full stop."""
    name = finding.figure
    subject = "Monthly cost over all ventures" if finding.key == PORTFOLIO else figure_label(name)
    verb = "are" if isinstance(finding.actual, tuple) else "is"
    link = "and the limit is" if finding.code is FindingCode.WITHIN else "but must be"
    rule = f"{OPERATORS[finding.op]} {show(name, finding.limit, notation, finding.unit)}"
    actual = show_actual(name, finding.actual, notation, finding.unit)
    return f"{subject} {verb} {actual}, {link} {rule}"


def describe_excess(saving: Decimal, notation: Notation) -> str:
    amount = format_amount(saving, notation)
    return f"Not checked: this saves {amount} a month more than the venture spends."


def _still_to_go(finding: Finding, notation: Notation) -> str:
    assert finding.needed is not None
    if finding.figure != "runway_months":
        amount = format_amount(abs(finding.needed), notation)
        period = " a month" if finding.figure == "total_monthly_cost" else ""
        return f": {amount}{period} still to go"
    months = min(finding.needed, finding.limit).quantize(CENT, ROUND_UP)
    return f": {show(finding.figure, months, notation)} still to go"


def _ending(fix: Fix | None, notation: Notation) -> str:
    if fix is None:
        return "."
    if fix.possible:
        return f": {advise(fix, notation)}."
    rest = format_amount(fix.still_to_save, notation)
    return f": even with no monthly cost in this option, another {rest} a month must be saved."


def advise(fix: Fix, notation: Notation) -> str:
    """Such as "cut the monthly cost by 1,500"."""
    if fix.starts_on:
        days = f"{fix.change} day{'s' * (fix.change != 1)}"
        return f"start {days} later, on {long_day(fix.starts_on)}"
    unit = FIGURES[fix.figure].unit if fix.figure in FIGURES else None
    size = abs(fix.change)
    amount = format_number(size, notation)
    if unit is Unit.MONTHS:
        amount = format_amount(size, notation, unit)
    elif unit is Unit.MONEY:
        amount = with_cents(amount, notation)
    elif unit is Unit.PERCENT:
        amount += " point" if size == 1 else " points"
    verb = "cut" if fix.change < 0 else "raise"
    where = f" of “{fix.line_name}”" if fix.line_name else ""
    return f"{verb} the {figure_label(fix.figure).lower()}{where} by {amount}"
