from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field

from preferences.accounts import access, chairmen, links, services
from preferences.base.schemas import Body, Pages, Success
from preferences.models import ApiToken, Chairman, Invitation, NumberFormat, Role, TokenScope, User

router = Router(tags=["chairman"])


class ChairmanOut(Schema):
    id: UUID
    currency: str
    number_format: NumberFormat
    time_zone: str


class ChairmanChangesIn(Body):
    currency: str | None = None
    number_format: NumberFormat | None = None
    time_zone: str | None = None


class InvitationIn(Body):
    role: Role = Role.TEAMMATE
    venture_id: UUID | None = Field(None, description="A director needs one.")
    invitee: str = Field("", description="Whom it is for. The link works for whoever has it.")


class LinkOut(Schema):
    link: str


class InvitationOut(Schema):
    id: UUID
    role: Role
    venture_id: UUID | None
    expires_at: datetime
    used_at: datetime | None
    invitee: str
    accepted_by: str | None = Field(description="The account's name.")

    @staticmethod
    def resolve_accepted_by(invitation: Invitation) -> str | None:
        return invitation.accepted_by.username if invitation.accepted_by else None


class AccountOut(Schema):
    id: UUID
    username: str
    roles: list[Role]
    is_active: bool


class AccountChangesIn(Body):
    is_active: bool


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


@router.get("/chairman", response=ChairmanOut)
def get_chairman(request: HttpRequest) -> Chairman:
    return access.chairman_of(access.person(request))


@router.patch("/chairman", response=ChairmanOut)
def update_chairman(request: HttpRequest, body: ChairmanChangesIn) -> Chairman:
    return chairmen.update_chairman(**body.dict(), by=access.actor_of(request))


@router.post("/invitations", response={201: LinkOut})
def create_invitation(request: HttpRequest, body: InvitationIn) -> Status[dict[str, str]]:
    by = access.actor_of(request)
    _, venture = access.own_scope(by.user, body.venture_id)
    link = links.invite(by=by, role=body.role, venture=venture, invitee=body.invitee)
    return Status(201, {"link": link})


@router.get("/invitations", response=list[InvitationOut])
@paginate(Pages)
def list_invitations(request: HttpRequest) -> QuerySet[Invitation]:
    return access.invitations_of(access.person(request)).order_by("-created_at")


@router.delete("/invitations/{invitation_id}", response=Success)
def withdraw_invitation(request: HttpRequest, invitation_id: UUID) -> Success:
    links.withdraw_invitation(invitation_id=invitation_id, by=access.actor_of(request))
    return Success()


@router.get("/accounts", response=list[AccountOut])
@paginate(Pages)
def list_accounts(request: HttpRequest) -> QuerySet[User]:
    return access.accounts_of(access.person(request))


@router.patch("/accounts/{account_id}", response=AccountOut)
def update_account(request: HttpRequest, account_id: UUID, body: AccountChangesIn) -> User:
    by = access.actor_of(request)
    user = access.row_in(access.accounts_of(by.user), account_id, "account")
    services.set_active(user=user, active=body.is_active, by=by)
    return user


@router.delete("/accounts/{account_id}/roles/{role}", response=AccountOut)
def remove_role(request: HttpRequest, account_id: UUID, role: Role) -> User:
    """The account's tokens and open pages lose it too."""
    by = access.actor_of(request)
    user = access.row_in(access.accounts_of(by.user), account_id, "account")
    services.remove_role(user=user, role=role, by=by)
    return user


@router.get("/tokens", response=list[TokenOut], tags=["tokens"])
@paginate(Pages)
def list_tokens(request: HttpRequest) -> QuerySet[ApiToken]:
    """Yours that still work, newest first."""
    return services.live_tokens(access.person(request))


@router.post("/tokens", response={201: NewTokenOut}, tags=["tokens"])
def create_token(request: HttpRequest, body: TokenIn) -> Status[NewTokenOut]:
    """`token` is in this reply and no other."""
    secret = services.issue_token(name=body.name, scope=body.scope, by=access.actor_of(request))
    made = TokenOut.from_orm(services.find_token(secret))
    return Status(201, NewTokenOut(**dict(made), token=secret))


@router.delete("/tokens/{token_id}", response=Success, tags=["tokens"])
def revoke_token(request: HttpRequest, token_id: UUID) -> Success:
    """It stops working at once. Tokens that were made with it do not."""
    services.revoke_token(token_id=token_id, by=access.actor_of(request))
    return Success()
