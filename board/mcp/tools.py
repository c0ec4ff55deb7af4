"""The tools. A function's docstring is its description, and its annotations are its schemas."""

import asyncio
import time
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db import transaction

from board.access import held_session
from board.exchange import control, report
from board.exchange.claim import checked_message
from board.jobs.background import in_pool
from board.llm.current import model_status
from board.mcp import arguments, replies
from board.mcp.arguments import Arguments, VentureArguments
from board.mcp.figures import readable
from board.models import ExchangeStatus
from board.models.proposals import ProposalStatus
from board.proposals import deciding, writing
from board.proposals.access import proposals_of
from board.proposals.schemas import proposal_reply
from board.sessions.services import open_session
from coordinator.profile import evidence, plan_checks
from coordinator.profile.reading import Profile, load_profile, profile_scope
from coordinator.profile.schemas import ProfileOut, ProfileUpdateOut
from coordinator.scoring import advice, monitoring
from preferences import checks, gate
from preferences.accounts import access
from preferences.accounts.links import absolute_url
from preferences.audit import search
from preferences.base.text import clean_line
from preferences.decisions.schemas import GateOut
from preferences.errors import Refused
from preferences.limits import LimitInForce, limits_in_force
from preferences.models import Actor, Venture
from preferences.state import decisions, ventures
from preferences.ventures.names import ventures_called
from preferences.waivers import services as waivers

_POLL_SECONDS = 0.25
_MOST_PROPOSALS = 20


def list_ventures(given: Arguments, by: Actor) -> replies.VenturesOut:
    """The ventures that you can reach. The other tools take one by its name or its id."""
    found = ventures.with_state(access.ventures_to_read(by.user)).select_related("chairman__user")
    return replies.VenturesOut.model_validate({"ventures": found})


def get_limits(given: VentureArguments, by: Actor) -> replies.LimitsOut:
    """The chairman's hard limits, such as the budget, the runway and the technology stack.

    Name the venture, since its own limits take the place of the general ones.
    """
    chairman, venture = access.gate_scope(by.user, _venture_id(given, by))
    waived = {waiver.key: waiver.ends_on for waiver in waivers.for_gate(venture)}
    limits = [
        replies.LimitOut(**vars(limit), needs=_needs(limit), waived_until=waived.get(limit.key))
        for limit in limits_in_force(chairman=chairman, venture=venture)
    ]
    name = venture.name if venture else None
    return replies.LimitsOut(venture=name, currency=chairman.currency, limits=limits)


def check_plan(given: arguments.CheckArguments, by: Actor) -> GateOut:
    """Hold a plan against the chairman's limits and the venture's cash. Nothing is recorded.

    Only the verdict `pass` is within the limits. `incomplete` means that a figure is missing.
    Each finding says why in its `sentence`, and may have a `fix`. A pass is not a decision.
    """
    venture = _venture(given.venture, by)
    standing = checks.standing(chairman=venture.chairman, venture=venture, viewer=by.user)
    plan = readable(given, venture)
    result = standing.check(plan.figures, schedule=plan.schedule, no_money=plan.no_money)
    return GateOut.model_validate(result.as_json())


async def ask_board(given: arguments.AskArguments, by: Actor) -> replies.AnswerOut:
    """Put a question to the board of AI advisers, who know the venture's figures and limits.

    Their speeches are opinions. Only `checks` comes from code. If `status` is `running`, call
    again with only the `session_id` to wait for the rest. The user can read this session.
    """
    session_id = await in_pool(_session_id, given, by)
    if given.question is not None:
        await control.send_message(session_id=session_id, text=given.question, by=by)
    deadline = time.monotonic() + given.wait_seconds
    while True:
        answer = await in_pool(_answer, session_id, by)
        if answer.status != ExchangeStatus.RUNNING or time.monotonic() >= deadline:
            return answer
        await asyncio.sleep(_POLL_SECONDS)


@transaction.atomic
def submit_proposal(given: arguments.ProposalArguments, by: Actor) -> replies.SubmittedOut:
    """Put options before the chairman, who alone decides. Do not act on one until they have.

    The same question again revises your proposal, if it is waiting or was returned.
    search_decisions says how it fared.
    """
    venture = _venture(given.venture, by)
    venture.chairman.lock()  # Or a call and its retry could each find no earlier proposal.
    options = [readable(option, venture).text() for option in given.options]
    text = writing.ProposalText(given.question, options, given.success_test, given.success_by)
    earlier = (
        proposals_of(by.user, by.agent)
        .filter(venture=venture, question=clean_line(given.question))
        .filter(status__in=(ProposalStatus.SUBMITTED, ProposalStatus.RETURNED))
        .first()
    )
    if earlier:
        deciding.withdraw_proposal(proposal_id=earlier.pk, by=by)
        written = writing.edit_proposal(proposal_id=earlier.pk, text=text, by=by)
    else:
        written = writing.create_proposal(venture=venture, text=text, by=by)
    proposal = deciding.submit_proposal(proposal_id=written.pk, by=by)
    added = {"revised": bool(earlier), "link": absolute_url(proposal.get_absolute_url())}
    return replies.SubmittedOut.model_validate(proposal_reply(proposal, by.user) | added)


