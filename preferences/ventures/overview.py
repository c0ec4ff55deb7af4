"""The values in force, as the admin's first page and a venture's page show them."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest

from preferences import gate, keys, store
from preferences.accounts import access
from preferences.models import Chairman, Scope, Source, Venture
from preferences.state.ventures import state_of, with_state
from preferences.ventures import positions
from preferences.waivers import services as waivers


@dataclass(frozen=True)
class InForce:
    key: str
    label: str
    text: str
    id: UUID
    inferred: bool
    is_own: bool  # Set at this very scope, not inherited.
    global_text: str | None  # What a venture's own value stands in place of.
    global_only: bool
    is_limit: bool


def values_in_force(chairman: Chairman, venture: Venture | None) -> list[InForce]:
    above = store.get_preferences(chairman=chairman)
    found = store.get_preferences(chairman=chairman, venture=venture) if venture else above
    order = {known.key: place for place, known in enumerate(keys.known_keys())}

    def limits_first(key: str) -> tuple[bool, int, str]:
        return not gate.is_limit(key), order.get(key, len(order)), key

    def text(resolved: store.Resolved) -> str:
        return keys.show_value(resolved.key, resolved.value, chairman.notation)

    return [
        InForce(
            key,
            keys.key_label(key),
            text(found[key]),
            found[key].id,
            found[key].inferred,
            is_own=venture is None or found[key].scope == Scope.VENTURE,
            global_text=text(above[key]) if key in above else None,
            global_only=bool((known := keys.find(key)) and known.global_only),
            is_limit=gate.is_limit(key),
        )
        for key in sorted(found, key=limits_first)
    ]


def overview(request: HttpRequest) -> dict[str, Any]:
    user = access.person(request)
    if not user.is_chairman:
        return {}
    chairman = user.chairman
    portfolio = positions.portfolio_of(chairman)
    return {
        "title": "Your limits",
        "notation": chairman.notation,
        "values": [
            value
            for value in values_in_force(chairman, None)
            if value.is_limit and not value.inferred
        ],
        "suggestions": chairman.preferences.filter(source=Source.INFERRED)
        .select_related("venture")
        .order_by("preference_key"),
        "ventures": [
            (venture, portfolio.position(venture), state_of(venture))
            for venture in with_state(chairman.ventures.filter(archived_at=None))
            if venture.pk in portfolio.positions
        ],
        "portfolio": portfolio,
        "waiver_reviews": waivers.reviews_due(chairman)[:20],
    }
