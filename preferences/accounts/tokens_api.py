from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from preferences.accounts import services
from preferences.accounts.access import actor_of, person
from preferences.base.schemas import Body, Pages, Success
from preferences.models import ApiToken, TokenScope

router = Router(tags=["tokens"])


class TokenIn(Body):
    name: str
    scope: TokenScope = TokenScope.FULL


class TokenOut(Schema):
    id: UUID
    name: str
    scope: TokenScope
    created_at: datetime


class NewTokenOut(TokenOut):
    token: str


@router.get("/tokens", response=list[TokenOut])
@paginate(Pages)
def list_tokens(request: HttpRequest) -> QuerySet[ApiToken]:
    """Yours that still work, newest first."""
    return services.live_tokens(person(request))


@router.post("/tokens", response={201: NewTokenOut})
def create_token(request: HttpRequest, body: TokenIn) -> Status[NewTokenOut]:
    """`token` is in this reply and no other."""
    secret = services.issue_token(name=body.name, scope=body.scope, by=actor_of(request))
    made = TokenOut.from_orm(services.find_token(secret))
    return Status(201, NewTokenOut(**dict(made), token=secret))


@router.delete("/tokens/{token_id}", response=Success)
def revoke_token(request: HttpRequest, token_id: UUID) -> Success:
    """It stops working at once. Tokens that were made with it do not."""
    services.revoke_token(token_id=token_id, by=actor_of(request))
    return Success()
