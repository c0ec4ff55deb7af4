import asyncio
from datetime import date
from typing import Any, Literal
from uuid import UUID

from channels.db import aclose_old_connections
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Router, Status
from ninja.pagination import paginate
from pydantic import Field, StrictBool

from board.access import own_session
from board.jobs.background import in_pool
from board.llm.errors import ErrorKind, ModelError
from board.models import traced
from board.models.proposals import Comment, Proposal, ProposalStatus
from board.proposals import access, comments, deciding, drafting, writing
from board.proposals.access import asked_proposal
from board.proposals.minutes.views import download_minutes
from board.proposals.schemas import (
    CommentOut,
    DraftOut,
    ProposalOut,
    ProposalSummaryOut,
    VoteOut,
    proposal_reply,
)
from board.proposals.votes import calling
from board.proposals.votes.tally import Tally, tallies_of
from preferences import gate
from preferences.accounts.access import actor_of, person, venture_for
from preferences.accounts.auth import OPEN_TO_AGENTS
from preferences.base.schemas import Body, Pages, Success, sends
from preferences.decisions.schemas import SCHEDULE, DecisionOut
from preferences.errors import Conflict
from preferences.models import Decision, Ruling, User
from preferences.outcomes.api import TripwireIn

router = Router(tags=["proposals"])


class OptionIn(Body):
    id: UUID | None = Field(None, description="In an edit, the option that this rewrites.")
    title: str
    summary: str = ""
    risks: list[str] | str = []
    figures: dict[str, Any] = {}
    impact: dict[str, Any] = {}
    not_applicable: list[str] = []
    engineering: dict[str, Any] = {}
    schedule: list[dict[str, Any]] = Field([], description=SCHEDULE)
    no_money: StrictBool = False

    def text(self) -> writing.OptionText:
        risks = self.risks.splitlines() if isinstance(self.risks, str) else self.risks
        fields: dict[str, Any] = {**dict(self), "risks": risks}
        return writing.OptionText(**fields)


class TextIn(Body):
    question: str
    options: list[OptionIn]
    success_test: str | None = None
    success_by: date | None = None

    def text(self) -> writing.ProposalText:
        options = [option.text() for option in self.options]
        return writing.ProposalText(
            self.question, options, self.success_test or "", self.success_by
        )


class ProposalIn(TextIn):
    venture_id: UUID
    session_id: UUID | None = None


class ProposalChangesIn(TextIn):
    revision: int | None = Field(None, description="409 if the proposal has moved past it.")


class FiguresIn(Body):
    figures: dict[str, Any] = Field(description="Only those to change. Null takes one away.")


class ConfirmIn(Body):
    confirmed: list[str] = Field(description="Names of figures, and `impact` for the ratings.")


class ExcerptIn(Body):
    excerpt: str = Field(description="As it stands in `figure_labels`.")


class ReturnNoteIn(Body):
    note: str = ""


class CommentIn(Body):
    text: str
    revision: int | None = Field(None, description="409 if the proposal has moved past it.")


class DecideIn(Body):
    option_id: UUID | None
    decision: Ruling
    override_reason: str | None = None
    confirmed: list[str] | dict[str, Any] | bool = Field(
        [],
        description="Names of the option's assumed figures, and `impact`; or those figures with "
        "their values, which must still be the option's; or true for all.",
    )
    gate_version: str | None = None
    review_date: date | None = None
    tripwires: list[TripwireIn] = []
    revision: int | None = Field(None, description="409 if the proposal has moved past it.")


@router.post("/proposals", response={201: ProposalOut}, auth=OPEN_TO_AGENTS)
def create_proposal(request: HttpRequest, body: ProposalIn) -> Status[dict[str, Any]]:
    by = actor_of(request)
    proposal = writing.create_proposal(
        venture=venture_for(by.user, body.venture_id),
        text=body.text(),
        session=own_session(request, body.session_id) if body.session_id else None,
        by=by,
    )
    return Status(201, proposal_reply(proposal, by.user))


