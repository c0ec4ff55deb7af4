"""A verdict and a time, as both templates and the admin's lists show them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.html import format_html
from django.utils.safestring import SafeString

from preferences import gate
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
