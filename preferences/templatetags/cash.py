"""`{% load cash %}`: the cash chart, as in `{% cash_chart result|beside_nothing %}`."""

from decimal import Decimal
from typing import Any

from django import template

from preferences import checks, gate
from preferences.base.amounts import Notation, Unit, format_amount
from preferences.charts import sources
from preferences.charts.drawing import CashChart, draw
from preferences.errors import Refused
from preferences.models import Decision

register = template.Library()
register.filter("past_and_forecast", sources.chart_of_venture)


@register.inclusion_tag("preferences/charts/cash.html")
def cash_chart(chart: CashChart | None, small: bool = False) -> dict[str, Any]:
    """It draws nothing where there is no chart, as when cash is unknown."""
    return {"chart": chart, "drawing": draw(chart) if chart else None, "small": small}


@register.filter
def beside_nothing(result: gate.GateResult | None, label: str = "With this") -> CashChart | None:
    return sources.options_chart([(label, result)]) if result else None


@register.filter
def as_forecast_then(decision: Decision) -> CashChart | None:
    """From the decision's own inputs. One that was recorded without a calendar has none."""
    inputs = decision.inputs
    try:
        return beside_nothing(checks.check_option(inputs.option, inputs))
    except Refused:  # Only a row that was tampered with, whose page says that it does not verify.
        return None


@register.filter
def whole_money(amount: Decimal | None, notation: Notation) -> str:
    """A forecast is not exact to the cent."""
    return "unknown" if amount is None else format_amount(amount, notation, places=0)


@register.filter
def runway(months: Decimal | str, notation: Notation) -> str:
    return gate.show_actual("runway_months", months, notation)


@register.filter
def percent(amount: Decimal, notation: Notation) -> str:
    return format_amount(amount, notation, Unit.PERCENT).replace("-", "−")
