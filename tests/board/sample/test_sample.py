import json
from datetime import date
from urllib.parse import urlsplit

import pytest
from django.contrib import auth

from board.home.overview import overview_for
from board.jobs import allowance
from board.models import Message
from board.models.documents import Document
from board.models.proposals import Vote
from board.models.traced import values_of
from board.proposals.access import inbox_of
from board.proposals.comparison import compare
from board.proposals.writing import standing_of
from board.sample.company import open_sample, sample_of, tour_of
from board.sessions.services import open_session
from coordinator.models import Evidence
from preferences.accounts import chairmen, links
from preferences.accounts import services as accounts
from preferences.errors import Forbidden, TooOften
from preferences.ledger.verify import verify_database
from preferences.models import Actor, MonthClose, Role
from tests.support.people import ApiClient, signed_in
from tests.support.server import boardroom, new_data_folder


@pytest.fixture
def inside(chairman):
    client = signed_in(chairman.user)
    client.post("/sample/enter/")
    return client


def test_the_sample_has_a_past_and_a_proposal_that_breaks_a_limit(chairman):
    account, _ = open_sample(by=Actor(chairman.user))

    [waiting] = inbox_of(account)
    verdicts = [standing_of(waiting).check(values_of(o.figures)) for o in waiting.options.all()]
    assert [each.verdict for each in verdicts] == ["fail", "pass"]
    assert verdicts[0].risks == ["budget.max_monthly_usd"]
    assert [each.fit.alignment_score for each in compare(waiting, account).readings] == [52, 66]
    assert [need.kind for need in overview_for(account).needs][:3] == [
        *("reopened", "proposal", "review")
    ]
    assert not Vote.objects.exists()
    assert not Message.objects.exists()
    for own in (chairman.entries, chairman.preferences, chairman.ventures):
        assert not own.exists()
    assert not Evidence.objects.filter(chairman=chairman).exists()
    assert (
        open_sample(by=Actor(chairman.user)) == open_sample(by=Actor(account)) == (account, False)
    )


@pytest.mark.parametrize("month", [1, 7])
def test_it_has_a_year_of_closes_a_season_a_loan_and_a_later_hire(chairman, api, clock, month):
    clock(date(2027, month, 1))
    account, _ = open_sample(by=Actor(chairman.user))
    bakery = account.chairman.ventures.get(name__startswith="Larkspur")

    assert [close.expected_cash is not None for close in bakery.closes.all()] == [True] * 12
    assert len(set(bakery.baselines.first().season)) > 6
    [waiting] = inbox_of(account)
    results = [standing_of(waiting).check(values_of(o.figures)) for o in waiting.options.all()]
    assert [result.risks for result in results] == [["budget.max_monthly_usd"], []]
    update = api(account).get(tour_of(account).update.replace("update/", "update")).json()
    assert "Bank loan: brings in $20,000 once" in update["decisions"][0]["money"][1]
    starts = [event["day"] for event in update["coming"] if event["kind"] == "starts"]
    assert starts == [f"2027-{month + 5:02}-01"]
    assert all(update[part] for part in ("note", "months", "outcomes", "exceptions"))


@pytest.mark.parametrize("day", [1, 31])
def test_its_decisions_are_spread_over_its_year_and_its_ledger_verifies(chairman, clock, day):
    clock(date(2027, 3, day))
    chairmen.update_chairman(by=Actor(chairman.user), time_zone="America/Los_Angeles")

    sample = open_sample(by=Actor(chairman.user))[0].chairman

    decided = [sample.day_of(row.created_at) for row in sample.decisions.order_by("entry_number")]
    assert list(map(str, decided)) == ["2026-08-21", "2026-12-12", "2026-12-20", "2027-02-14"]
    times = [entry.created_at for entry in sample.entries.order_by("number")]
    assert times == sorted(times)
    assert sample.day_of(times[-1]) <= sample.today() == date(2027, 3, day)
    assert verify_database([sample]).intact
    for close in MonthClose.objects.filter(venture__name__startswith="Larkspur"):
        assert abs(close.cash - close.expected_cash) < 4000


