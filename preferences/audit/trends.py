"""Verdicts and overrides over time."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import TruncDate

from preferences.gate import Verdict
from preferences.models import Decision

MOST_PERIODS = 31
UNITS = ("day", "week", "month", "year")


@dataclass(frozen=True)
class Period:
    start: date
    verdicts: dict[Verdict, int]
    overridden: int

    @property
    def total(self) -> int:
        return sum(self.verdicts.values())


@dataclass(frozen=True)
class VerdictTrend:
    unit: str
    periods: list[Period]


def trend_of(decisions: QuerySet[Decision], zone: tzinfo) -> VerdictTrend:
    """By the shortest unit that fits, with the empty periods in between."""
    counts = list(
        decisions.order_by()
        .annotate(day=TruncDate("created_at", tzinfo=zone))
        .values("day", "verdict")
        .annotate(count=Count("*"), overrides=Count("pk", filter=~Q(risks_acknowledged=[])))
    )
    if not counts:
        return VerdictTrend(UNITS[0], [])
    first = min(row["day"] for row in counts)
    last = max(row["day"] for row in counts)
    days = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    for unit in UNITS:
        starts = sorted({_start(day, unit) for day in days})
        if len(starts) <= MOST_PERIODS:
            break
    verdicts: Counter[tuple[date, str]] = Counter()
    overridden: Counter[date] = Counter()
    for row in counts:
        verdicts[_start(row["day"], unit), row["verdict"]] += row["count"]
        overridden[_start(row["day"], unit)] += row["overrides"]
    periods = []
    for start in starts:
        by_verdict = {verdict: verdicts[start, verdict] for verdict in reversed(Verdict)}
        periods.append(Period(start, by_verdict, overridden[start]))
    return VerdictTrend(unit, periods)


def _start(day: date, unit: str) -> date:
    return {
        "day": day,
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
