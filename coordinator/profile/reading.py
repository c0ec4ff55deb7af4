"""Reading a chairman's profile. The board calls `manner`, `criteria` and `option_fit`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from django.core.cache import caches
from django.db import transaction

from coordinator.learning.beliefs import Learned
from coordinator.learning.predictions import TrackRecord, track_record
from coordinator.profile.history import History, departures
from coordinator.scoring.fit import Alignment, business_fit
from coordinator.scoring.schemas import RatedOption, parse
from coordinator.scoring.traits import Key, Traits
from preferences import store
from preferences.accounts import access
from preferences.models import Chairman, User, Venture

CACHE_SECONDS = 300


@dataclass(frozen=True)
class Manner:
    """How a chairman likes to be spoken to. It is all that the board may know of the profile."""

    detail_level: str
    technical_depth: str
    explanation_preference: str


@dataclass(frozen=True)
class Profile:
    """`traits` are the values in force, and `stored` those of them that are not defaults."""

    traits: Traits
    stored: Mapping[Key, store.Resolved]
    learned: Learned
    # The keys that are learned from the venture's own evidence and not from all of it.
    local: frozenset[Key]
    track_record: TrackRecord
    evidence_count: int

    def source(self, key: Key) -> str:
        return self.stored[key].source.value if key in self.stored else "default"


def profile_scope(user: User, venture_id: UUID | None) -> tuple[Chairman, Venture | None]:
    """Only a chairman has a profile, so anyone else is refused whichever venture they name."""
    access.chairman_of(user)
    return access.own_scope(user, venture_id)


def version_of(chairman: Chairman) -> object:
    """It changes with anything that a profile is made from."""
    versions = Chairman.objects.values_list("preferences_version", "evidence_version__stamp")
    return versions.get(pk=chairman.pk)


def load_profile(
    chairman: Chairman, venture: Venture | None = None, history: History | None = None
) -> Profile:
    """One query when nothing has changed in the last five minutes.

    `history` saves a second read for a writer that holds the chairman's lock.
    """
    version = version_of(chairman)
    name = f"coordinator.profile:{chairman.pk}:{venture.pk if venture else ''}"
    cached: tuple[object, Profile] | None = caches["local"].get(name)
    if cached and cached[0] == version:
        return cached[1]
    profile = _build(chairman, venture, history or History.of(chairman))
    # A version that is rolled back is used again, for different values.
    transaction.on_commit(lambda: caches["local"].set(name, (version, profile), CACHE_SECONDS))
    return profile


def manner(*, chairman: Chairman, venture: Venture | None = None) -> Manner:
    keys = (Key.DETAIL, Key.DEPTH, Key.EXPLANATION)
    traits = _traits(_stored(chairman, venture, *keys))
    return Manner(*(traits[key] for key in keys))


def criteria(*, chairman: Chairman, venture: Venture | None = None) -> tuple[str, ...]:
    """The names to rate an option on, in alphabetical order, which gives away no weight."""
    return tuple(sorted(_traits(_stored(chairman, venture, Key.CRITERIA))[Key.CRITERIA]))


def option_fit(
    *,
    chairman: Chairman,
    impact: Mapping[str, float],
    venture: Venture | None = None,
    option_id: str | None = None,
) -> Alignment:
    traits = _traits(_stored(chairman, venture, Key.CRITERIA))
    return business_fit(parse(RatedOption, {"impact": impact}).impact, traits, option_id=option_id)


def _stored(chairman: Chairman, venture: Venture | None, *keys: Key) -> dict[Key, store.Resolved]:
    found = store.get_preferences(chairman=chairman, venture=venture, keys=map(str, keys))
    return {Key(key): resolved for key, resolved in found.items()}


def _traits(stored: Mapping[Key, store.Resolved]) -> Traits:
    inferred = frozenset(key for key, resolved in stored.items() if resolved.inferred)
    return Traits({key: resolved.value for key, resolved in stored.items()}, inferred)


def _build(chairman: Chairman, venture: Venture | None, history: History) -> Profile:
    stored = _stored(chairman, venture, *Key)
    learned = history.learned(None)
    local: set[Key] = set()
    if venture:
        own = history.learned(venture.pk)
        local = set(departures(own, learned))
        local |= {Key.CRITERIA} if history.has_own_criteria(venture.pk) else set()
        learned = _with_local(learned, own, local)
    return Profile(
        traits=replace(_traits(stored), rejected=learned.rejected),
        stored=stored,
        learned=learned,
        local=frozenset(local),
        track_record=track_record([piece.prediction for piece in history.pieces]),
        evidence_count=len(history.pieces),
    )


def _with_local(overall: Learned, own: Learned, keys: set[Key]) -> Learned:
    categories = {key.category for key in keys}
    return replace(
        overall,
        beliefs={key: belief for key, belief in overall.beliefs.items() if key not in keys}
        | {key: belief for key, belief in own.beliefs.items() if key in keys},
        confidence={**overall.confidence, **{name: own.confidence[name] for name in categories}},
        evidence={**overall.evidence, **{name: own.evidence[name] for name in categories}},
    )
