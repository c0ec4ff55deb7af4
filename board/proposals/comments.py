"""What directors say of a submitted proposal, and the replies. No model is ever shown them."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from board.models.proposals import Comment, Proposal, ProposalStatus
from board.proposals import access
from preferences.base.text import required_text
from preferences.errors import Conflict
from preferences.models import Actor, User

LONGEST_COMMENT = 2000
MOST_COMMENTS = 200


def comments_on(proposal: Proposal) -> QuerySet[Comment]:
    return proposal.comments.select_related("author")


def awaiting_comment(user: User) -> QuerySet[Proposal]:
    """What is before a director, and has no comment of theirs as it now stands."""
    said = Comment.objects.filter(
        proposal=OuterRef("pk"), revision=OuterRef("revision"), author=user
    )
    found = access.before_director(user).filter(
        ~Exists(said), status=ProposalStatus.SUBMITTED, venture__archived_at=None
    )
    return found.exclude(author=user).select_related("venture")


@transaction.atomic
def add_comment(*, proposal_id: UUID, text: str, revision: int | None = None, by: Actor) -> Comment:
    """Whoever can read a submitted proposal may: a director, its chairman or its author."""
    list(Proposal.objects.select_for_update().filter(pk=proposal_id).values_list("pk"))
    proposal = access.proposal_to_read(by.writer(), proposal_id)
    text = required_text(text, what="A comment", most=LONGEST_COMMENT)
    if proposal.status != ProposalStatus.SUBMITTED:
        raise Conflict(f"Only a submitted proposal takes comments. This one is {proposal.status}.")
    if revision not in (None, proposal.revision):
        raise Conflict("The proposal was changed after it was shown. Read it, then comment again.")
    fields = {"author": by.user, "text": text, "revision": proposal.revision}
    last = proposal.comments.last()
    if last and all(getattr(last, name) == value for name, value in fields.items()):
        return last
    if proposal.comments.filter(author=by.user).count() >= MOST_COMMENTS:
        raise Conflict(f"One person can leave at most {MOST_COMMENTS} comments on a proposal.")
    return proposal.comments.create(**fields)