@router.get("/proposals", response=list[ProposalSummaryOut], auth=OPEN_TO_AGENTS)
@paginate(Pages)
def list_proposals(
    request: HttpRequest, venture_id: UUID | None = None, status: ProposalStatus | None = None
) -> QuerySet[Proposal]:
    """A chairman's inbox is `?status=submitted`."""
    wanted = {"venture": venture_id, "status": status}
    by = actor_of(request)
    return access.proposals_to_read(by.user, by.agent).filter(
        **{k: v for k, v in wanted.items() if v}
    )


@router.get("/proposals/{proposal_id}", response=ProposalOut, auth=OPEN_TO_AGENTS)
def get_proposal(request: HttpRequest, proposal_id: UUID) -> dict[str, Any]:
    by = actor_of(request)
    return proposal_reply(access.proposal_to_read(by.user, proposal_id, by.agent), by.user)


@router.put("/proposals/{proposal_id}", response=ProposalOut, auth=OPEN_TO_AGENTS)
def update_proposal(
    request: HttpRequest, proposal_id: UUID, body: ProposalChangesIn
) -> dict[str, Any]:
    edited = writing.edit_proposal(
        proposal_id=proposal_id, text=body.text(), revision=body.revision, by=actor_of(request)
    )
    return proposal_reply(edited, person(request))


@router.delete("/proposals/{proposal_id}", response=Success)
def delete_proposal(request: HttpRequest, proposal_id: UUID) -> Success:
    writing.delete_proposal(proposal_id=proposal_id, by=actor_of(request))
    return Success()


@router.patch("/proposals/{proposal_id}/options/{option_id}", response=ProposalOut)
def set_figures(
    request: HttpRequest, proposal_id: UUID, option_id: UUID, body: FiguresIn
) -> dict[str, Any]:
    edited = writing.set_figures(
        proposal_id=proposal_id, option_id=option_id, figures=body.figures, by=actor_of(request)
    )
    return proposal_reply(edited, person(request))


@router.post("/proposals/{proposal_id}/options/{option_id}/confirm", response=ProposalOut)
def confirm_values(
    request: HttpRequest, proposal_id: UUID, option_id: UUID, body: ConfirmIn
) -> dict[str, Any]:
    edited = writing.confirm_values(
        proposal_id=proposal_id, option_id=option_id, names=body.confirmed, by=actor_of(request)
    )
    return proposal_reply(edited, person(request))


@router.post("/proposals/{proposal_id}/remove-excerpt", response=ProposalOut)
def remove_excerpt(request: HttpRequest, proposal_id: UUID, body: ExcerptIn) -> dict[str, Any]:
    by = actor_of(request)
    edited = writing.remove_excerpt(proposal_id=proposal_id, excerpt=body.excerpt, by=by)
    return proposal_reply(edited, by.user)


@router.post("/proposals/{proposal_id}/submit", response=ProposalOut, auth=OPEN_TO_AGENTS)
def submit_proposal(request: HttpRequest, proposal_id: UUID) -> dict[str, Any]:
    proposal = deciding.submit_proposal(proposal_id=proposal_id, by=actor_of(request))
    return proposal_reply(proposal, person(request))


@router.post("/proposals/{proposal_id}/comments", response={201: CommentOut})
def add_comment(request: HttpRequest, proposal_id: UUID, body: CommentIn) -> Status[Comment]:
    """While it is submitted: for the venture's directors, its chairman and the author."""
    added = comments.add_comment(proposal_id=proposal_id, **body.dict(), by=actor_of(request))
    return Status(201, added)


@router.post("/proposals/{proposal_id}/withdraw", response=ProposalOut, auth=OPEN_TO_AGENTS)
def withdraw_proposal(request: HttpRequest, proposal_id: UUID) -> dict[str, Any]:
    proposal = deciding.withdraw_proposal(proposal_id=proposal_id, by=actor_of(request))
    return proposal_reply(proposal, person(request))


