"""A new draft takes the place of its session's earlier proposals, so only one can be decided."""

from board.models.proposals import Proposal, ProposalStatus
from preferences.errors import Conflict
from preferences.models import Ruling


def replace_earlier(draft: Proposal) -> None:
    """One that is with the chairman stays there, until the new draft is submitted or decided."""
    earlier = (
        Proposal.objects.filter(session=draft.session_id)
        .exclude(pk=draft.pk)
        .exclude(status=ProposalStatus.DECIDED)
        .exclude(replaced_by__status=ProposalStatus.DECIDED)
    )
    earlier.update(replaced_by=draft)
    draft.replaces.exclude(status=ProposalStatus.SUBMITTED).update(status=ProposalStatus.REPLACED)


def retire_earlier(proposal: Proposal) -> None:
    """Call it as the proposal is submitted or decided."""
    proposal.replaces.update(status=ProposalStatus.REPLACED, submitted_at=None)


def restore_earlier(proposal: Proposal) -> None:
    """Call it before the proposal is deleted: the one before it is the session's draft again."""
    if previous := proposal.replaces.order_by("created_at").last():
        proposal.replaces.exclude(pk=previous.pk).update(replaced_by=previous)
        proposal.replaces.filter(status=ProposalStatus.REPLACED).update(status=ProposalStatus.DRAFT)


def approved_meanwhile(proposal: Proposal) -> Proposal | None:
    """An earlier one of its session that went ahead after this was drafted. It may be one plan."""
    if proposal.session_id is None or proposal.decision_id:
        return None
    return Proposal.objects.filter(
        session=proposal.session_id,
        created_at__lt=proposal.created_at,
        decision__created_at__gt=proposal.created_at,
        decision__decision=Ruling.PROCEED,
        decision__superseded_by=None,
    ).first()


def require_not_replaced(proposal: Proposal) -> None:
    if proposal.status == ProposalStatus.REPLACED:
        raise Conflict("A newer draft has replaced this proposal. Use that one, or delete it.")
