"""The coordinator's part in a proposal. Nothing here may reach a member of the board."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any
from uuid import UUID

from board.models.proposals import Option, Proposal
from coordinator.learning.schemas import EvidenceIn
from coordinator.profile import reading
from coordinator.scoring.fit import Alignment, score
from coordinator.scoring.schemas import Recommendation, parse
from preferences import gate
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.models import Ruling, Venture


def criteria_for(venture: Venture) -> tuple[str, ...]:
    return reading.criteria(chairman=venture.chairman, venture=venture)


def check_spelling(
    rated: Collection[str], criteria: Collection[str], *, known: Collection[str]
) -> None:
    """Refuse "grwoth" in place of "growth". Any other name is kept, since criteria can change."""
    unrated = [name for name in criteria if name not in rated]
    for name in sorted(set(rated) - {*criteria, *known}):
        if meant := get_close_matches(name[:100].casefold(), unrated, n=1, cutoff=0.82):
            raise Refused(f"“{clean_line(name)}” is not a criterion. Did you mean {meant[0]}?")


def checked_engineering(fields: Mapping[str, Any]) -> dict[str, Any]:
    read = parse(Recommendation, fields, "engineering")
    if unknown := read.unknown_fields():
        raise Refused(f"engineering has no field named {unknown[0]}.")
    kept: dict[str, Any] = gate.json_ready(read.given)
    return kept | {"pattern": read.pattern} if read.pattern else kept


def fit_of(option: Option, venture: Venture) -> Alignment:
    return reading.option_fit(
        chairman=venture.chairman,
        venture=venture,
        impact=_ratings(option),
        option_id=str(option.pk),
    )


def engineering_fit_of(option: Option, venture: Venture) -> Alignment | None:
    if not option.engineering:
        return None
    traits = reading.load_profile(chairman=venture.chairman, venture=venture).traits
    return score(parse(Recommendation, option.engineering | {"id": str(option.pk)}), traits)


def evidence_in(
    proposal: Proposal, chosen_id: UUID | None, decision: str, *, ratings_confirmed: bool
) -> EvidenceIn | None:
    """Going ahead with one option over others is evidence, on ratings that a person stands behind.

    Pausing, declining or killing an option says nothing of which one the chairman prefers.
    """
    rated = {
        option.pk: _ratings(option)
        for option in proposal.options.all()
        if option.impact
        and (ratings_confirmed or not any(rating.unconfirmed for rating in option.impact.values()))
    }
    goes_ahead = decision not in (Ruling.KILL, Ruling.PAUSE, Ruling.DECLINE)
    if not goes_ahead or chosen_id not in rated or len(rated) < 2:
        return None
    shared = set.intersection(*map(set, rated.values())) & set(criteria_for(proposal.venture))
    if not shared:
        return None
    fields = {
        "user_action": "chose",
        "options": [{name: row[name] for name in sorted(shared)} for row in rated.values()],
        "chosen": list(rated).index(chosen_id),
        "task_id": f"proposal:{proposal.pk}",
        "title": clean_line(proposal.question)[:200],
        "venture_id": proposal.venture_id,
    }
    return parse(EvidenceIn, fields)


def _ratings(option: Option) -> dict[str, float]:
    return {name: float(str(rating.value)) for name, rating in option.impact.items()}
