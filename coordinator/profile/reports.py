"""The coordinator's results in words, for the terminal and the pages."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from coordinator.learning.choices import Choice
from coordinator.learning.schemas import Answer
from coordinator.profile.evidence import ProfileUpdate
from coordinator.profile.keys import TITLES
from coordinator.profile.reading import Profile
from coordinator.profile.suggestions import Suggestion
from coordinator.scoring import weights
from coordinator.scoring.fit import Alignment
from coordinator.scoring.kinds import Kind
from coordinator.scoring.plans import Confirmation, PlanChange
from coordinator.scoring.traits import FIELDS, Category, words
from preferences.base.amounts import Notation
from preferences.gate import Status
from preferences.keys import key_label, show_value

if TYPE_CHECKING:
    from coordinator.profile.plan_checks import GatedAdviceOut, GatedPlanReviewOut, GatedReviewOut
    from coordinator.scoring.monitoring import MonitorOut

SOURCES = {
    "chairman_directive": "set by you",
    "system": "set by the system",
    "inferred": "inferred",
    "default": "default",
}


def summary(profile: Profile, notation: Notation) -> str:
    lines = []
    for category, title in TITLES.items():
        lines.append(f"{title} (confidence {profile.learned.confidence[category]:.2f})")
        lines += [
            f"  {key_label(key)}: {show_value(key, profile.traits[key], notation)}"
            f" ({SOURCES[profile.source(key)]})"
            for key in category.keys
        ]
    lines += [f"Approved: {way.pattern}" for way in profile.learned.approved]
    lines += [f"Rejected: {way.pattern}. {way.reason}".rstrip() for way in profile.learned.rejected]
    record = profile.track_record
    lines.append(f"Pieces of evidence: {profile.evidence_count}")
    if record.predictions:
        lines.append(f"Predictions right: {record.right:g} of {record.predictions}")
    if record.approved:
        lines.append(f"Mean alignment of approved work: {record.mean_approved_alignment:g}")
    return "\n".join(lines)


def alignments(results: Sequence[Alignment]) -> str:
    lines = []
    for number, result in enumerate(results, start=1):
        name = number if result.recommendation_id is None else result.recommendation_id
        lines.append(f"{name}: {_score(result.alignment_score)}. {result.alignment_note}")
        lines += [f"  +{a.gain:g}  {a.rationale}" for a in result.suggested_adjustments]
        if result.inferred_used:
            lines.append(f"  Inferred: {', '.join(result.inferred_used)}")
        lines += _not_scored(result.ignored_fields)
    return "\n".join(lines) or "There was nothing to score."


def review(
    out: "GatedReviewOut | GatedPlanReviewOut", score: float | None, changes: list[PlanChange]
) -> str:
    lines = [f"Plan: {_score(score)}."]
    lines += [f"  {issue.task}: {issue.issue} {issue.recommendation}" for issue in out.issues]
    for change in changes:
        if isinstance(change, Confirmation):
            lines.append(f"  {change.task}: {change.rationale}")
        else:
            minutes = ", ".join(f"{words(a)} {m:g}" for a, m in change.suggested_minutes.items())
            lines.append(f"  {change.rationale} In minutes: {minutes}.")
    if out.gate:
        lines.append(f"Against the limits: {out.gate.verdict}.")
        lines += [f"  {f.sentence}" for f in out.gate.findings if f.status is not Status.OK]
    return "\n".join(lines + _not_scored(out.ignored_fields))


def warnings(out: "MonitorOut") -> str:
    lines = [f"{w.severity}: {w.message} {w.suggestion}" for w in out.execution_warnings]
    return "\n".join((lines or ["No warnings."]) + _not_scored(out.ignored_fields))


def advice(out: "GatedAdviceOut") -> str:
    parts = [alignments(out.recommendation_alignments)] if out.recommendation_alignments else []
    if plan := out.plan_review:
        parts.append(review(plan, plan.overall_alignment, plan.adjustments))
    return "\n".join([*parts, warnings(out)])


def profile_update(update: ProfileUpdate, done: str, notation: Notation) -> str:
    if not update.recorded:
        return "That was done before. Nothing changed."
    changes = (
        f"{key_label(c.key)} is now {show_value(c.key, c.after, notation)} ({SOURCES[c.source]})."
        for c in update.changes
    )
    return "\n".join([done, *changes])


def suggested(suggestion: Suggestion, notation: Notation) -> str:
    if suggestion.value is None:
        return "worth another look"
    return show_value(suggestion.key, suggestion.value, notation)


def describe_answer(answer: Answer, category: Category | None = None) -> str:
    """What the person did. With a category, only its fields are told."""
    if answer.choice:
        return _describe_choice(answer.choice)
    name = answer.pattern_name or answer.approach
    if answer.kind == Kind.REJECTION:
        return f"Rejected {f'“{name}”' if name else 'the work'}. {answer.reason}".rstrip()
    what = f"“{name}”" if name else "the work"
    if answer.kind == Kind.APPROVAL:
        return f"Approved {what}.{_listed(_fields(answer.recommendation.given, category))}"
    changes = [*map(words, answer.modifications), *_fields(answer.corrected.given, category)]
    if not changes:
        kept = _listed(_fields(answer.recommendation.given, category))
        return f"Corrected {what} in other ways, and kept this.{kept}"
    return f"Corrected {what}.{_listed(changes)}"


def _describe_choice(choice: Choice) -> str:
    picked = choice.options[choice.chosen]
    others = [option for index, option in enumerate(choice.options) if index != choice.chosen]
    lead = {
        name: round(rating - sum(other.get(name, rating) for other in others) / len(others), 6)
        for name, rating in sorted(picked.items())
    }
    better = ", ".join(words(name) for name, gap in lead.items() if gap > 0)
    worse = ", ".join(words(name) for name, gap in lead.items() if gap < 0)
    text = f"Picked one of {len(choice.options)} options"
    text += f", stronger on {better}" if better else ""
    return text + (f" and weaker on {worse}." if worse else ".")


def _fields(fields: Mapping[str, Any], category: Category | None) -> list[str]:
    def shown(value: Any) -> str:
        if isinstance(value, dict):
            return weights.describe(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:.3g}" if isinstance(value, float) else str(value)

    told = (name for name, key in FIELDS.items() if category in (None, key.category))
    return [f"{words(name)}: {shown(fields[name])}" for name in told if name in fields]


def _listed(parts: Sequence[str]) -> str:
    return "".join(f" {part.capitalize()}." for part in parts)


def _not_scored(names: Sequence[str]) -> list[str]:
    return [f"  Not scored: {', '.join(names)}"] if names else []


def _score(score: float | None) -> str:
    return "no score" if score is None else f"{score:g} of 100"
