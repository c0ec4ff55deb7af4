"""What waits for a person, most pressing first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.dateformat import format as format_date

from board.home.lists import Lists
from board.models.proposals import Proposal, ProposalStatus
from board.proposals.access import inbox_of, is_own, proposals_of
from board.proposals.comments import awaiting_comment
from board.ventures.health import without_fresh_figures
from preferences.audit.findings import answers_for, open_queries, unreviewed_for
from preferences.closes.history import unclosed
from preferences.models import Chairman, Decision, Review, Source, User, Waiver, WaiverUse
from preferences.outcomes import services as outcomes
from preferences.state.ventures import going_on, open_flags
from preferences.waivers import services as waivers

WAIVER_NOTICE = timedelta(days=14)
MOST_EXCEPTIONS = 20


@dataclass(frozen=True)
class Need:
    kind: str
    title: str
    detail: str
    link: str
    #: For a query: what its answer must send as `seen`.
    seen: int | None = None

    @property
    def label(self) -> str:
        return _TONES_AND_LABELS[self.kind][1]

    @property
    def tone(self) -> str:
        return _TONES_AND_LABELS[self.kind][0]


# Most pressing first, which is the order of the list.
_TONES_AND_LABELS = {
    "flagged": ("red", "Kill review"),
    "reopened": ("red", "Reopened"),
    "query": ("yellow", "To answer"),
    "proposal": ("yellow", "To decide"),
    "answer": ("yellow", "Answered"),
    "exception": ("yellow", "To review"),
    "comment": ("yellow", "To comment"),
    "returned": ("yellow", "Returned"),
    "draft": ("grey", "To submit"),
    "review": ("yellow", "Review due"),
    "close": ("yellow", "To close"),
    "waiver_ended": ("yellow", "Waiver ended"),
    "waiver_ending": ("yellow", "Waiver ending"),
    "suggestions": ("grey", "To confirm"),
    "baseline": ("grey", "Baseline"),
}


def needs_of(lists: Lists) -> list[Need]:
    user = lists.user
    found = [*_proposals(lists), *_oversight(lists)]
    if user.is_chairman:
        found += [*_flags(lists), *_reviews(lists), *_waivers(lists)]
        found += [*_queries(user.chairman), *_housekeeping(user.chairman)]
    return sorted(found, key=lambda need: list(_TONES_AND_LABELS).index(need.kind))


def _day(day: date) -> str:
    return format_date(day, "j M Y")


def _inbox(user: User) -> QuerySet[Proposal]:
    return inbox_of(user).order_by("-status", "-updated_at")


def _own_to_send(user: User) -> QuerySet[Proposal]:
    own = proposals_of(user).filter(author=user, agent=None, venture__in=going_on())
    for_another = Q(status=ProposalStatus.DRAFT) & ~Q(venture__chairman__user=user)
    return own.filter(for_another | Q(status=ProposalStatus.RETURNED))


def _proposals(lists: Lists) -> Iterator[Need]:
    for proposal in lists.read(_inbox):
        author = "you" if is_own(lists.user, proposal) else proposal.author_name
        is_draft = proposal.status == ProposalStatus.DRAFT
        whose = "Your draft" if is_draft else f"Submitted by {author}"
        yield Need(
            "proposal",
            proposal.question,
            f"{proposal.venture} · {whose}",
            proposal.get_absolute_url(),
        )
    for proposal in lists.read(_own_to_send):
        if proposal.status == ProposalStatus.DRAFT:
            detail = f"{proposal.venture} · Your draft, which the chairman cannot see yet"
            yield Need("draft", proposal.question, detail, proposal.get_absolute_url())
        else:
            detail = f"{proposal.venture} · {proposal.note}"
            yield Need("returned", proposal.question, detail, proposal.get_absolute_url())


def _flagged(user: User) -> QuerySet[Decision]:
    flags = open_flags().filter(chairman=user.chairman, venture__in=going_on())
    return flags.select_related("venture")


def _flags(lists: Lists) -> Iterator[Need]:
    for decision in lists.read(_flagged):
        detail = f"{decision.venture} · It breached a kill limit. Does the venture go on?"
        yield Need("flagged", decision.title, detail, decision.get_absolute_url())


def _queries(chairman: Chairman) -> Iterator[Need]:
    for waiting in open_queries(chairman):
        decision = waiting.decision
        asked = " ".join(f"{query.by_name} asks: “{query.note}”" for query in waiting.queries)
        link = reverse("audit-exception", args=[decision.pk])
        yield Need("query", decision.title, f"{decision.venture} · {asked}", link, waiting.seen)


def _oversight(lists: Lists) -> Iterator[Need]:
    for answer in lists.read(answers_for):
        detail = f"{answer.decision.venture} · {answer.by_name} answers: “{answer.note}”"
        link = reverse("audit-exception", args=[answer.decision_id])
        yield Need("answer", answer.decision.title, detail, link)
    for flagged in islice(unreviewed_for(lists.user), MOST_EXCEPTIONS):
        decision = flagged.decision
        grounds = ", ".join(dict.fromkeys(str(reason.ground.label) for reason in flagged.reasons))
        decided = _day(decision.chairman.day_of(decision.created_at))
        detail = f"{decision.venture} · An exception of {decided}: {grounds.lower()}"
        link = reverse("audit-exception", args=[decision.pk])
        yield Need("exception", decision.title, detail, link)
    for proposal in lists.read(awaiting_comment):
        detail = f"{proposal.venture} · It waits for the chairman’s decision"
        yield Need("comment", proposal.question, detail, proposal.get_absolute_url())


def _reopened(user: User) -> QuerySet[Review]:
    return _titles_only(outcomes.reopened(user.chairman))


def _due(user: User) -> QuerySet[Review]:
    return _titles_only(outcomes.reviews_due(user.chairman))


def _titles_only(reviews: QuerySet[Review]) -> QuerySet[Review]:
    """A whole decision holds its check's inputs, which grow with the portfolio."""
    joined = reviews.select_related(None).select_related("decision__venture")
    return joined.only("due_on", "decision__title", "decision__venture__name")


