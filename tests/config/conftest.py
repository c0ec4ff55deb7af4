"""An installation with one of everything, for the tests that cover all routes or all tables."""

from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher, make_password
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from board.models import Note, PlanCheck
from preferences.accounts import services as accounts
from preferences.models import Actor, ApiToken, Invitation, PreferenceChange, Role, User
from preferences.ventures import services as ventures
from tests.support.people import ApiClient, bearer
from tests.support.stand_in import speech
from tests.support.talk import Meeting

#: In the owner's venture, papers and decisions; and in what she said to the board.
BUSINESS, CONFIDED = "Zanzibar", "Quokka"
BUDGET, SUGGESTED = "budget.max_monthly_usd", "coding_style.verbosity"


@dataclass
class World:
    manager: User
    owner: User
    stranger: User
    teammate: User
    auditor: User
    director: User
    #: A value for each parameter of a route.
    ids: dict


@pytest.fixture
def world(server, claude):
    def person(name, role):
        user = accounts.create_account(name=name, role=role)
        user.password = make_password("secret", hasher=MD5PasswordHasher())  # The real one is slow.
        user.save()
        return user

    def call(method, path, body=None, **options):
        reply = getattr(api, method)(path, body, **options)
        assert reply.status_code < 300, (path, reply.text)
        return reply.json()

    manager, owner, stranger = (person(name, Role.CHAIRMAN) for name in ("mo", "ada", "sam"))
    teammate, auditor = person("tess", Role.TEAMMATE), person("aude", Role.AUDITOR)
    venture = ventures.create_venture(by=Actor(owner), name=f"{BUSINESS} Café")
    venture.teammates.add(teammate)
    director = person("dora", Role.DIRECTOR)
    venture.directors.add(director)
    api, scope = ApiClient(headers=bearer(owner)), {"venture_id": str(venture.pk)}

    call("put", f"/preferences/{BUDGET}", {"value": 5000.25})
    call("put", f"/preferences/{SUGGESTED}", scope | {"value": "balanced", "source": "inferred"})
    call("post", f"/ventures/{venture.pk}/baseline", {"cash": 40_000})
    waiver = call(
        "post", "/waivers", scope | {"key": BUDGET, "reason": BUSINESS, "ends_on": _soon(owner)}
    )
    options = [
        {"title": f"{BUSINESS} shop", "figures": {"monthly_cost": 9000, "tiny": 1e-7}},
        {"title": "A stall", "figures": {"monthly_cost": 1500}},
    ]
    asked = scope | {"question": f"Grow {BUSINESS}?", "options": options, "success_test": "It pays"}
    decided, proposal = call("post", "/proposals", asked), call("post", "/proposals", asked)
    choice = {"option_id": decided["options"][0]["id"], "decision": "proceed"}
    decision = call(
        "post", f"/proposals/{decided['id']}/decide", choice | {"review_date": _soon(owner)}
    )
    call(
        "post",
        "/coordinator/evidence",
        {
            "task_id": "t",
            "user_action": "approved",
            "title": BUSINESS,
            "recommendation": {"complexity": "low"},
        },
    )
    file = SimpleUploadedFile("plan.txt", f"{BUSINESS} sells bread.".encode())
    document = api.post(
        f"/ventures/{venture.pk}/documents", {"file": file}, MULTIPART_CONTENT
    ).json()
    traits = dict.fromkeys(("role", "worldview", "bias", "voice"), f"Knows {CONFIDED}")
    member = call("post", "/members", {"name": "Lena", **traits})
    call("post", "/invitations", {"role": "teammate", **scope})
    as_director = ApiClient(headers=bearer(director))
    as_director.post(f"/audit/exceptions/{decision['id']}/accept", {"note": BUSINESS})
    today = str(owner.chairman.today())
    signed = as_director.post("/audit/sign-offs", scope | {"since": today, "until": today})
    assert signed.status_code == 201, signed.text
    meeting = Meeting(server, owner, **scope)
    claude.say(speech("omar", f"{CONFIDED}, you say.", stance=CONFIDED))
    meeting.send(f"{CONFIDED} 🙂 and a\ttab. Should I buy an oven for $900?")

    ids = {
        **scope,
        "key": SUGGESTED,
        "suggestion_id": api.get("/coordinator/suggestions", scope).json()["items"][0]["id"],
        "account_id": stranger.pk,
        "teammate_id": teammate.pk,
        "director_id": director.pk,
        "role": Role.CHAIRMAN,
        "token_id": ApiToken.objects.filter(user=owner).latest("created_at").pk,
        "invitation_id": Invitation.objects.get(invited_by=owner).pk,
        "change_id": PreferenceChange.objects.filter(chairman=owner.chairman).first().pk,
        "waiver_id": waiver["id"],
        "decision_id": decision["id"],
        "proposal_id": proposal["id"],
        "option_id": proposal["options"][0]["id"],
        "evidence_id": owner.chairman.evidence.latest("created_at").pk,
        "document_id": document["id"],
        "member_id": member["id"],
        "session_id": meeting.id,
        "check_id": PlanCheck.objects.get().pk,
        "note_id": Note.objects.get().pk,
        "speaker": "omar",
        "number": 2,
        "before": 2,
    }
    ids = {name: str(value) for name, value in ids.items()}
    return World(manager, owner, stranger, teammate, auditor, director, ids)


def _soon(user):
    return str(user.chairman.today() + timedelta(days=30))