@router.post("/proposals/{proposal_id}/return", response=ProposalOut)
def return_proposal(request: HttpRequest, proposal_id: UUID, body: ReturnNoteIn) -> dict[str, Any]:
    proposal = deciding.return_proposal(
        proposal_id=proposal_id, note=body.note, by=actor_of(request)
    )
    return proposal_reply(proposal, person(request))


@router.post("/proposals/{proposal_id}/decide", response={200: DecisionOut, 201: DecisionOut})
def decide_proposal(request: HttpRequest, proposal_id: UUID, body: DecideIn) -> Status[Decision]:
    choice = deciding.DecisionChoice(
        body.option_id,
        body.decision,
        body.override_reason or "",
        _confirmed_names(body, asked_proposal(request, proposal_id)),
        body.gate_version,
        body.review_date,
        [tripwire.wire() for tripwire in body.tripwires],
        body.revision,
    )
    decision, recorded = deciding.decide_proposal(
        proposal_id=proposal_id, choice=choice, by=actor_of(request)
    )
    return Status(201 if recorded else 200, decision)


def _confirmed_names(body: DecideIn, proposal: Proposal) -> list[str]:
    chosen = proposal.options.filter(pk=body.option_id).first() if body.option_id else None
    figures = traced.values_of(chosen.figures) if chosen else {}
    if isinstance(body.confirmed, bool):
        return [writing.RATINGS, *figures] if body.confirmed else []
    if isinstance(body.confirmed, dict):
        for name in body.confirmed.keys() & figures.keys():
            if body.confirmed[name] != (held := gate.json_ready(figures[name])):
                raise Conflict(f"The option's {name} is {held}. Confirm that, or change it first.")
    return list(body.confirmed)


@router.post("/proposals/{proposal_id}/votes", response={201: VoteOut})
async def hold_vote(request: HttpRequest, proposal_id: UUID) -> Status[Tally]:
    """Replies once the last ballot is in."""
    await aclose_old_connections()
    await asyncio.shield(await calling.call_vote(proposal_id=proposal_id, by=actor_of(request)))
    return Status(201, await in_pool(_last_vote, person(request), proposal_id))


@router.post("/proposals/{proposal_id}/votes/stop", response=ProposalOut)
def stop_vote(request: HttpRequest, proposal_id: UUID) -> dict[str, Any]:
    """Whoever has not voted is absent."""
    proposal = asked_proposal(request, proposal_id)
    calling.stop_vote(proposal=proposal, by=actor_of(request))
    return proposal_reply(proposal, person(request))


def _last_vote(user: User, proposal_id: UUID) -> Tally:
    proposal = access.proposal_for(user, proposal_id)
    return tallies_of(proposal, list(proposal.options.all()))[0]


@router.post("/sessions/{session_id}/draft", response={200: DraftOut, 201: DraftOut})
async def draft_options(request: HttpRequest, session_id: UUID) -> Status[dict[str, Any]]:
    """201 with the proposal. If the model fails: 200 with the error, as an exchange replies."""
    user = person(request)
    await aclose_old_connections()
    task = await drafting.draft_options(session_id=session_id, by=actor_of(request))
    drafted = await asyncio.shield(task)
    if drafted.proposal:
        proposal = await in_pool(proposal_reply, drafted.proposal, user)
        return Status(201, {"proposal": proposal, "error": None})
    kind = drafted.error.kind if isinstance(drafted.error, ModelError) else ErrorKind.INTERRUPTED
    return Status(200, {"proposal": None, "error": {"kind": kind, "message": str(drafted.error)}})


@router.get(
    "/decisions/{decision_id}/minutes", openapi_extra=sends("text/markdown", "application/pdf")
)
def get_minutes(
    request: HttpRequest, decision_id: UUID, format: Literal["pdf", "md"] = "md"
) -> HttpResponse:
    return download_minutes(request, decision_id, format)
