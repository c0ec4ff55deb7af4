"""A venture's decisions over some days: what is open in them, and what a sign-off still covers."""

from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from django.db.models import Count, Max, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import dateformat

from preferences.accounts import access
from preferences.audit.exceptions import Flagged, exceptions_among
from preferences.base.days import long_day
from preferences.base.months import last_day
from preferences.errors import Refused
from preferences.models import AuditStep, Decision, SignOff, User, Venture

FIRST_YEAR = 2000


@dataclass(frozen=True)
class AuditPeriod:
    venture: Venture
    since: date
    until: date
    decision_count: int
    exceptions: list[Flagged]
    #: The newest entry that a signer must have seen: a decision, a ground or a note.
    last_entry: int

    @property
    def open(self) -> list[Flagged]:
        return [flagged for flagged in self.exceptions if flagged.is_open]

    @property
    def name(self) -> str:
        return period_name(self.since, self.until)


@dataclass(frozen=True)
class SignedPeriod:
    """A sign-off never changes. This is one with what has happened in its days since."""

    sign_off: SignOff
    #: Recorded in those days, but after it.
    later_decisions: int
    #: Those that arose, gained a ground or were queried after it.
    later_exceptions: int
    still_open: int

    @property
    def stands(self) -> bool:
        return not (self.later_decisions or self.later_exceptions)

    @property
    def name(self) -> str:
        return period_name(self.sign_off.since, self.sign_off.until)

    @property
    def sentence(self) -> str:
        """All of it, to print."""
        return f"{self.signed} {self.caveat}".strip()

    @property
    def signed(self) -> str:
        row = self.sign_off
        day = long_day(row.venture.chairman.day_of(row.created_at))
        accepted = f"{_count(row.exception_count, 'exception')} accepted"
        return (
            f"{row.by_name}, {row.role}, signed off {self.name} on {day}: "
            f"{_count(row.decision_count, 'decision')}, "
            f"with {accepted if row.exception_count else 'no exception'}."
        )

    @property
    def caveat(self) -> str:
        if self.stands:
            return ""
        later = []
        if self.later_decisions:
            later.append(f"{_count(self.later_decisions, 'decision')} recorded since")
        if self.later_exceptions:
            state = f"{self.still_open} still open" if self.still_open else "now accepted"
            raised = _count(self.later_exceptions, "exception")
            later.append(f"{raised} raised or reopened since ({state})")
        return f"It does not cover {', or '.join(later)}."


def period_name(since: date, until: date) -> str:
    last = dateformat.format(until, "F Y")
    if since.day == 1 and until == last_day(until):
        first = dateformat.format(since, "F" if since.year == until.year else "F Y")
        return last if since == until.replace(day=1) else f"{first} to {last}"
    first = dateformat.format(since, "j F" if since.year == until.year else "j F Y")
    return f"{until.day} {last}" if since == until else f"{first} to {until.day} {last}"


def period_of(venture: Venture, since: date, until: date) -> AuditPeriod:
    """Days that can be signed off. Its reasons say nothing of the other ventures."""
    if since > until:
        raise Refused("A period cannot end before it begins.")
    if since.year < FIRST_YEAR:
        raise Refused(f"A period cannot begin before {FIRST_YEAR}.")
    if until > (today := venture.chairman.today()):
        raise Refused(f"Days to come cannot be signed off. For {venture}, today is {today}.")
    decisions = _decided_in(venture, since, until, venture.chairman.time_zone)
    totals = decisions.aggregate(count=Count("pk"), last=Max("entry_number", default=0))
    exceptions = list(exceptions_among(decisions))
    last_entry = max([totals["last"], *(flagged.last_entry for flagged in exceptions)])
    return AuditPeriod(venture, since, until, totals["count"], exceptions, last_entry)


def signed_period(row: SignOff) -> SignedPeriod:
    decisions = _decided_in(row.venture, row.since, row.until, row.time_zone)
    later = [
        flagged
        for flagged in exceptions_among(decisions)
        if _last_raised(flagged) > row.entry_number
    ]
    return SignedPeriod(
        row,
        later_decisions=decisions.filter(entry_number__gt=row.entry_number).count(),
        later_exceptions=len(later),
        still_open=sum(flagged.is_open for flagged in later),
    )


def sign_offs_of(user: User) -> QuerySet[SignOff]:
    access.require_record_reader(user)
    found = SignOff.objects.filter(venture__in=access.ventures_on_record(user))
    return found.select_related("venture__chairman")


def _decided_in(venture: Venture, since: date, until: date, time_zone: str) -> QuerySet[Decision]:
    zone = ZoneInfo(time_zone)
    span = datetime.combine(since, time.min, zone), datetime.combine(until, time.max, zone)
    return venture.decisions.filter(created_at__range=span)


def _last_raised(flagged: Flagged) -> int:
    queries = (note.entry_number for note in flagged.notes if note.step == AuditStep.QUERIED)
    return max([flagged.newest_ground, *queries])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
