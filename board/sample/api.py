from django.http import HttpRequest
from ninja import Router, Schema, Status

from board.sample import company
from preferences.accounts import services as accounts
from preferences.accounts.access import actor_of
from preferences.base.schemas import Success
from preferences.models import Actor

router = Router(tags=["sample"])


class SampleOut(Schema):
    account: str
    token: str


@router.post("/sample", response={200: SampleOut, 201: SampleOut})
def open_sample(request: HttpRequest) -> Status[SampleOut]:
    """Make the sample company if there is none. Requests with the new `token` act inside it."""
    account, made = company.open_sample(by=actor_of(request))
    token = accounts.issue_token(by=Actor(account), name="Sample")
    return Status(201 if made else 200, SampleOut(account=account.username, token=token))


@router.delete("/sample", response=Success)
def remove_sample(request: HttpRequest) -> Success:
    company.remove_sample(by=actor_of(request))
    return Success()
