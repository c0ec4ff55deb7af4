from datetime import date, datetime
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from ninja import Router, Schema
from ninja.pagination import paginate

from board.home import reminders
from board.home.overview import Overview, overview_for
from board.home.scorecard import Score, scorecard
from board.proposals.schemas import ProposalSummaryOut
from preferences.accounts.access import actor_of, chairman_of, person
from preferences.base.schemas import Body, Pages
from preferences.state.schemas import DecisionStateOut, VentureStateOut
from preferences.state.ventures import VentureState

router = Router(tags=["home"])


class NeedOut(Schema):
    kind: str
    title: str
    detail: str
    link: str


class PositionNowOut(Schema):
    cash: float | None
    monthly_cost: float
    monthly_revenue: float


class HealthOut(Schema):
    id: UUID
    name: str
    tone: str
    status: str
    reasons: list[str]
    position: PositionNowOut
    runway_months: float | None
    baseline_date: date | None
    state: VentureState


class JoinedOut(VentureStateOut):
    id: UUID
    name: str


class SpendOut(Schema):
    monthly_cost: float
    cap: float | None


class RecentOut(DecisionStateOut):
    id: UUID
    venture_id: UUID
    title: str
    decision: str
    verdict: str
    created_at: datetime


class HomeOut(Schema):
    needs: list[NeedOut]
    ventures: list[HealthOut]
    joined: list[JoinedOut]
    spend: SpendOut | None
    decisions: list[RecentOut]
    submissions: list[ProposalSummaryOut]


class CallOut(Schema):
    decision_id: UUID
    title: str
    chance: float
    met: bool
    backed_it: bool


class MemberScoreOut(Schema):
    member: str
    name: str
    role: str
    brier: float
    count: int
    calls: list[CallOut]


class RemindersIn(Body):
    email: str


class RemindersOut(Schema):
    email: str
    mail_enabled: bool


@router.get("/home", response=HomeOut)
def get_home(request: HttpRequest) -> Overview:
    return overview_for(person(request))


@router.get("/scorecard", response=list[MemberScoreOut])
@paginate(Pages)
def get_scorecard(request: HttpRequest) -> list[Score]:
    return scorecard(chairman_of(person(request)))


@router.get("/reminders", response=RemindersOut)
def get_reminders(request: HttpRequest) -> RemindersOut:
    email = reminders.address_of(chairman_of(person(request)))
    return RemindersOut(email=email, mail_enabled=settings.MAIL_ENABLED)


@router.put("/reminders", response=RemindersOut)
def set_reminders(request: HttpRequest, body: RemindersIn) -> RemindersOut:
    reminders.set_address(email=body.email, by=actor_of(request))
    return get_reminders(request)
