"""Reads one venture's record into an update, which is the same for whoever may read it."""

from dataclasses import replace

from django.db.models import Q

from board.updates import decisions, figures, notes
from board.updates.periods import UpdatePeriod
from board.updates.schemas import Update, UpdateReceipt
from preferences.base.months import last_day
from preferences.charts.drawing import CashChart
from preferences.charts.sources import chart_of_venture
from preferences.ledger import signing
from preferences.models import AuditNote, Outcome, Venture
from preferences.state.ventures import state_of


def chart_for(venture: Venture) -> CashChart | None:
    """The venture's own, with each decision named as the update names it."""
    chart = chart_of_venture(venture)
    if chart is None:
        return None
    marked = venture.decisions.filter(title__in=[mark.label for mark in chart.marks])
    titles = {decision.get_absolute_url(): decisions.title_of(decision) for decision in marked}
    return replace(chart, marks=[replace(mark, label=titles[mark.link]) for mark in chart.marks])


def update_of(venture: Venture, period: UpdatePeriod, chart: CashChart | None) -> Update:
    chairman = venture.chairman
    today = chairman.today()
    closed = figures.closed_months(venture)
    months = [closed[month] for month in period.months if month in closed]
    return Update(
        venture_id=venture.pk,
        venture=venture.name,
        state=state_of(venture),
        chairman=chairman.user.username,
        currency=chairman.currency,
        since=period.since,
        until=period.until,
        written_on=today,
        note=notes.note_for(venture, period),
        months=months,
        months_not_closed=[
            month for month in period.months if month not in closed and last_day(month) < today
        ],
        totals=figures.totals_of(months, closed),
        outlook=figures.outlook_of(venture, chart),
        decisions=decisions.decided_in(venture, period),
        decided_since=decisions.decided_since(venture, period),
        outcomes=decisions.outcomes_in(venture, period),
        exceptions=decisions.exceptions_in(venture, period),
        sign_offs=decisions.sign_offs_in(venture, period),
        coming=decisions.coming_up(venture),
        receipt=_receipt(venture),
    )


def _receipt(venture: Venture) -> UpdateReceipt | None:
    """Not the head of the chain, which would show when another venture did something."""
    about = Q(subject_id=venture.pk)
    for rows in (
        venture.baselines,
        venture.closes,
        venture.decisions,
        venture.waivers,
        venture.sign_offs,
        AuditNote.objects.filter(decision__venture=venture),
        Outcome.objects.filter(decision__venture=venture),
    ):
        about |= Q(subject_id__in=rows.values("pk"))
    entry = venture.chairman.entries.filter(about).order_by("-number").first()
    return UpdateReceipt(entry.number, entry.hash, signing.fingerprint()) if entry else None
