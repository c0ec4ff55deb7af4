from dataclasses import asdict
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router, Schema
from ninja.pagination import paginate
from pydantic import Field

from preferences import gate, store
from preferences.accounts import access
from preferences.accounts.auth import OPEN_TO_AGENTS
from preferences.base.schemas import Body, Pages, Success
from preferences.base.text import clean_line
from preferences.editing import starting_limits
from preferences.editing.schemas import ChangeOut, ResolvedOut, WrittenOut
from preferences.errors import Missing
from preferences.keys import KnownKey, known_keys
from preferences.models import Preference, PreferenceChange, Source, ValueType

router = Router(tags=["preferences"])


class PreferenceIn(Body):
    # The store checks the type and the source, so that pages and commands say the same.
    value: Any
    value_type: str | None = None
    venture_id: UUID | None = None
    source: str = Source.DIRECTIVE.value


class StartingLimitsIn(Body):
    limits: dict[str, Any]


class KnownKeyOut(Schema):
    key: str
    label: str
    help: str
    group: str
    value_type: ValueType = Field(validation_alias="control.value_type")
    unit: str | None
    default: Any
    global_only: bool
    control: dict[str, Any]

    @staticmethod
    def resolve_control(known: KnownKey) -> dict[str, Any]:
        return dict(vars(known.control))


def _scope(request: HttpRequest, venture_id: UUID | None) -> dict[str, Any]:
    chairman, venture = access.own_scope(access.person(request), venture_id)
    return {"chairman": chairman, "venture": venture}


def _readable(
    request: HttpRequest, venture_id: UUID | None, keys: list[str] | None
) -> dict[str, store.Resolved]:
    """A director reads the venture's limits. The other preferences are the chairman's taste."""
    user = access.person(request)
    if venture_id is None:
        return store.get_preferences(chairman=access.chairman_of(user), keys=keys)
    venture = access.overseen_venture(user, venture_id)
    found = store.get_preferences(chairman=venture.chairman, venture=venture, keys=keys)
    if access.chairs(user, venture.chairman):
        return found
    return {key: resolved for key, resolved in found.items() if gate.is_limit(key)}


def _written(result: store.Result[Preference]) -> store.Result[Preference]:
    result.unwrap()
    return result


@router.get("/preferences", response=dict[str, ResolvedOut], auth=OPEN_TO_AGENTS)
def get_preferences(
    request: HttpRequest,
    venture_id: UUID | None = None,
    # Ninja takes an argument called `keys` for a mapping's method.
    key_list: Annotated[str | None, Query(alias="keys")] = None,
) -> dict[str, Any]:
    wanted = [key.strip() for key in key_list.split(",")] if key_list else None
    found = _readable(request, venture_id, wanted)
    return {key: asdict(resolved) for key, resolved in found.items()}


@router.get("/preferences/{key}", response=ResolvedOut, auth=OPEN_TO_AGENTS)
def get_preference(request: HttpRequest, key: str, venture_id: UUID | None = None) -> Any:
    found = _readable(request, venture_id, [key]).get(key)
    if found is None:
        raise Missing(f"{clean_line(key)} is not set.")
    return found


@router.put("/preferences/{key}", response=WrittenOut)
def set_preference(request: HttpRequest, key: str, body: PreferenceIn) -> Any:
    fields = dict(body)  # `body.dict()` would fail on a deep value before the store can refuse it.
    scope = _scope(request, fields.pop("venture_id"))
    return _written(store.set_preference(**scope, key=key, **fields, by=access.actor_of(request)))


@router.delete("/preferences/{key}", response=Success)
def delete_preference(request: HttpRequest, key: str, venture_id: UUID | None = None) -> Any:
    scope = _scope(request, venture_id)
    return _written(store.delete_preference(**scope, key=key, by=access.actor_of(request)))


@router.post("/preferences/{key}/confirm", response=WrittenOut)
def confirm_preference(request: HttpRequest, key: str, venture_id: UUID | None = None) -> Any:
    scope = _scope(request, venture_id)
    return _written(store.confirm_preference(**scope, key=key, by=access.actor_of(request)))


@router.post("/preferences/{key}/dismiss", response=Success)
def dismiss_preference(request: HttpRequest, key: str, venture_id: UUID | None = None) -> Any:
    scope = _scope(request, venture_id)
    return _written(store.dismiss_preference(**scope, key=key, by=access.actor_of(request)))


@router.get("/preference-keys", response=list[KnownKeyOut], auth=OPEN_TO_AGENTS)
@paginate(Pages)
def list_known_keys(request: HttpRequest) -> list[KnownKey]:
    return known_keys()


@router.get("/preference-changes", response=list[ChangeOut])
@paginate(Pages)
def list_preference_changes(
    request: HttpRequest, key: str | None = None, venture_id: UUID | None = None
) -> QuerySet[PreferenceChange]:
    chairman, venture = access.own_scope(access.person(request), venture_id)
    return store.history(chairman=chairman, key=key, venture=venture)


@router.post("/preference-changes/{change_id}/revert", response=WrittenOut)
def revert_change(request: HttpRequest, change_id: UUID) -> Any:
    change = access.change_for(access.person(request), change_id)
    return _written(store.revert_change(change=change, by=access.actor_of(request)))


@router.get("/starting-limits", response=dict[str, int], tags=["chairman"])
def get_starting_limits(request: HttpRequest) -> dict[str, int]:
    offers = starting_limits.offers(access.chairman_of(access.person(request)))
    return {key: offer.value for key, offer in offers.items()}


@router.post("/starting-limits", response=Success, tags=["chairman"])
def accept_starting_limits(request: HttpRequest, body: StartingLimitsIn) -> Success:
    starting_limits.accept(values=body.limits, by=access.actor_of(request))
    return Success()
