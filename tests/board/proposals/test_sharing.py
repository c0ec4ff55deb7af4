"""What passes between a teammate and the chairman with a proposal, and what does not."""

import io
import threading
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import transaction
from django.urls import reverse
from playwright.sync_api import expect

from board.models import Session
from board.models.proposals import Proposal
from board.models.traced import CONVERSATION, Label, Traced
from board.prompts.ballot import brief_for
from board.proposals.deciding import submit_proposal
from board.proposals.writing import OptionText
from board.sessions import privacy
from board.sessions.services import open_session
from preferences.decisions import record_decision
from preferences.errors import Missing
from preferences.models import Actor
from preferences.ventures.services import create_venture
from tests.support.browser import assert_accessible
from tests.support.people import bearer, signed_in
from tests.support.racing import race

ASIDE = "With my divorce I can only manage $900 a month."
QUOTED = {"monthly_cost": Traced(Decimal(900), Label.STATED, CONVERSATION, ASIDE, "tess")}
PLAN = {"monthly_cost": 3000, "one_off_cost": 0}
#: The other venture's cost, the total with the plan, and how far that is over the cap.
TELLING = ("7,123", "7123.", "10,123", ": 10123", "1,123", "-1123")


def test_a_teammate_sees_what_will_be_shared_and_removes_it(
    server, browse, propose, decide, api, teammate, chairman
):
    proposal = propose(*(OptionText(title, figures=QUOTED) for title in "AB"), by=teammate)
    page = browse(server.url + proposal.get_absolute_url(), teammate)
    expect(page.locator("#excerpts li")).to_contain_text([ASIDE])
    assert_accessible(page)

    page.get_by_role("button", name="Remove the excerpt").click()
    page.get_by_role("button", name="Submit the proposal").click()

    shared = api(chairman.user).get(f"/proposals/{proposal.pk}")
    minutes = api(chairman.user).get(f"/decisions/{decide(proposal, 0).pk}/minutes").text
    assert "divorce" not in shared.text + minutes
    assert shared.json()["options"][1]["figures"] == {"monthly_cost": 900}


def test_an_excerpt_is_removed_by_api_until_the_proposal_is_submitted(propose, api, teammate):
    path = f"/proposals/{propose(OptionText('A', figures=QUOTED), by=teammate).pk}"

    assert "divorce" not in api(teammate).post(f"{path}/remove-excerpt", {"excerpt": ASIDE}).text
    api(teammate).post(f"{path}/submit")
    assert api(teammate).post(f"{path}/remove-excerpt", {"excerpt": ASIDE}).status_code == 409


@pytest.fixture
def spend_elsewhere(chairman, limit):
    by = Actor(chairman.user)
    other = create_venture(name="Vineyard", by=by)
    limit("portfolio.max_monthly", 9000)

    def spend(amount, **dates):
        line = {"monthly_cost": amount, "one_off_cost": 0, **dates}
        record_decision(
            venture=other,
            title="Vines",
            decision="proceed",
            figures={},
            schedule=[line],
            override_reason="Needed",
            by=by,
        )

    spend(7123)
    return spend


def tells(text):
    return any(amount in text for amount in TELLING)


def test_no_check_tells_a_teammate_what_other_ventures_cost(
    spend_elsewhere, api, venture, chairman, teammate, tmp_path
):
    sheet = tmp_path / "plans.csv"
    sheet.write_text("title,monthly_cost,one_off_cost\nVan,3000,0\n")

    def replies(user):
        def upload():
            return {"file": SimpleUploadedFile("plans.csv", sheet.read_bytes())}

        client = signed_in(user)
        printed = io.StringIO()
        options = ("--user", user.username, "--venture", "Bakery")
        with pytest.raises(SystemExit):
            call_command("gate", str(sheet), *options, stdout=printed)
        by_file = f"/api/v1/gate/evaluate-file?venture_id={venture.pk}"
        return [
            api(user).post("/gate/evaluate", {"venture_id": venture.pk, "figures": PLAN}).text,
            client.post(by_file, upload(), headers=bearer(user)).text,
            client.post(reverse("check-venture", args=[venture.pk]), PLAN).text,
            client.post(reverse("check-file", args=[venture.pk]), upload()).text,
            printed.getvalue(),
        ]

    assert list(map(tells, replies(chairman.user))) == [True] * 5
    for reply in replies(teammate):
        assert "over the portfolio cap" in reply
        assert not tells(reply)


def test_a_teammates_reply_is_the_same_whatever_the_others_cost(
    spend_elsewhere, api, venture, teammate
):
    body = {"venture_id": venture.pk, "figures": PLAN}
    before = api(teammate).post("/gate/evaluate", body).json()

    spend_elsewhere(500, starts_on=str(venture.chairman.today() + timedelta(days=40)))

    assert api(teammate).post("/gate/evaluate", body).json() == before
    assert before["verdict"] == "fail"


def test_nor_does_their_proposal_its_board_or_its_minutes(
    spend_elsewhere, propose, decide, api, chairman, teammate
):
    proposal = propose(OptionText("Van", figures=PLAN), by=teammate)
    submit_proposal(proposal_id=proposal.pk, by=Actor(teammate))
    assert "over the portfolio cap" in brief_for(proposal).text
    assert not tells(brief_for(proposal).text)
    decision = decide(proposal, 0, override_reason="Worth it")

    for user, is_told in ((chairman.user, True), (teammate, False)):
        replies = [
            api(user).get(f"/proposals/{proposal.pk}"),
            api(user).get(f"/decisions/{decision.pk}/minutes"),
            signed_in(user).get(proposal.get_absolute_url()),
            signed_in(user).get(reverse("minutes", args=[decision.pk])),
        ]
        assert [reply.status_code for reply in replies] == [200] * 4
        assert [tells(reply.text) for reply in replies] == [is_told] * 4


@pytest.mark.django_db(transaction=True)
def test_a_proposal_made_while_its_session_is_deleted_is_refused(propose, chairman, venture):
    by = Actor(chairman.user)
    session = open_session(venture_id=venture.pk, by=by)
    deleting = threading.Event()
    proposed = threading.Event()

    @transaction.atomic
    def delete():
        privacy.delete_session(session_id=session.pk, by=by)
        deleting.set()
        proposed.wait(0.5)

    def make():
        assert deleting.wait(20)
        with pytest.raises(Missing, match="no such session"):
            propose(session=session)
        proposed.set()

    race(2, lambda n: (delete, make)[n]())

    assert not Session.objects.exists()
    assert not Proposal.objects.exists()
