"""Recording what a chairman did, striking it out, and learning from what stands."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Max, QuerySet

from coordinator.learning.choices import Choice, Options, choice_probabilities
from coordinator.learning.criteria import next_pair
from coordinator.learning.predictions import predict
from coordinator.learning.schemas import EvidenceIn
from coordinator.models import Evidence, EvidenceVersion, Strike
from coordinator.profile.history import History
from coordinator.profile.inference import write_inferred
from coordinator.profile.reading import Profile, load_profile, profile_scope, version_of
from coordinator.scoring.traits import Category, Key
from preferences.accounts.access import chairman_of
from preferences.base.text import clean_line
from preferences.errors import Missing
from preferences.models import Actor, Chairman, TokenScope, Venture


@dataclass(frozen=True)
class ProfileChange:
    key: str
    before: Any
    after: Any
    source: str


@dataclass(frozen=True)
class ProfileUpdate:
    """What a write did to the profile. `recorded` is false when there was nothing to do."""

    evidence: Evidence | None
    recorded: bool
    changes: tuple[ProfileChange, ...]
    confidence: Mapping[Category, float]


@dataclass(frozen=True)
class PairOut:
    """`options` is empty when there are not two criteria to trade."""

    options: list[dict[str, float]]
    answered: int


@dataclass(frozen=True)
class Lesson:
    """A piece that is learned from but not yet stored. It holds while `version` does."""

    answer: EvidenceIn
    chairman: Chairman
    version: object
    before: Profile
    history: History
    piece: Evidence
    is_known: bool


def record_evidence(*, answer: EvidenceIn, by: Actor) -> ProfileUpdate:
    """Append a piece of evidence and learn from it. A `task_id` that is known changes nothing."""
    return record_lesson(lesson=prepare_lesson(answer=answer, by=by), by=by)


@transaction.atomic
def record_lesson(*, lesson: Lesson, by: Actor) -> ProfileUpdate:
    """`lesson` is what `prepare_lesson` gave the same actor."""
    chairman = lesson.chairman.lock()
    if lesson.version != version_of(chairman):
        lesson = prepare_lesson(answer=lesson.answer, by=by)
    if lesson.is_known:
        return ProfileUpdate(lesson.piece, False, (), lesson.before.learned.confidence)
    lesson.piece.save()
    return _relearn(chairman, lesson.piece.venture, lesson.history, lesson.before, lesson.piece, ())


def prepare_lesson(*, answer: EvidenceIn, by: Actor) -> Lesson:
    """Call it before the transaction, since on SQLite every other writer waits for that."""
    user = by.writer(TokenScope.COORDINATOR, TokenScope.AGENT)
    chairman, venture = profile_scope(user, answer.venture_id)
    version = version_of(chairman)
    history = History.of(chairman)
    before = load_profile(chairman=chairman, venture=venture)
    if known := chairman.evidence.filter(task_id=str(answer.task_id)).first():
        return Lesson(answer, chairman, version, before, history, known, is_known=True)
    earlier = _choices_behind(history, venture, before) if answer.choice else []
    # Predicted before the answer is stored, or the track record would flatter.
    prediction = predict(answer, before.traits, earlier)
    piece = Evidence(
        chairman=chairman,
        venture=venture,
        number=(chairman.evidence.aggregate(last=Max("number"))["last"] or 0) + 1,
        task_id=str(answer.task_id),
        title=clean_line(answer.title),
        kind=answer.kind,
        content=answer.as_json(),
        credit=prediction.credit,
        alignment=prediction.alignment,
        token=by.token,
    )
    history = replace(history, pieces=[*history.pieces, piece])
    history.learn_ahead()
    return Lesson(answer, chairman, version, before, history, piece, is_known=False)


def set_struck(*, evidence_id: UUID, struck: bool, by: Actor) -> ProfileUpdate:
    """Strike a piece out, so that the profile is what it would be without it, or restore it."""
    chairman = chairman_of(by.writer())
    piece = chairman.evidence.filter(pk=evidence_id).first()
    if piece is None:
        raise Missing("There is no such evidence.")
    history = History.of(chairman)
    others = [other for other in history.pieces if other.pk != piece.pk]
    pieces = others if struck else sorted([*others, piece], key=lambda one: one.number)
    history.learn_ahead()
    replace(history, pieces=pieces).learn_ahead()
    return _store_strike(chairman, piece, struck)


@transaction.atomic
def _store_strike(chairman: Chairman, piece: Evidence, struck: bool) -> ProfileUpdate:
    chairman = chairman.lock()
    piece.refresh_from_db()
    before = load_profile(chairman=chairman, venture=piece.venture)
    if struck == (piece.struck_at is not None):
        return ProfileUpdate(piece, False, (), before.learned.confidence)
    if struck:
        Strike.objects.create(evidence=piece)
    else:
        piece.strike.delete()
    piece.refresh_from_db()
    taught = piece.answer.teaches
    return _relearn(chairman, piece.venture, History.of(chairman), before, piece, taught)


def rebuild_profile(*, venture_id: UUID | None = None, by: Actor) -> ProfileUpdate:
    """Derive every inferred value again. The venture only picks whose changes are reported."""
    chairman, venture = profile_scope(by.writer(), venture_id)
    History.of(chairman).learn_ahead()
    with transaction.atomic():
        chairman = chairman.lock()
        before = load_profile(chairman=chairman, venture=venture)
        return _relearn(chairman, venture, History.of(chairman), before, None, list(Key))


def evidence_of(chairman: Chairman, venture: Venture | None = None) -> QuerySet[Evidence]:
    """Newest first, the struck-out included."""
    pieces = chairman.evidence.select_related("venture", "strike").order_by("-number")
    return pieces.filter(venture=venture) if venture else pieces


def predict_choice(chairman: Chairman, venture: Venture | None, options: Options) -> list[float]:
    """The chance that the chairman picks each option, by their choices so far."""
    profile = load_profile(chairman, venture)
    return choice_probabilities(_choices_behind(History.of(chairman), venture, profile), options)


def pair_to_ask(chairman: Chairman, venture: Venture | None) -> PairOut:
    """The "which would you pick?" question whose answer would teach the most."""
    profile = load_profile(chairman, venture)
    choices = _choices_behind(History.of(chairman), venture, profile)
    return PairOut(next_pair(choices, sorted(profile.traits[Key.CRITERIA])), len(choices))


def _choices_behind(history: History, venture: Venture | None, profile: Profile) -> list[Choice]:
    """The choices that a profile's criteria are learned from, oldest first."""
    scope = venture.pk if venture and Key.CRITERIA in profile.local else None
    return [piece.answer.choice for piece in history.within(scope) if piece.answer.choice]


def _relearn(
    chairman: Chairman,
    venture: Venture | None,
    history: History,
    before: Profile,
    piece: Evidence | None,
    clear: Collection[Key],
) -> ProfileUpdate:
    EvidenceVersion.objects.update_or_create(chairman=chairman, defaults={"stamp": uuid4()})
    write_inferred(chairman, history, clear)
    after = load_profile(chairman=chairman, venture=venture, history=history)
    changes = tuple(
        ProfileChange(key.value, before.traits[key], after.traits[key], after.source(key))
        for key in Key
        if (before.traits[key], before.source(key)) != (after.traits[key], after.source(key))
    )
    return ProfileUpdate(piece, True, changes, after.learned.confidence)
