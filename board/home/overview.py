"""All that the home page shows one person. The page and the API share it."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from board.home.lists import Lists
from board.home.needs import Need, needs_of
from board.models.proposals import Proposal
from board.proposals.access import submissions_of
from board.sessions.services import venture_last_used
from board.ventures.listing import EVERY_VENTURE, VentureListing, listing_for
from preferences.accounts import access
from preferences.models import Decision, User
from preferences.state.decisions import with_state

RECENT = 6
CARDS_A_PAGE = 12


@dataclass(frozen=True)
class Overview:
    user: User
    needs: list[Need]
    listing: VentureListing
    decisions: list[Decision]
    #: What the person has put before another chairman, waiting or decided.
    submissions: list[Proposal]

    @property
    def last_venture_id(self) -> UUID | None:
        return venture_last_used(self.user)


def overview_for(user: User, page: int | str | None = None) -> Overview:
    """With no `page`, it has every venture."""
    decisions = access.decisions_of(user).select_related("venture", "chairman__user")
    size = EVERY_VENTURE if page is None else CARDS_A_PAGE
    lists = Lists(user)
    return Overview(
        user=user,
        needs=needs_of(lists),
        listing=listing_for(user, size=size, number=page),
        decisions=list(with_state(decisions)[:RECENT]),
        submissions=lists.read(_submissions, RECENT),
    )


def _submissions(user: User) -> QuerySet[Proposal]:
    return submissions_of(user).select_related("decision")
