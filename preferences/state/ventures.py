"""Whether a venture goes on, is flagged for kill review, or has been killed."""

from django.db.models import Exists, OuterRef, QuerySet, Subquery, TextChoices, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from preferences.gate import Verdict
from preferences.models import Closing, Decision, LedgerEntry, Ruling, Venture

#: The ledger entry by which a chairman lets a flagged venture go on. Its subject is the decision.
FLAG_CLEARED = "kill_flag_cleared"
# Either of these answers a breach of a kill limit at once: the venture ends, or the option does.
_ANSWERS = (Ruling.KILL, Ruling.DECLINE)


class VentureState(TextChoices):
    """Where several hold, the first counts."""

    ARCHIVED = "archived"
    KILLED = "killed"
    FLAGGED = "flagged", "Flagged for kill review"
    ACTIVE = "active"


def is_killed(venture: str = "pk") -> Exact:
    """A condition to filter or annotate by. `venture` is the path to the venture's key.

    A kill holds until it is superseded, or a later decision proceeds.
    """
    latest = _kills_and_proceeds().filter(venture=OuterRef(venture)).values("decision")[:1]
    return Exact(Coalesce(Subquery(latest), Value("")), Ruling.KILL.value)


def killed_by(venture: Venture) -> Decision | None:
    latest = _kills_and_proceeds().filter(venture=venture).first()
    return latest if latest and latest.decision == Ruling.KILL else None


def open_flags() -> QuerySet[Decision]:
    """Decisions that breached a kill limit, oldest first, until each is dealt with.

    That is: it is superseded, its commitment is ended, the venture is killed after it, or the
    chairman clears the flag with a reason. An unrelated decision deals with nothing.
    """
    cleared = clearings().filter(subject_id=OuterRef("pk"))
    later_kills = _kills_and_proceeds().filter(
        venture=OuterRef("venture"), decision=Ruling.KILL, entry_number__gt=OuterRef("entry_number")
    )
    return (
        Decision.objects.filter(verdict=Verdict.KILL, superseded_by=None)
        .exclude(decision__in=_ANSWERS)
        .exclude(commitment__closed_as=Closing.ENDED)
        .filter(~Exists(cleared), ~Exists(later_kills))
        .order_by("entry_number")
    )


def clearings() -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(kind=FLAG_CLEARED)


def with_state(ventures: QuerySet[Venture]) -> QuerySet[Venture]:
    """`state_of` costs no query for these."""
    flagged = Exists(open_flags().filter(venture=OuterRef("pk")))
    return ventures.annotate(killed=is_killed(), flagged=flagged)


def state_of(venture: Venture) -> VentureState:
    if venture.archived_at:
        return VentureState.ARCHIVED
    if not hasattr(venture, "killed"):
        venture = with_state(Venture.objects.all()).get(pk=venture.pk)
    known = vars(venture)
    if known["killed"]:
        return VentureState.KILLED
    return VentureState.FLAGGED if known["flagged"] else VentureState.ACTIVE


def name_with_state(venture: Venture) -> str:
    """For a list to pick from."""
    state = state_of(venture)
    return venture.name if state is VentureState.ACTIVE else f"{venture} ({state.label.lower()})"


def going_on() -> QuerySet[Venture]:
    """Neither killed nor archived. Only these ask anything of their chairman."""
    return Venture.objects.filter(~is_killed(), archived_at=None).order_by()


def _kills_and_proceeds() -> QuerySet[Decision]:
    rulings = (Ruling.KILL, Ruling.PROCEED)
    standing = Decision.objects.filter(decision__in=rulings, superseded_by=None)
    return standing.order_by("-entry_number")
