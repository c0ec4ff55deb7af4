"""Who may reach a proposal. It is its author's alone until they submit it to the chairman."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from board.access import get_or_missing
from board.models.proposals import Proposal, ProposalStatus
from preferences.accounts import access
from preferences.errors import Forbidden
from preferences.models import ApiToken, Decision, User
from preferences.state.decisions import with_state
from preferences.state.ventures import is_killed

AWAITING_DECISION = (ProposalStatus.SUBMITTED, ProposalStatus.DRAFT)
_SHARED = (ProposalStatus.SUBMITTED, ProposalStatus.RETURNED, ProposalStatus.DECIDED)


def proposals_of(user: User, agent: ApiToken | None = None) -> QuerySet[Proposal]:
    """An agent reaches only its own, since a person's can quote their conversation."""
    own = Q(author=user, venture__in=access.ventures_of(user))
    shared = Q(venture__in=access.ventures_chaired(user), status__in=_SHARED)
    found = Proposal.objects.filter(own | shared).select_related(
        "author", "agent__user", "venture__chairman"
    )
    return with_state(found.filter(agent=agent) if agent else found, "decision")


def before_director(user: User) -> QuerySet[Proposal]:
    """What is submitted on a director's ventures, or was when it was decided."""
    put = Proposal.objects.filter(status__in=(ProposalStatus.SUBMITTED, ProposalStatus.DECIDED))
    return put.filter(venture__in=user.directed_ventures.all(), submitted_at__isnull=False)


def proposals_to_read(user: User, agent: ApiToken | None = None) -> QuerySet[Proposal]:
    return proposals_of(user, agent) if agent else proposals_of(user) | before_director(user)


def proposal_to_read(user: User, proposal_id: UUID, agent: ApiToken | None = None) -> Proposal:
    """For showing it, and for comments. Every other write goes through `proposal_for`."""
    return get_or_missing(proposals_to_read(user, agent), proposal_id, "There is no such proposal.")


def inbox_of(user: User) -> QuerySet[Proposal]:
    """What waits for a chairman's decision: submissions, and their own drafts.

    A killed venture's drafts no longer wait. A submission does, since its author needs an answer.
    """
    waiting = proposals_of(user).filter(
        venture__chairman__user=user, venture__archived_at=None, status__in=AWAITING_DECISION
    )
    not_waiting = Q(is_killed("venture")) | Q(agent__isnull=False)
    return waiting.exclude(not_waiting, status=ProposalStatus.DRAFT)


def submissions_of(user: User) -> QuerySet[Proposal]:
    """What a person has put before another chairman, waiting or decided."""
    put = (ProposalStatus.SUBMITTED, ProposalStatus.DECIDED)
    own = proposals_of(user).filter(author=user, status__in=put)
    return own.exclude(venture__chairman__user=user)


def proposal_for(user: User, proposal_id: UUID, agent: ApiToken | None = None) -> Proposal:
    return get_or_missing(proposals_of(user, agent), proposal_id, "There is no such proposal.")


def asked_proposal(request: HttpRequest, proposal_id: UUID) -> Proposal:
    by = access.actor_of(request)
    return proposal_for(by.user, proposal_id, by.agent)


def locked_proposal(user: User, proposal_id: UUID, agent: ApiToken | None = None) -> Proposal:
    """Inside a transaction: the proposal as it stands, with other writers held off."""
    list(Proposal.objects.select_for_update().filter(pk=proposal_id).values_list("pk"))
    return proposal_for(user, proposal_id, agent)


def chairs(user: User, proposal: Proposal) -> bool:
    return proposal.venture.chairman.user_id == user.pk


def is_own(user: User, proposal: Proposal) -> bool:
    """What a chairman's own agent writes comes before them as a teammate's proposal does."""
    return proposal.author_id == user.pk and not (proposal.agent_id and chairs(user, proposal))


def require_author(user: User, proposal: Proposal) -> None:
    if proposal.author_id != user.pk:
        raise Forbidden("Only the proposal's author can do this.")


def require_chair(user: User, proposal: Proposal) -> None:
    if not chairs(user, proposal):
        raise Forbidden("Only the venture's chairman can do this. Submit the proposal to them.")


def minuted_decision(user: User, decision_id: UUID) -> Decision:
    """Minutes are for whoever may read the decision, and for the author of its proposal."""
    proposed = proposals_of(user).filter(decision=decision_id).first()
    if proposed and proposed.decision:
        return proposed.decision
    return access.decision_for(user, decision_id)