def test_a_session_offers_the_sample_only_to_a_chairman_who_has_yet_to_decide(
    chairman, teammate, decide
):
    def offered(user):
        page = signed_in(user).get(open_session(by=Actor(user)).get_absolute_url())
        return "Explore the sample company" in page.text

    assert (offered(chairman.user), offered(teammate)) == (True, False)
    decide({}, decision="pause")
    assert not offered(chairman.user)


def test_the_tour_outlives_its_proposal(inside, chairman):
    [waiting] = inbox_of(sample_of(chairman.user))
    assert f'href="{waiting.get_absolute_url()}">Open the waiting' in inside.get("/").text
    inside.post(f"{waiting.get_absolute_url()}delete/")
    page = inside.get("/").text
    assert ("Open the waiting" in page, "how the van turned out" in page) == (False, True)


def test_its_owner_steps_in_and_out(inside, chairman):
    assert "Leave the sample" in inside.get("/sessions/").text
    assert not auth.get_user(inside).is_superuser
    inside.post("/sample/leave/")
    assert auth.get_user(inside) == chairman.user
    assert "Larkspur" not in inside.get("/").text


def test_removing_it_closes_its_account_and_another_can_be_made(inside, chairman):
    first = sample_of(chairman.user)
    assert "is removed" in inside.post("/sample/remove/", follow=True).text
    assert auth.get_user(inside) == chairman.user
    assert sample_of(chairman.user) is None
    assert not first.chairman.ventures.filter(archived_at=None)
    assert not Document.objects.exists()
    assert open_sample(by=Actor(chairman.user))[0].username == "ada (sample 2)"


def test_a_link_into_the_sample_does_not_lead_on_to_its_owner(chairman, client):
    link = links.sign_in_link(user=open_sample(by=Actor(chairman.user))[0])
    assert "Larkspur" in client.get(urlsplit(link).path, follow=True).text
    client.post("/sample/leave/")
    assert auth.get_user(client).is_anonymous


def test_the_owners_new_password_signs_the_sample_out_too(inside, chairman):
    accounts.set_sign_in(user=chairman.user, name="ada", password="another one")
    inside.get("/")
    assert auth.get_user(inside).is_anonymous


def test_the_sample_is_no_way_round_an_accounts_rules(inside, chairman, settings):
    account = sample_of(chairman.user)
    for path in ("/account/", "/accounts/password/set/"):
        assert inside.get(path).url == "/"
    with pytest.raises(Forbidden):
        links.invite(by=Actor(account), role=Role.TEAMMATE)
    settings.BOARDROOM_EXCHANGES_PER_MINUTE = 1
    allowance.count_start(by=Actor(chairman.user))
    with pytest.raises(TooOften):
        allowance.count_start(by=Actor(account))


def test_the_api_opens_it_for_a_chairman_until_they_are_deactivated(
    api, chairman, stranger, teammate
):
    assert api(teammate).post("/sample").status_code == 403
    made = api(stranger.user).post("/sample")
    within = ApiClient(headers={"Authorization": f"Bearer {made.json()['token']}"})
    assert (made.status_code, within.get("/decisions").json()["count"]) == (201, 4)
    assert api(chairman.user).delete("/sample").status_code == 404
    accounts.set_active(user=stranger.user, active=False, by=Actor(chairman.user))
    assert within.get("/decisions").status_code == 401


@pytest.mark.slow
def test_the_command_works_on_a_new_folder_and_leaves_user_optional(tmp_path):
    env = new_data_folder(tmp_path)
    made = json.loads(boardroom("demo", "--json", env=env).stdout)
    assert (made["account"], made["created"]) == ("chairman (sample)", True)
    assert boardroom("audit", "verify", "--user", made["account"], env=env).returncode == 0
    assert "removed" in boardroom("demo", "--remove", env=env).stdout
