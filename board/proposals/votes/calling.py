"""Holding a sealed vote. It belongs to the server, and goes on when the tab closes."""

import asyncio
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction

from board.jobs import allowance, lease, model_calls
from board.jobs.background import detached, in_pool, spawn
from board.llm.errors import ModelError
from board.llm.interface import FACILITATOR, Model
from board.members import seating
from board.members.roster import Member, roster
from board.models import CustomMember, Session
from board.models.proposals import Ballot, Proposal, ProposalStatus, Vote
from board.prompts.ballot import Brief, brief_for, question_for
from board.proposals import access
from board.proposals.votes.tally import digest_of
from preferences.errors import Conflict
from preferences.models import Actor, User

_STOPPED = "The vote was stopped before this ballot was in."


@dataclass(frozen=True)
class _OpenVote:
    vote: Vote
    voters: list[Member]
    brief: Brief
    user_id: UUID
    #: The session that its tokens count toward, if the proposal came from one of the caller's.
    session_id: UUID | None


async def call_vote(*, proposal_id: UUID, by: Actor) -> asyncio.Task[None]:
    """Open the vote, and give the task that ends when the last ballot is in."""

    async def begin() -> asyncio.Task[None]:
        return spawn(_hold(await in_pool(_open, proposal_id, by)))

    return await detached(begin())


@transaction.atomic
def stop_vote(*, proposal: Proposal, by: Actor) -> None:
    """Close a vote that is slow in coming. Whoever has not voted is absent."""
    proposal = access.locked_proposal(by.writer(), proposal.pk)
    if not may_call(by.user, proposal):
        raise Conflict(f"You cannot stop a vote while the proposal is {proposal.status}.")
    if (vote := proposal.votes.first()) and vote.running:
        vote.ballots.filter(cast=False, problem="").update(problem=_STOPPED)
        vote.if_held().update(finished=True)


def voters_on(proposal: Proposal, caller: User) -> list[Member]:
    """The caller's own board: the author's session, or else the venture's default.

    Mary gives no verdict of her own, and nothing of Taylor's may leave a session.
    """
    session = proposal.session if caller.pk == proposal.author_id else None
    seats = session.seats if session else seating.default_seats(proposal.venture)
    board = seating.board_of(Session(owner=caller, venture=proposal.venture, seats=seats))
    return [member for member in board.seated if member.key != FACILITATOR and not member.opt_in]


def may_call(user: User, proposal: Proposal) -> bool:
    """Once it is submitted the vote is the chairman's to call, so what they read stays put."""
    if proposal.status == ProposalStatus.SUBMITTED:
        return access.chairs(user, proposal)
    return proposal.editable and proposal.author_id == user.pk


@transaction.atomic
def _open(proposal_id: UUID, by: Actor) -> _OpenVote:
    proposal = access.locked_proposal(by.writer(), proposal_id)
    if not may_call(by.user, proposal):
        raise Conflict(f"You cannot call a vote while the proposal is {proposal.status}.")
    last = proposal.votes.first()
    if last and last.running:
        raise Conflict("The board is already voting.")
    if not (voters := voters_on(proposal, by.user)):
        raise Conflict("No member of this board is left to vote. Change the board first.")
    allowance.count_start(by=by)
    options = list(proposal.options.all())
    vote = proposal.votes.create(
        number=last.number + 1 if last else 1,
        options=[{"id": str(option.pk), "title": option.title} for option in options],
        digest=digest_of(proposal, options),
        board_of=by.user.username,
        lease_until=lease.new_expiry(),
    )
    written = CustomMember.objects.filter(
        pk__in=[voter.id for voter in voters if voter.id not in roster()]
    )
    writers = {str(pk): name for pk, name in written.values_list("pk", "owner__username")}
    for voter in voters:
        vote.ballots.create(
            member=voter.key,
            name=voter.name,
            role=voter.role,
            colour=voter.colour,
            written_by=writers.get(voter.id, ""),
        )
    session_id = proposal.session_id if by.user.pk == proposal.author_id else None
    return _OpenVote(vote, voters, brief_for(proposal), by.user.pk, session_id)


async def _hold(call: _OpenVote) -> None:
    async with lease.running(call.vote):
        ballots = (_cast(call, member) for member in call.voters)
        for outcome in await asyncio.gather(*ballots, return_exceptions=True):
            if outcome:
                raise outcome


def _model_names(model: Model, voters: list[Member]) -> str:
    names = [model.for_voter(voter.key).status().name for voter in voters]
    if len(set(names)) == 1:
        return names[0]
    return ", ".join(f"{name} ({voter.name})" for name, voter in zip(names, voters, strict=True))


async def _cast(call: _OpenVote, member: Member) -> None:
    borrowing = model_calls.use_model_for(
        "ballot", user_id=call.user_id, session_id=call.session_id, among=len(call.voters)
    )
    fields: dict[str, Any]
    try:
        async with borrowing as (model, emit):
            status = await model.ready(emit)
            reply = await model.for_voter(member.key).answer(question_for(member, call.brief), emit)
    except ModelError as error:
        fields = {"problem": str(error)}
    else:
        names = _model_names(model, call.voters)
        await in_pool(call.vote.if_held().update, model=names, model_is_tiny=status.is_tiny)
        written = reply.model_dump()
        option_ids = [option["id"] for option in call.vote.options]
        ids = dict(zip(call.brief.letters, option_ids, strict=True))
        fields = {
            "cast": True,
            "choice": ids.get(written["choice"]),
            "reason": written["reason"],
            "would_change": written["would_change"],
            "forecasts": {ids[letter]: chance for letter, chance in written["chances"].items()},
        }
    # Once the vote is stopped or its lease lapses, the result may be read, or frozen into minutes.
    ballot = Ballot.objects.filter(vote__in=call.vote.if_held(), member=member.key)
    await in_pool(ballot.update, **fields)
