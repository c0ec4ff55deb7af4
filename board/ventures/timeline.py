"""A venture's commitments on a time line. Positions are percentages of its width."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db.models import Q

from preferences.base.months import shifted
from preferences.decisions.display import describe_money
from preferences.forecast import Line
from preferences.models import Closing, Commitment, Venture

MONTHS_BACK = 12
MONTHS_AHEAD = 24
_MONTHS_A_TICK = 6


@dataclass(frozen=True)
class TimelineRow:
    commitment: Commitment
    line: Line
    #: The day on which its money starts, which its own `starts_on` may leave open.
    first_day: date
    money: str
    start: str
    #: Empty where all its money moves on one day.
    length: str

    @property
    def brings_in(self) -> bool:
        line = self.line
        monthly: Decimal = line.monthly_revenue - line.monthly_cost
        return (monthly or line.cash_in - line.one_off_cost) > 0


@dataclass(frozen=True)
class Timeline:
    rows: list[TimelineRow]
    today: str
    ticks: list[tuple[str, date]]


def timeline_of(venture: Venture) -> Timeline:
    """What is still to start, to end or to reach the books, and what the last year committed."""
    chairman = venture.chairman
    today = chairman.today()
    earliest = shifted(today, -MONTHS_BACK)
    recent = Q(agreed_on__gte=earliest) | Q(last_change_on__gte=earliest)
    shown = venture.commitments.filter(Q(closed_at=None) | Q(recent, closed_as=Closing.ABSORBED))
    shown = shown.filter(decision__superseded_by=None).select_related("decision")
    lines = [
        (line.first_day(row.agreed_on or chairman.day_of(row.decision.created_at)), row, line)
        for row in shown.order_by("decision__entry_number")
        for line in row.schedule
    ]
    lines.sort(key=lambda found: found[0])
    days = [today, *(first_day for first_day, _, _ in lines)]
    first = max(shifted(min(days), -1), earliest)
    last = shifted(today, MONTHS_AHEAD)

    def share(day: date) -> float:
        return min(max((day - first) / (last - first), 0), 1)

    rows = []
    for first_day, commitment, line in lines:
        length = share(line.ends_on or last) - share(first_day)
        rows.append(
            TimelineRow(
                commitment,
                line,
                first_day,
                describe_money(line, chairman.notation),
                start=f"{share(first_day):.2%}",
                length=f"{length:.2%}" if line.monthly_cost or line.monthly_revenue else "",
            )
        )
    months = (shifted(first, ahead) for ahead in range(1, MONTHS_BACK + MONTHS_AHEAD))
    ticks = [month for month in months if month < last and month.month % _MONTHS_A_TICK == 1]
    return Timeline(rows, f"{share(today):.2%}", [(f"{share(day):.2%}", day) for day in ticks])
