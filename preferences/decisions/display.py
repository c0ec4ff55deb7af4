"""A verdict, a time and a dated line, as both templates and the admin's lists show them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.html import format_html
from django.utils.safestring import SafeString

from preferences import gate
from preferences.base.amounts import Notation, format_amount
from preferences.base.days import long_day
from preferences.forecast import Line
from preferences.models import Chairman

TONES_AND_LABELS = {
    **{verdict.value: (verdict.health_score, verdict.label) for verdict in gate.Verdict},
    "ok": ("green", "Met"),
    "breach": ("red", "Breached"),
    "unknown": ("yellow", "Unknown"),
    "not_applicable": ("grey", "Not applicable"),
    "waived": ("yellow", "Waived"),
    "no_worse": ("grey", "No worse"),
    "advisory": ("grey", "Advisory"),
}


def badge(verdict_or_status: str) -> SafeString:
    return format_html('<span class="status {}">{}</span>', *TONES_AND_LABELS[verdict_or_status])


def moment(when: datetime, chairman: Chairman) -> str:
    return dateformat.format(when.astimezone(ZoneInfo(chairman.time_zone)), "j M Y, H:i T")


def describe_line(line: Line, notation: Notation) -> str:
    """Such as "Engineer: costs $14,000 a month, from 1 March 2027"."""
    days = {"from": line.starts_on, "until": line.ends_on}
    when = " ".join(f"{word} {long_day(day)}" for word, day in days.items() if day)
    text = f"{describe_money(line, notation)}, {when or 'starting at once'}"
    return f"{line.label}: {text}" if line.label else text[0].upper() + text[1:]


def describe_money(line: Line, notation: Notation) -> str:
    cost, revenue, once, cash_in = (
        format_amount(abs(amount), notation)
        for amount in (line.monthly_cost, line.monthly_revenue, line.one_off_cost, line.cash_in)
    )
    ramp = f", built up over {line.ramp_months} months" if (line.ramp_months or 0) > 1 else ""
    parts = [
        line.cash_in and f"brings in {cash_in} once",
        line.one_off_cost and f"costs {once} once",
        line.monthly_cost and f"{'costs' if line.monthly_cost > 0 else 'saves'} {cost} a month",
        line.monthly_revenue
        and f"{'earns' if line.monthly_revenue > 0 else 'loses'} {revenue} a month{ramp}",
    ]
    return " and ".join(part for part in parts if part) or "no money"
