"""Holding a sealed vote. It belongs to the server, and goes on when the tab closes."""

import asyncio
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from board.jobs import allowance, model_calls
from board.jobs.background import detached, in_pool, spawn
from board.llm.current import borrow_model
from board.llm.errors import ModelError
from board.llm.interface import FACILITATOR
from board.members import seating
from board.members.roster import Member
from board.models import Session
from board.models.proposals import Ballot, Proposal, ProposalStatus, Vote
from board.prompts.ballot import Brief, brief_for, question_for
from board.proposals import access
from board.proposals.votes.tally import digest_of
from preferences.errors import Conflict
from preferences.models import Actor, User

_STOPPED = "The vote was stopped before this ballot was in."


@dataclass(frozen=True)
class _Call:
    vote: Vote
    voters: list[Member]
    brief: Brief
    user_id: UUID


async def call_vote(*, proposal_id: UUID, by: Actor) -> asyncio.Task[None]:
    """Open the vote, and give the task that ends when the last ballot is in."""

    async def begin() -> asyncio.Task[None]:
        return spawn(_hold(await in_pool(_open, proposal_id, by.writer())))

    return await detached(begin())


@transaction.atomic
def stop_vote(*, proposal: Proposal, by: Actor) -> None:
    """Close a vote that is slow in coming. Whoever has not voted is absent."""
    proposal = access.locked_proposal(by.writer(), proposal.pk)
    if not may_call(by.user, proposal):
        raise Conflict(f"You cannot stop a vote while the proposal is {proposal.status}.")
    if (vote := proposal.votes.first()) and vote.running:
        vote.ballots.filter(cast=False, problem="").update(problem=_STOPPED)
        proposal.votes.filter(pk=vote.pk).update(finished=True)


def voters_on(proposal: Proposal) -> list[Member]:
    """Mary gives no verdict of her own, and nothing of Taylor's may leave a session."""
    session = proposal.session
    seats = session.seats if session else seating.default_seats(proposal.venture)
    board = seating.board_of(Session(owner=proposal.author, venture=proposal.venture, seats=seats))
    return [each for each in board.seated if each.key != FACILITATOR and not each.opt_in]


def may_call(user: User, proposal: Proposal) -> bool:
    """Once it is submitted the vote is the chairman's to call, so what they read stays put."""
    if proposal.status == ProposalStatus.SUBMITTED:
        return access.chairs(user, proposal)
    return proposal.editable and proposal.author_id == user.pk


@transaction.atomic
def _open(proposal_id: UUID, by: User) -> _Call:
    proposal = access.locked_proposal(by, proposal_id)
    if not may_call(by, proposal):
        raise Conflict(f"You cannot call a vote while the proposal is {proposal.status}.")
    last = proposal.votes.first()
    if last and last.running:
        raise Conflict("The board is already voting.")
    if not (voters := voters_on(proposal)):
        raise Conflict("No member of this board is left to vote. Change the board first.")
    allowance.count_start(user=by)
    options = list(proposal.options.all())
    vote = proposal.votes.create(
        number=last.number + 1 if last else 1,
        options=[{"id": str(each.pk), "title": each.title} for each in options],
        digest=digest_of(proposal, options),
        lease_until=model_calls.new_lease(),
    )
    for each in voters:
        vote.ballots.create(member=each.key, name=each.name, role=each.role, colour=each.colour)
    return _Call(vote, voters, brief_for(proposal), by.pk)


async def _hold(call: _Call) -> None:
    async with model_calls.leased(call.vote):
        ballots = (_cast(call, member) for member in call.voters)
        for outcome in await asyncio.gather(*ballots, return_exceptions=True):
            if outcome:
                raise outcome


async def _cast(call: _Call, member: Member) -> None:
    fields: dict[str, Any]
    try:
        async with borrow_model() as model:
            status = await model_calls.ready(model)
            question = question_for(member, call.brief, tiny=status.is_tiny)
            reply = await model_calls.ask(
                model, question, user_id=call.user_id, purpose="ballot", among=len(call.voters)
            )
    except ModelError as error:
        fields = {"problem": str(error)}
    else:
        vote = Vote.objects.filter(pk=call.vote.pk)
        await in_pool(vote.update, model=status.name, model_is_tiny=status.is_tiny)
        written = reply.model_dump()
        ids = dict(zip(call.brief.letters, (o["id"] for o in call.vote.options), strict=True))
        fields = {
            "cast": True,
            "choice": ids.get(written["choice"]),
            "reason": written["reason"],
            "would_change": written["would_change"],
            "forecasts": {ids[letter]: chance for letter, chance in written["chances"].items()},
        }
    # Once the vote is stopped or its lease lapses, the result may be read, or frozen into minutes.
    still_open = Ballot.objects.filter(
        vote=call.vote, vote__finished=False, vote__lease_until__gt=timezone.now()
    )
    await in_pool(still_open.filter(member=member.key).update, **fields)
