from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from preferences.accounts import links
from preferences.accounts import services as accounts
from preferences.errors import Conflict, Forbidden, Missing
from preferences.models import Actor, ApiToken, Role, SignInLink, User
from tests.support.browser import assert_accessible
from tests.support.people import ApiClient, signed_in

PASSWORD = "a long walk home"


def path_of(link):
    return urlsplit(link).path


def test_only_the_first_chairman_is_the_superuser(auditor, chairman, stranger):
    assert [user.is_superuser for user in (auditor, chairman.user, stranger.user)] == [
        False,
        True,
        False,
    ]


def test_a_name_is_taken_whatever_its_case(chairman):
    with pytest.raises(Conflict, match="ADA is taken"):
        accounts.create_account(name="ADA", role=Role.TEAMMATE)


def test_a_person_signs_in_with_a_name_that_has_spaces(db, client):
    accounts.create_account(name="Zoë van Dam", role=Role.TEAMMATE, password=PASSWORD)

    client.post("/accounts/login/", {"login": "zoë van dam", "password": PASSWORD})

    assert client.get("/account/").status_code == 200


def test_nobody_can_sign_up_uninvited(db, client):
    client.post(
        "/accounts/signup/", {"username": "x", "password1": PASSWORD, "password2": PASSWORD}
    )

    assert not User.objects.exists()


def test_the_admin_sends_people_to_the_one_sign_in_page(db, client):
    response = client.get("/admin/", follow=True)

    assert response.redirect_chain[-1][0] == "/accounts/login/?next=/admin/"


def test_a_teammate_cannot_open_the_admin(teammate):
    assert signed_in(teammate).get("/admin/", follow=True).status_code == 403


def test_a_sign_in_link_works_once_and_lets_a_password_be_set(chairman, client):
    link = path_of(links.sign_in_link(user=chairman.user))

    page = client.get(link).url
    client.post(page, {"new_password1": PASSWORD, "new_password2": PASSWORD})

    assert User.objects.get().check_password(PASSWORD)
    assert Client().get(link).status_code == 404


def test_a_new_installation_says_where_its_first_link_is(db, client):
    assert "not set up yet" in client.get("/accounts/login/").text
    assert "Start Boardroom again" in client.get("/first-run/half/").text

    accounts.create_account(name="ada", role=Role.CHAIRMAN, password="a long walk home")

    assert "not set up yet" not in client.get("/accounts/login/").text
    assert "already set up" in client.get("/first-run/half/").text


def test_the_first_run_ends_once_the_superuser_has_signed_in(chairman, client):
    assert links.is_first_run()

    client.get(path_of(links.sign_in_link(user=chairman.user)))

    assert not links.is_first_run()


def test_a_sign_in_link_runs_out(chairman, client):
    link = path_of(links.sign_in_link(user=chairman.user))
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert client.get(link).status_code == 404


def test_an_invitation_carries_its_role_and_venture_once(chairman, venture, client):
    link = path_of(links.invite(by=Actor(chairman.user), role=Role.TEAMMATE, venture=venture))

    client.post(link, {"name": "Tess", "password": PASSWORD})

    assert venture.teammates.get().roles == [Role.TEAMMATE]
    assert Client().get(link).status_code == 404


def test_a_chairman_cannot_invite_an_auditor_or_to_another_venture(stranger, venture):
    with pytest.raises(Forbidden):
        links.invite(by=Actor(stranger.user), role=Role.AUDITOR)
    with pytest.raises(Missing):
        links.invite(by=Actor(stranger.user), role=Role.TEAMMATE, venture=venture)


def test_a_token_is_stored_hashed_and_can_be_revoked(chairman):
    page = signed_in(chairman.user)
    secret = page.post("/account/", {"name": "Script", "scope": "full"}).context["secret"]
    program = ApiClient(headers={"Authorization": f"Bearer {secret}"})
    assert program.get("/ventures").status_code == 200
    assert secret not in str(ApiToken.objects.values().get())

    page.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")

    assert program.get("/ventures").status_code == 401


@pytest.mark.parametrize(
    ("scope", "read", "write"), [("full", 200, 201), ("read", 200, 403), ("coordinator", 403, 403)]
)
def test_a_token_reaches_only_its_scope(api, chairman, scope, read, write):
    program = api(chairman.user, scope)

    assert program.get("/ventures").status_code == read
    assert program.post("/ventures", {"name": "Mill"}).status_code == write


def test_the_account_pages_are_accessible(server, browse, chairman):
    assert_accessible(browse(f"{server.url}/accounts/login/"))
    assert_accessible(browse(f"{server.url}/account/", chairman.user))


def test_a_token_is_made_listed_and_revoked_through_the_api(api, chairman):
    owner = api(chairman.user)
    made = owner.post("/tokens", {"name": "Agent", "scope": "coordinator"}).json()
    secret = made.pop("token")
    agent = ApiClient(headers={"Authorization": f"Bearer {secret}"})

    assert owner.get("/tokens").json()["items"][0] == made
    assert agent.get("/coordinator/profile").status_code == 200
    assert agent.post("/tokens", {"name": "Wider"}).status_code == 403

    owner.delete(f"/tokens/{made['id']}")

    assert agent.get("/coordinator/profile").status_code == 401
    assert owner.get("/tokens").json()["count"] == 1
