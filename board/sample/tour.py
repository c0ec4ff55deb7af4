"""Where each step of the sample's tour leads. The visitor may have changed or removed any of it."""

from dataclasses import dataclass

from board.models.proposals import Proposal
from board.sample import story
from preferences.models import Preference, Review, User


@dataclass(frozen=True)
class Tour:
    proposal: Proposal | None
    budget: Preference | None
    review: Review | None


def tour_of(account: User) -> Tour:
    chairman = account.chairman
    return Tour(
        account.proposals.order_by("created_at").filter(question=story.WAITING).first(),
        chairman.preferences.filter(preference_key=story.BUDGET, venture=None).first(),
        Review.objects.filter(
            decision__chairman=chairman, decision__proposal__question=story.UNDER_REVIEW
        ).first(),
    )
