"""The preferences that the gate reads."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q

from preferences import keys, store
from preferences.gate import LIMITS, RULE_PREFIX
from preferences.models import Chairman, Scope, Venture

IS_LIMIT = Q(preference_key__in=list(LIMITS)) | Q(preference_key__startswith=RULE_PREFIX)


@dataclass(frozen=True)
class LimitInForce:
    key: str
    label: str
    text: str  # The value as the chairman would write it, such as "15%" or "$5,000".
    scope: Scope
    value: Any


def resolve_limits(*, chairman: Chairman, venture: Venture | None) -> dict[str, store.Resolved]:
    """Every limit that is set, inferred ones too, in the order of the gate's findings."""
    return _in_order(store.resolve(chairman=chairman, venture=venture, matching=IS_LIMIT))


def resolve_limits_of_each(
    *, chairman: Chairman, ventures: Collection[Venture]
) -> dict[UUID, dict[str, store.Resolved]]:
    found = store.resolve_each(chairman=chairman, ventures=ventures, matching=IS_LIMIT)
    return {venture_id: _in_order(limits) for venture_id, limits in found.items()}


def _in_order(found: dict[str, store.Resolved]) -> dict[str, store.Resolved]:
    rules = sorted(found.keys() - LIMITS.keys())
    return {key: found[key] for key in (*LIMITS, *rules) if key in found}


def limits_in_force(*, chairman: Chairman, venture: Venture | None = None) -> list[LimitInForce]:
    """The limits that bind, in one query: none that is inferred or switched off."""
    return [
        LimitInForce(
            key,
            keys.key_label(key),
            keys.show_value(key, found.value, chairman.notation),
            found.scope,
            found.value,
        )
        for key, found in resolve_limits(chairman=chairman, venture=venture).items()
        if not found.inferred and (key in LIMITS or found.value.get("enabled", True))
    ]
