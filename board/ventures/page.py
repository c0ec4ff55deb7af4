"""All that a venture's page shows one person. The page and the API share it."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from board.models import Session
from board.models.documents import Document
from board.models.proposals import Proposal, ProposalStatus
from board.proposals.access import proposals_to_read
from board.sessions.services import find_sessions
from board.ventures.health import VentureHealth, health_of, ventures_shown_to
from board.ventures.room import LimitRoom, rooms_in
from board.ventures.timeline import Timeline, timeline_of
from preferences import gate
from preferences.accounts import access
from preferences.base.months import last_day, shifted
from preferences.charts.drawing import CashChart
from preferences.charts.sources import marks_of, venture_chart
from preferences.closes import history
from preferences.limits import LimitInForce, limits_in_force
from preferences.models import Decision, MonthClose, User, Venture
from preferences.state.decisions import with_state
from preferences.ventures.positions import Portfolio, portfolio_of

RECENT = 6
_OPEN = (ProposalStatus.SUBMITTED, ProposalStatus.RETURNED, ProposalStatus.DRAFT)


@dataclass(frozen=True)
class MonthlyClose:
    latest: MonthClose | None
    #: The month that waits to be closed, if any does.
    due: date | None
    #: The first day on which a month that is not yet over can be closed.
    next_on: date


@dataclass(frozen=True)
class VenturePage:
    """A section is None for someone who may not see it."""

    viewer: User
    health: VentureHealth
    _portfolio: Portfolio

    @property
    def venture(self) -> Venture:
        return self.health.venture

    @property
    def chairs(self) -> bool:
        return access.chairs(self.viewer, self.venture.chairman)

    @cached_property
    def takes_part(self) -> bool:
        """Whether the person holds sessions and writes proposals here."""
        return access.works_in(self.viewer, self.venture)

    @cached_property
    def chart(self) -> CashChart | None:
        result = self.health.result
        marks = marks_of(self.venture) if self.health.on_record else []
        return venture_chart(result.forecast, result.inputs.notation, self.health.closes, marks)

    @cached_property
    def _limits(self) -> list[LimitInForce]:
        return limits_in_force(chairman=self.venture.chairman, venture=self.venture)

    @cached_property
    def room(self) -> list[LimitRoom]:
        """The cap on all ventures tells of the others, so it is the chairman's alone."""
        result = self.health.result
        cap = next((limit for limit in self._limits if limit.key == gate.PORTFOLIO), None)
        if cap and self.chairs:
            limits = {**result.inputs.limits, cap.key: gate.Limit(cap.value, cap.scope.value)}
            position = self._portfolio.position(self.venture)
            result = gate.evaluate_position(
                replace(result.inputs, limits=limits, position=position)
            )
        return rooms_in(result)

    @cached_property
    def option_limits(self) -> list[LimitInForce]:
        """Those that only an option can break."""
        elsewhere = {gate.PORTFOLIO, *(room.finding.key for room in self.room)}
        return [limit for limit in self._limits if limit.key not in elsewhere]

    @cached_property
    def close(self) -> MonthlyClose | None:
        if not self.health.on_record:
            return None
        # A baseline from a month's last day already holds the whole of that month.
        today = self.venture.chairman.today()
        is_spent = today == last_day(today) and self.venture.baselines.filter(as_of=today).exists()
        return MonthlyClose(
            latest=history.closes_of(self.venture).first(),
            due=history.month_to_close(self.venture),
            next_on=shifted(today, 2 if is_spent else 1),
        )

    @cached_property
    def timeline(self) -> Timeline | None:
        return timeline_of(self.venture) if self.health.on_record else None

    @cached_property
    def proposals(self) -> list[Proposal]:
        return list(proposals_to_read(self.viewer).filter(venture=self.venture, status__in=_OPEN))

    @cached_property
    def decisions(self) -> list[Decision]:
        """The latest. A teammate has only those made on their own proposals."""
        found: QuerySet[Decision] = self.venture.decisions.all()
        if not self.health.on_record:
            found = found.filter(proposal__author=self.viewer)
        return list(with_state(found)[:RECENT])

    @cached_property
    def sessions(self) -> list[Session] | None:
        """The person's own, since a conversation is its owner's alone."""
        if not self.takes_part:
            return None
        found = find_sessions(self.viewer).filter(venture=self.venture, agent=None)
        return list(found.exclude(title="")[:RECENT])

    @cached_property
    def documents(self) -> list[Document]:
        return list(self.venture.documents.select_related("uploaded_by"))

    @cached_property
    def teammates(self) -> list[User] | None:
        return list(self.venture.teammates.order_by("username")) if self.chairs else None

    @cached_property
    def directors(self) -> list[User] | None:
        return list(self.venture.directors.order_by("username")) if self.health.on_record else None


def page_for(viewer: User, venture_id: UUID) -> VenturePage:
    venture = access.row_in(ventures_shown_to(viewer), venture_id, "venture")
    portfolio = portfolio_of(venture.chairman)
    [health] = health_of([venture], venture.chairman, portfolio, viewer)
    return VenturePage(viewer, health, portfolio)
