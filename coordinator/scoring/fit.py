"""How well a recommendation or a business option fits a person, from 0 to 100."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from coordinator.scoring import weights
from coordinator.scoring.schemas import Method, Recommendation
from coordinator.scoring.traits import FIELDS, LEVELS, Category, Key, Pattern, Traits, words

POINTS = {
    "verbosity": 10,
    "comment_level": 8,
    "doc_level": 7,
    "quality_focus": 30,
    "auto_fix_confidence": 10,
    "breaking_changes": 5,
    "parallel_safe": 5,
    "expected_quality": 5,
    "detail_level": 8,
    "technical_depth": 7,
    "needs_explanation": 5,
}
GOOD = 70
ENOUGH_COVERAGE = 0.5
_BANDS = ((85, "Excellent"), (GOOD, "Good"), (50, "Moderate"))


@dataclass(frozen=True)
class Adjustment:
    """One change, and what it would add to the score."""

    field: str
    current: Any
    suggested: Any
    gain: float
    rationale: str


@dataclass(frozen=True)
class Alignment:
    """`breakdown` has the points won, and `assessed` the points that were there to win."""

    recommendation_id: str | int | None
    alignment_score: float | None
    alignment_note: str
    breakdown: Mapping[str, float]
    assessed: Mapping[str, float]
    coverage: float
    suggested_adjustments: tuple[Adjustment, ...]
    inferred_used: tuple[str, ...] = ()
    ignored_fields: tuple[str, ...] = ()
    rejected_before: Pattern | None = None


def score(
    recommendation: Recommendation, traits: Traits, method: Method = Method.OVERLAP
) -> Alignment:
    classic = method == Method.CLASSIC
    given = recommendation.given
    assumed = {"breaking_changes": False, "parallel_safe": False} if classic else {}
    values = {**assumed, **given}
    won = {name: points(name, values[name], traits, method) for name in POINTS if name in values}
    covered = sum(POINTS[name] for name in given)
    out_of = 100 if classic else covered
    # The classic method takes raw weights, which can be large enough to pass 100.
    total = _hundredths(min(100 * sum(won.values()) / out_of, 100)) if out_of else None

    adjustments = []
    for name in won:
        better, rationale = _advice(name, values[name], traits)
        gain = _hundredths(100 * (points(name, better, traits, method) - won[name]) / out_of)
        if gain > 0:
            adjustments.append(Adjustment(name, values[name], better, gain, rationale))

    note = alignment_note(total, 1 if classic else covered / 100)
    if rejected := traits.rejection_of(recommendation.pattern):
        note += f" {_rejection_note(rejected)}"
    return Alignment(
        recommendation_id=recommendation.id,
        alignment_score=total,
        alignment_note=note,
        breakdown=_by_category(won),
        assessed=_by_category({name: POINTS[name] for name in (POINTS if classic else given)}),
        coverage=covered / 100,
        suggested_adjustments=_largest_first(adjustments),
        inferred_used=traits.inferred_among(*(FIELDS[name] for name in won)),
        ignored_fields=tuple(recommendation.unknown_fields()),
        rejected_before=rejected,
    )


def business_fit(
    ratings: Mapping[str, float], traits: Traits, *, option_id: str | int | None = None
) -> Alignment:
    """The weighted mean of an option's ratings, over the criteria that it is rated on."""
    shares = weights.scaled(traits[Key.CRITERIA])
    rated = {name: shares[name] for name in sorted(shares) if name in ratings}
    covered = sum(rated.values())
    won = {name: 100 * share * ratings[name] for name, share in rated.items()}
    total = _hundredths(sum(won.values()) / covered) if covered else None
    adjustments = [
        Adjustment(
            name,
            ratings[name],
            1.0,
            _hundredths(100 * share * (1 - ratings[name]) / covered),
            f"Do better on {words(name)}, which carries {share:.0%} of your weight.",
        )
        for name, share in rated.items()
        if share and ratings[name] < 1
    ]
    return Alignment(
        recommendation_id=option_id,
        alignment_score=total,
        alignment_note=alignment_note(total, round(covered, 9)),
        breakdown={name: _hundredths(value) for name, value in won.items()},
        assessed={name: _hundredths(100 * share) for name, share in rated.items()},
        coverage=round(covered, 4),
        suggested_adjustments=_largest_first(adjustments),
        inferred_used=traits.inferred_among(Key.CRITERIA) if covered else (),
        ignored_fields=tuple(name for name in ratings if name not in shares),
    )


