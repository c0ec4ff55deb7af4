from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from board.home import reminders
from board.home.overview import Overview, overview_for
from board.home.scorecard import Score, scorecard
from board.proposals.schemas import ProposalSummaryOut
from board.ventures.schemas import HealthOut, RecentOut
from preferences.accounts.access import actor_of, chairman_of, person
from preferences.base.schemas import Body, Pages

router = Router(tags=["home"])


class NeedOut(Schema):
    kind: str
    title: str
    detail: str
    link: str
    seen: int | None = Field(description="For a query: to send with its answer.")


class TotalsOut(Schema):
    """Of `ventures`, without those that are killed."""

    count: int
    cash: float | None = Field(description="Of those whose cash is known.")
    cash_unknown: int
    monthly_cost: float
    monthly_revenue: float


class SpendOut(Schema):
    monthly_cost: float = Field(description="All that the cap counts: the total and the last two.")
    highest: float = Field(description="With what has yet to start. The cap is held against it.")
    cap: float | None
    on_other_pages: float
    archived: float


class HomeOut(Schema):
    last_venture_id: UUID | None = Field(description="The one that the page asks the board about.")
    needs: list[NeedOut]
    ventures: list[HealthOut] = Field(validation_alias="listing.own")
    joined: list[HealthOut] = Field(validation_alias="listing.joined")
    totals: TotalsOut | None = Field(validation_alias="listing.totals")
    spend: SpendOut | None = Field(validation_alias="listing.spend")
    page: int = Field(validation_alias="listing.page.number")
    pages: int = Field(validation_alias="listing.page.paginator.num_pages")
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
def get_home(request: HttpRequest, page: int | None = None) -> Overview:
    """With `page`, twelve ventures at a time. A page that does not exist gives the last."""
    return overview_for(person(request), page)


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
