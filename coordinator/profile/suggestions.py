"""Changes that the evidence speaks for. None is made until the chairman confirms it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import transaction

from coordinator.profile.inference import Dismissed
from coordinator.profile.reading import load_profile, profile_scope
from coordinator.scoring.traits import Key
from preferences import keys, store
from preferences.errors import Missing, Refused
from preferences.gate import RULE_PREFIX
from preferences.gate.limits import VENDORS
from preferences.models import Actor, Chairman, Preference, Ruling, Scope, Source, Venture

OVERRIDES_TO_SUGGEST = 3


class Grounds(StrEnum):
    INFERRED = "inferred"  # Already in use, for want of a directive.
    EVIDENCE = "evidence"  # Not in use: something else is set.
    OVERRIDES = "overrides"


@dataclass(frozen=True)
class Suggestion:
    """`value` is None where a limit should change but no figure says to what."""

    key: str
    venture_id: UUID | None
    grounds: Grounds
    value: Any
    current: Any
    confidence: float | None = None
    evidence: tuple[int, ...] = ()
    decisions: tuple[UUID, ...] = ()

    @property
    def id(self) -> str:
        """A hash that includes the value, so that nobody confirms one that they did not see."""
        facts = json.dumps([self.key, self.venture_id, self.value], sort_keys=True, default=str)
        return hashlib.sha256(facts.encode()).hexdigest()[:12]

    @property
    def label(self) -> str:
        return keys.key_label(self.key)

    @property
    def is_news(self) -> bool:
        """False for an inferred value that only bears out the default."""
        known = keys.find(self.key)
        usual = self.venture_id is None and known is not None and known.default == self.value
        return not (self.grounds == Grounds.INFERRED and usual)

    @property
    def reason(self) -> str:
        if self.grounds == Grounds.OVERRIDES:
            return f"You went ahead despite this limit {len(self.decisions)} times."
        basis = (
            f"Learned from {len(self.evidence)} of your answers" if self.evidence else "Inferred"
        )
        if self.grounds == Grounds.INFERRED:
            return f"{basis}, and in use until you say otherwise."
        return f"{basis}. The present value stands unless you confirm this."


def suggestions_for(chairman: Chairman, venture: Venture | None = None) -> list[Suggestion]:
    dismissed = Dismissed(chairman)
    standing = [
        found
        for found in (*_from_overrides(chairman, venture), *_from_evidence(chairman, venture))
        if found.grounds == Grounds.INFERRED
        or not dismissed.covers(found.key, found.venture_id, found.value)
    ]
    # What is already in use can wait, so it comes last.
    return sorted(standing, key=lambda found: found.grounds == Grounds.INFERRED)


@transaction.atomic
def answer_suggestion(
    *, suggestion_id: str, confirm: bool, venture_id: UUID | None = None, by: Actor
) -> Suggestion:
    """Confirm it, which makes a directive, or dismiss it for good."""
    chairman, venture = profile_scope(by.writer(), venture_id)
    offered = suggestions_for(chairman.lock(), venture)
    found = next((suggestion for suggestion in offered if suggestion.id == suggestion_id), None)
    if found is None:
        raise Missing("There is no such suggestion. It may have changed with new evidence.")
    scope = chairman.ventures.get(pk=found.venture_id) if found.venture_id else None
    if found.grounds == Grounds.INFERRED:
        answer = store.confirm_preference if confirm else store.dismiss_preference
        answer(chairman=chairman, venture=scope, key=found.key, by=by).unwrap()
    elif not confirm:
        chairman.dismissals.create(key=found.key, venture=scope, value=found.value)
    elif found.value is None:
        raise Refused(
            f"No value is suggested for {found.label}. Set one yourself, or dismiss this."
        )
    else:
        store.set_preference(
            chairman=chairman, venture=scope, key=found.key, value=found.value, by=by
        ).unwrap()
    return found


def _from_evidence(chairman: Chairman, venture: Venture | None) -> Iterator[Suggestion]:
    profile = load_profile(chairman=chairman, venture=venture)
    for key in Key:
        stored = profile.stored.get(key)
        belief = profile.learned.beliefs.get(key)
        current = profile.traits[key]
        basis = (belief.confidence, belief.evidence) if belief else (None, ())
        scope = venture.pk if venture and stored and stored.scope == Scope.VENTURE else None
        if stored and stored.inferred:
            yield Suggestion(key.value, scope, Grounds.INFERRED, current, current, *basis)
        elif belief and belief.held and belief.differs_from(current):
            scope = venture.pk if venture and key in profile.local else scope
            yield Suggestion(key.value, scope, Grounds.EVIDENCE, belief.value, current, *basis)


def _from_overrides(chairman: Chairman, venture: Venture | None) -> Iterator[Suggestion]:
    """Only overrides of a limit as it now stands count, so changing it starts the count again."""
    decisions = chairman.decisions.filter(decision=Ruling.PROCEED, superseded_by=None).exclude(
        override_reason=""
    )
    directives = chairman.preferences.exclude(source=Source.INFERRED)
    limits = {(row.preference_key, row.venture_id): row for row in directives}
    breaches: dict[Preference, dict[UUID, Any]] = defaultdict(dict)
    columns = ("pk", "venture_id", "findings", "preference_snapshot")
    for decision_id, venture_id, findings, snapshot in decisions.values_list(*columns):
        for finding in findings:
            scope = venture_id if finding["scope"] == Scope.VENTURE else None
            limit = limits.get((finding["key"], scope))
            then = snapshot.get(finding["key"], {}).get("value")
            if limit and finding["status"] == "breach" and then == limit.preference_value:
                breaches[limit][decision_id] = finding
    for limit, found in breaches.items():
        relevant = venture is None or limit.venture_id in (None, venture.pk)
        if relevant and len(found) >= OVERRIDES_TO_SUGGEST:
            yield Suggestion(
                limit.preference_key,
                limit.venture_id,
                Grounds.OVERRIDES,
                _loosened(limit, list(found.values())),
                limit.preference_value,
                decisions=tuple(found),
            )


def _loosened(limit: Preference, findings: Sequence[dict[str, Any]]) -> Any:
    """The tightest value that every one of these decisions would have passed, if there is one."""
    key = limit.preference_key
    now = limit.preference_value
    value: Any
    if key == VENDORS:
        names = [*now, *(name for finding in findings for name in finding["actual"])]
        value = list({name.casefold(): name for name in reversed(names)}.values())[::-1]
    elif all(finding.get("needed") for finding in findings):
        value = max(findings, key=lambda finding: abs(finding["needed"]))["actual"]
        if key.startswith(RULE_PREFIX):
            value = now | {"limit": value} if now["op"] in ("<=", ">=") else None
    else:
        return None
    known = keys.find(key)
    return None if value is None or known is None or known.error(value) else value