def search_decisions(given: arguments.SearchArguments, by: Actor) -> replies.DecisionsOut:
    """What the chairman has decided, newest first, and what became of your own proposals.

    A decision whose `state` is not `stands` has been corrected, reopened or ended.
    """
    found = search.with_words(access.decisions_of(by.user), given.query)
    own = proposals_of(by.user, by.agent).prefetch_related("options")
    if venture_id := _venture_id(given, by):
        found = found.filter(venture=venture_id)
        own = own.filter(venture=venture_id)
    if given.verdict:
        found = found.filter(verdict=given.verdict)
    newest = search.older_than(decisions.with_state(found).select_related("venture"), None)
    page = newest[given.offset : given.offset + given.limit]
    return replies.DecisionsOut.model_validate(
        {"decisions": page, "count": found.count(), "proposals": own[:_MOST_PROPOSALS]}
    )


def get_profile(given: VentureArguments, by: Actor) -> ProfileOut:
    """How the chairman likes work done: style, priorities, what to confirm first, and patterns.

    This is taste. What binds is in get_limits.
    """
    return ProfileOut.of(_profile(given, by))


def score_recommendations(given: arguments.ScoreArguments, by: Actor) -> advice.ScoreOut:
    """How well each candidate fits the chairman's taste, from 0 to 100, and what would raise that.

    A score says nothing of the limits.
    """
    return advice.score_recommendations(given, _profile(given, by).traits)


def review_plan(given: arguments.ReviewArguments, by: Actor) -> plan_checks.GatedReviewOut:
    """Hold a plan's tasks against the chairman's priorities, and learn what to confirm first.

    Give the plan `figures` or a `schedule`, and name the venture, to get the limits' verdict in
    `gate`. A high score does not make up for a verdict other than `pass`.
    """
    if given.venture is None:
        return plan_checks.review(given.plan, None, by)
    venture = _venture(given.venture, by)
    return plan_checks.review(readable(given.plan, venture), venture.pk, by)


def monitor_work(given: arguments.MonitorArguments, by: Actor) -> monitoring.MonitorOut:
    """Warnings where the work so far drifts from the chairman's style or priorities."""
    return monitoring.monitor(given, _profile(given, by).traits)


def record_evidence(given: arguments.EvidenceArguments, by: Actor) -> ProfileUpdateOut:
    """Report what the user did with your work, so that the profile learns. It changes no limit."""
    answer = given.model_copy(update={"venture_id": _venture_id(given, by)})
    return ProfileUpdateOut.from_orm(evidence.record_evidence(answer=answer, by=by))


TOOLS: tuple[Callable[[Any, Actor], Any], ...] = (
    *(list_ventures, get_limits, check_plan, ask_board, submit_proposal, search_decisions),
    *(get_profile, score_recommendations, review_plan, monitor_work, record_evidence),
)
WRITERS = (ask_board, submit_proposal, record_evidence)


def _venture(name: str, by: Actor) -> Venture:
    return access.venture_to_act_on(by.user, _one_called(name, by))


def _venture_id(given: VentureArguments, by: Actor) -> UUID | None:
    return None if given.venture is None else _one_called(given.venture, by)


def _one_called(name: str, by: Actor) -> UUID:
    """A guess between two would hold a plan against the wrong limits, and nobody would see."""
    found = ventures_called(by.user, name)
    if len(found) > 1:
        listed = "; ".join(f"{one.pk} for {one.chairman.user}’s {one}" for one in found)
        raise Refused(f"More than one venture is called {found[0]}. Give its id: {listed}.")
    return found[0].pk


def _needs(limit: LimitInForce) -> list[str]:
    name = gate.LIMITS[limit.key].figure if limit.key in gate.LIMITS else limit.value["figure"]
    sources = gate.FIGURES[name].sources if name in gate.FIGURES else ()
    return [source for source in sources if source != "cash"] or [name]


def _profile(given: VentureArguments, by: Actor) -> Profile:
    return load_profile(*profile_scope(by.user, _venture_id(given, by)))


def _session_id(given: arguments.AskArguments, by: Actor) -> UUID:
    venture_id = _venture_id(given, by)
    if given.session_id:
        if venture_id not in (None, held_session(by, given.session_id).venture_id):
            raise Refused("That session is about another venture. Leave out venture or session_id.")
        return given.session_id
    checked_message(given.question or "")  # Before a session is opened for nothing.
    return open_session(venture_id=venture_id, by=by).pk


def _answer(session_id: UUID, by: Actor) -> replies.AnswerOut:
    reply = report.last_reply(held_session(by, session_id))
    model = model_status()
    return replies.AnswerOut(**dict(reply), model=model.name, model_is_tiny=model.is_tiny)
