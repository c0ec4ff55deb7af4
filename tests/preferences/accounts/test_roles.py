"""Inviting a director, and taking a role off an account."""

from urllib.parse import urlsplit

import pytest
from django.test import Client

from preferences.accounts import services as accounts
from preferences.models import Actor, Role, User
from preferences.ventures import services as ventures
from tests.support.people import signed_in


def invite(client, **body):
    reply = client.post("/invitations", body)
    return urlsplit(reply.json()["link"]).path if reply.status_code == 201 else reply


def test_any_chairman_invites_a_director_to_one_venture_and_sees_who_came(api, stranger):
    own, other = (ventures.create_venture(name=name, by=Actor(stranger.user)) for name in "AB")
    client = api(stranger.user)
    link = invite(client, role="director", venture_id=own.pk, invitee="The fund's partner")

    Client().post(link, {"name": "dora", "password": "a long password"})

    dora = User.objects.get(username="dora")
    assert (dora.roles, dora.is_staff) == ([Role.DIRECTOR], False)
    assert [row["name"] for row in api(dora).get("/ventures").json()["items"]] == ["A"]
    assert api(dora).get(f"/ventures/{other.pk}").status_code == 404
    [listed] = client.get("/invitations").json()["items"]
    assert (listed["invitee"], listed["accepted_by"]) == ("The fund's partner", "dora")
    page = signed_in(stranger.user).get("/admin/preferences/invitation/").text
    assert "The fund&#x27;s partner" in page
    assert "Accepted by dora" in page


def test_a_director_needs_a_venture_and_is_not_its_chairman(api, chairman, venture):
    client = api(chairman.user)
    assert "one venture" in invite(client, role="director").json()["error"]
    link = invite(client, role="director", venture_id=venture.pk)

    assert signed_in(chairman.user).post(link).status_code == 409
    assert not venture.directors.exists()
    assert Client().get(link).status_code == 200


def test_a_director_reads_the_limits_and_not_the_taste(api, limit, venture, director):
    limit("budget.max_monthly_usd", 5000)
    limit("coding_style.verbosity", "balanced")
    scope = {"venture_id": venture.pk}

    assert list(api(director).get("/preferences", scope).json()) == ["budget.max_monthly_usd"]
    assert api(director).get("/preferences/budget.max_monthly_usd", scope).json()["value"] == 5000
    assert api(director).get("/preferences/coding_style.verbosity", scope).status_code == 404


@pytest.mark.parametrize(
    ("role", "path"),
    [
        ("teammate", "/ventures/{}/documents"),
        ("director", "/ventures/{}/position"),
        ("auditor", "/audit/chairmen"),
        ("chairman", "/chairman"),
    ],
)
def test_a_role_that_is_taken_off_is_lost_by_a_token_made_before(
    request, api, chairman, venture, role, path
):
    is_chairman = role == "chairman"
    user = (
        request.getfixturevalue("stranger").user if is_chairman else request.getfixturevalue(role)
    )
    token, path = api(user), path.format(venture.pk)
    assert token.get(path).status_code == 200

    reply = api(chairman.user).delete(f"/accounts/{user.pk}/roles/{role}")

    assert reply.json()["roles"] == []
    assert token.get(path).status_code in (403, 404)
    assert signed_in(user).get("/admin/", follow=True).status_code == 403
    assert signed_in(user).get("/").status_code == 200
    assert api(chairman.user).delete(f"/accounts/{user.pk}/roles/{role}").status_code == 404


def test_a_former_chairmans_record_stays_and_comes_back_with_the_role(
    api, chairman, stranger, auditor
):
    client = api(stranger.user)
    venture = client.post("/ventures", {"name": "Kiosk"}).json()["id"]
    paused = {"venture_id": venture, "title": "Wait", "decision": "pause", "figures": {}}
    client.post("/decisions", paused)
    link = invite(client, role="director", venture_id=venture)

    accounts.remove_role(user=stranger.user, role=Role.CHAIRMAN, by=Actor(chairman.user))

    assert client.get("/ventures").json()["count"] == 0
    assert Client().get(link).status_code == 404
    assert api(auditor).get("/audit/decisions").json()["count"] == 1
    assert api(auditor).get("/audit/verify").json()["intact"]
    accounts.grant_role(user=stranger.user, role=Role.CHAIRMAN)
    assert client.post("/decisions", paused).status_code == 201


def test_the_manager_stays_a_chairman(api, chairman):
    reply = api(chairman.user).delete(f"/accounts/{chairman.user_id}/roles/chairman")

    assert reply.status_code == 409


def test_granting_one_role_does_not_bring_back_another(chairman, auditor):
    read_earlier = User.objects.get(pk=auditor.pk)
    accounts.remove_role(user=auditor, role=Role.AUDITOR, by=Actor(chairman.user))

    accounts.grant_role(user=read_earlier, role=Role.TEAMMATE)

    assert User.objects.get(pk=auditor.pk).roles == [Role.TEAMMATE]


def test_a_chairman_removes_a_director_from_one_venture(api, chairman, venture, director):
    second = ventures.create_venture(name="Kiosk", by=Actor(chairman.user))
    second.directors.add(director)

    api(chairman.user).delete(f"/ventures/{venture.pk}/directors/{director.pk}")

    assert [row["name"] for row in api(director).get("/ventures").json()["items"]] == ["Kiosk"]
