"""A profile, laid out for the page "How Boardroom sees you"."""

from dataclasses import dataclass

from coordinator.profile.keys import TITLES
from coordinator.profile.reading import Profile
from coordinator.profile.reports import SOURCES
from coordinator.scoring import weights
from coordinator.scoring.traits import Category, Key, auto_fix_stance, words
from preferences.base.amounts import Notation
from preferences.keys import key_label, show_value
from preferences.models import Scope, TokenScope, User

_FOLDED_WHEN_UNTOUCHED = (Category.STYLE, Category.WORKFLOW)
_CODING = (Category.QUALITY, Category.STYLE, Category.WORKFLOW)


@dataclass(frozen=True)
class WeightBar:
    """Percentages of the whole weight. `scale` is the one at the chart's right edge."""

    name: str
    share: float
    scale: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class TraitRow:
    key: Key
    label: str
    value: str
    source: str
    for_venture: bool
    bars: list[WeightBar]

    @property
    def has_ranges(self) -> bool:
        return any(bar.low != bar.high for bar in self.bars)


@dataclass(frozen=True)
class ProfileSection:
    category: Category
    title: str
    confidence: float
    evidence: int
    folded: bool
    rows: list[TraitRow]


def shows_coding(profile: Profile, user: User) -> bool:
    """Most chairmen write no code. Evidence, a directive or an agent's token says that one does."""
    learned = profile.learned
    if learned.approved or learned.rejected or any(_touched(profile, one) for one in _CODING):
        return True
    for_people = (TokenScope.FULL, TokenScope.READ)
    return user.tokens.filter(revoked_at=None).exclude(scope__in=for_people).exists()


def _touched(profile: Profile, category: Category) -> bool:
    stored = any(key in profile.stored for key in category.keys)
    return stored or bool(profile.learned.evidence[category])


def sections(profile: Profile, notation: Notation, *, coding: bool) -> list[ProfileSection]:
    found = []
    for category, title in TITLES.items():
        if category in _CODING and not coding:
            continue
        evidence = len(profile.learned.evidence[category])
        folded = category in _FOLDED_WHEN_UNTOUCHED and not _touched(profile, category)
        rows = [_row(profile, key, notation) for key in category.keys]
        confidence = profile.learned.confidence[category]
        found.append(ProfileSection(category, title, confidence, evidence, folded, rows))
    return found


def _row(profile: Profile, key: Key, notation: Notation) -> TraitRow:
    value = profile.traits[key]
    text = show_value(key, value, notation)
    if key == Key.AUTO_FIX:
        text += f" ({auto_fix_stance(value)})"
    stored = profile.stored.get(key)
    return TraitRow(
        key=key,
        label=key_label(key),
        value=text,
        source=SOURCES[profile.source(key)],
        for_venture=bool(stored and stored.scope == Scope.VENTURE),
        bars=_bars(profile, key) if isinstance(value, dict) else [],
    )


def _bars(profile: Profile, key: Key) -> list[WeightBar]:
    shares = weights.scaled(profile.traits[key])
    learned = profile.learned.ranges(key)
    ranges = {name: (w.low * 100, w.high * 100) for name, w in learned.items() if name in shares}
    scale = max([40, *(100 * s for s in shares.values()), *(high for _, high in ranges.values())])
    return [
        WeightBar(words(name), share * 100, scale, *ranges.get(name, ()))
        for name, share in sorted(shares.items(), key=lambda item: (-item[1], item[0]))
    ]