def _reviews(lists: Lists) -> Iterator[Need]:
    for kind, find in (("reopened", _reopened), ("review", _due)):
        for review in lists.read(find):
            why = "An actual figure crossed a tripwire or a limit"
            if kind == "review" and review.due_on:
                why = f"Due {_day(review.due_on)}. How did it turn out?"
            decision = review.decision
            link = reverse("review", args=[review.pk])
            yield Need(kind, decision.title, f"{decision.venture} · {why}", link)


def _on_ended_waivers(user: User) -> QuerySet[WaiverUse]:
    return waivers.reviews_due(user.chairman).filter(waiver__venture__archived_at=None)


def _ending_waivers(user: User) -> QuerySet[Waiver]:
    today = user.chairman.today()
    ending = Waiver.objects.filter(
        venture__chairman=user.chairman,
        venture__in=going_on(),
        ending=None,
        ends_on__range=(today, today + WAIVER_NOTICE),
    )
    return ending.select_related("venture").order_by("ends_on")


def _waivers(lists: Lists) -> Iterator[Need]:
    for use in lists.read(_on_ended_waivers):
        detail = f"It leaned on a waiver that has ended: {use.waiver}"
        yield Need("waiver_ended", use.decision.title, detail, use.decision.get_absolute_url())
    for waiver in lists.read(_ending_waivers):
        link = reverse("admin:preferences_waiver_changelist")
        yield Need("waiver_ending", str(waiver), f"Its last day is {_day(waiver.ends_on)}", link)


def _housekeeping(chairman: Chairman) -> Iterator[Need]:
    if count := chairman.preferences.filter(source=Source.INFERRED).count():
        title = f"{count} inferred preference{'s' * (count > 1)}"
        detail = "Confirm or dismiss what Boardroom has noticed"
        yield Need("suggestions", title, detail, reverse("admin:index"))
    to_close = dict(unclosed(chairman.ventures.all()))
    for open_venture, month in to_close.items():
        detail = f"{open_venture} · Its revenue, cost and cash keep the forecast true"
        link = reverse("close", args=[open_venture.pk])
        yield Need("close", f"Close {format_date(month, 'F Y')}", detail, link)
    ventures = going_on().filter(chairman=chairman).order_by("created_at")
    for venture, as_of in without_fresh_figures(ventures, chairman.today()).items():
        if as_of is None:
            link = reverse("first-figures", args=[venture.pk])
            detail = "Runway cannot be checked until the cash is known"
            yield Need("baseline", f"Enter the cash and costs of {venture}", detail, link)
        elif venture not in to_close:
            link = reverse("admin:preferences_venture_baseline", args=[venture.pk])
            detail = f"Its figures date from {_day(as_of)}"
            yield Need("baseline", f"Update the baseline of {venture}", detail, link)