def points(name: str, value: Any, traits: Traits, method: Method = Method.OVERLAP) -> float:
    """The points that one field of a recommendation wins."""
    wanted = traits[FIELDS[name]]
    classic = method == Method.CLASSIC
    share: float
    match name:
        case "verbosity":
            levels = LEVELS[Key.VERBOSITY]
            share = 1 - abs(levels.index(value) - levels.index(wanted)) / 2
        case "quality_focus" if classic:
            share = sum(weight * wanted.get(aspect, 0) for aspect, weight in value.items())
        case "quality_focus":
            share = weights.overlap(value, wanted)
        case "auto_fix_confidence" | "expected_quality":
            share = value >= wanted
        case "breaking_changes":
            share = not value or "breaking_changes" in wanted
        case "needs_explanation":
            share = wanted != "minimal" if value else not classic and wanted != "always"
        case _:
            share = value == wanted
    return POINTS[name] * share


def fit_band(total: float | None, coverage: float) -> str:
    if total is None or coverage < ENOUGH_COVERAGE:
        return "Too little to judge"
    return next((band for edge, band in _BANDS if total > edge), "Low")


def alignment_note(total: float | None, coverage: float) -> str:
    band = fit_band(total, coverage)
    if total is None:
        return f"{band}: nothing was given that can be assessed."
    if coverage < ENOUGH_COVERAGE:
        return f"{band}: only {coverage:.0%} of what matters was given."
    return f"{band} fit with your preferences."


def _advice(name: str, value: Any, traits: Traits) -> tuple[Any, str]:
    key = FIELDS[name]
    wanted = traits[key]
    match name:
        case "quality_focus":
            shares = weights.rounded(weights.aspect_shares(wanted), 6)
            return shares, weights.describe_shift(value, wanted)
        case "auto_fix_confidence":
            return wanted, f"Fix automatically only at a confidence of {wanted:g} or more."
        case "expected_quality":
            return wanted, f"Aim for a quality of {wanted:g} or more."
        case "breaking_changes":
            return False, "Avoid the breaking change: no confirmation would catch it."
        case "parallel_safe":
            return wanted, "Make it safe to run in parallel." if wanted else "Run it step by step."
        case "needs_explanation":
            explain = wanted != "minimal"
            return explain, "Explain the reasoning." if explain else "Leave out the explanation."
    return wanted, f"Change the {words(key.short)} from {value} to {wanted}."


def _rejection_note(rejected: Pattern) -> str:
    note = f"The pattern “{rejected.pattern}” was rejected before"
    note += f": {rejected.reason.rstrip('.')}." if rejected.reason else "."
    return note + (" It has been approved since." if rejected.approved_since else "")


def _by_category(by_field: Mapping[str, float]) -> dict[str, float]:
    return {
        category.value: _hundredths(
            sum(value for name, value in by_field.items() if FIELDS[name].category == category)
        )
        for category in Category
        if category != Category.DECISION
    }


def _largest_first(adjustments: list[Adjustment]) -> tuple[Adjustment, ...]:
    return tuple(sorted(adjustments, key=lambda adjustment: -adjustment.gain))


def _hundredths(value: float) -> float:
    # The nudge rounds a half up, on whichever side of it floating point has landed.
    return round(value + 1e-9, 2)
