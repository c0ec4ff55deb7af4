import re
from datetime import UTC, date, datetime

import pytest
from django.utils import timezone

from board.proposals.deciding import submit_proposal
from board.sessions.services import open_session, rename_session
from board.ventures.timeline import timeline_of
from preferences import gate
from preferences.models import Actor
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.ventures.baselines import set_baseline
from preferences.waivers.services import grant_waiver
from tests.support.people import signed_in

HIRE = {"label": "Engineer", "starts_on": "2027-04-01", "monthly_cost": 9000}
LOAN = {"label": "Loan", "cash_in": 50_000, "monthly_cost": 2000, "ends_on": "2028-12-31"}


@pytest.fixture
def overview(api, chairman, venture):
    return lambda user=chairman.user: api(user).get(f"/ventures/{venture.pk}/overview").json()


@pytest.fixture
def commit(decide):
    return lambda title, *lines, **rest: decide(
        {}, title=title, schedule=lines, override_reason="Needed.", **rest
    )


def rooms(reply):
    return {room["key"]: (room["status"], room["left"], room["text"]) for room in reply["room"]}


def test_the_room_is_what_the_gate_would_still_allow(studio, limit, commit, overview, api):
    limit(gate.BUDGET, 100_000)
    limit("budget.max_one_off", 5000)
    commit("Hire", HIRE)

    reply = overview()

    assert rooms(reply) == {gate.BUDGET: ("ok", 3000, "$3,000 a month left")}
    assert [limit["key"] for limit in reply["option_limits"]] == ["budget.max_one_off"]
    for cost, verdict in ((3000, "pass"), (3001, "fail")):
        option = {"venture_id": studio.pk, "figures": {"monthly_cost": cost, "one_off_cost": 0}}
        assert api(studio.chairman.user).post("/gate/evaluate", option).json()["verdict"] == verdict
    assert (
        "$97,000 at its highest"
        in signed_in(studio.chairman.user).get(studio.get_absolute_url()).text
    )


def test_a_limit_that_is_broken_waived_or_stale_says_so(studio, limit, overview, by, clock):
    limit(gate.BUDGET, 80_000)
    limit(gate.RUNWAY, 6)
    limit("rules.reserve", {"figure": "cash_after", "op": ">=", "limit": 700_000})
    grant_waiver(venture=studio, key=gate.BUDGET, reason="Now.", ends_on=date(2027, 1, 9), by=by)

    reply = overview()

    assert rooms(reply) == {
        gate.BUDGET: ("waived", -8000, "$8,000 a month over"),
        gate.RUNWAY: ("ok", pytest.approx(620 / 58 - 6), "4.68 months to spare"),
        "rules.reserve": ("breach", -80_000, "$80,000 short"),
    }
    assert reply["health"]["status"] == "Needs attention"
    limit(gate.RUNWAY, 3)
    clock(date(2027, 4, 5))
    assert rooms(overview())[gate.RUNWAY] == ("unknown", None, "The figures are too old to say")


def test_the_page_asks_for_a_month_once_it_is_over(studio, clock, close, overview):
    client = signed_in(studio.chairman.user)
    assert overview()["close"] == {"latest": None, "due": None}
    clock(date(2027, 2, 1))
    client.force_login(studio.chairman.user)
    assert "Close January 2027" in client.get(studio.get_absolute_url()).text

    close("2027-01", cash=550_000)

    reply = overview()
    assert (reply["close"]["due"], reply["close"]["latest"]["expected"]["cash"]) == (None, 562_000)
    assert reply["chart"]["series"][0]["points"] == [["2027-01-31", 550_000]]


def test_the_time_line_has_what_still_stands_in_order_of_its_start(
    studio, commit, clock, close, by, overview
):
    commit("Hire", HIRE)
    commit("Borrow", LOAN)
    positions.end_commitment(decision=commit("Dropped", {"monthly_cost": 1}), by=by)
    commit("Van", {"one_off_cost": 700}, supersedes=commit("Mistyped", {"one_off_cost": 7}))
    clock(date(2027, 2, 1))
    close("2027-01")

    rows = overview()["timeline"]["rows"]

    assert [(row["title"], row["first_day"]) for row in rows] == [
        ("Borrow", "2026-12-31"),
        ("Van", "2026-12-31"),
        ("Hire", "2027-04-01"),
    ]
    # The line runs from 1 November 2026 to 1 February 2029, which is 823 days.
    loan, van, hire = timeline_of(studio).rows
    assert (loan.start, loan.length) == (f"{60 / 823:.2%}", f"{731 / 823:.2%}")
    assert (van.length, hire.start) == ("", f"{151 / 823:.2%}")
    clock(date(2028, 3, 1))
    assert [row.commitment.decision.title for row in timeline_of(studio).rows] == ["Borrow", "Hire"]


def test_a_teammate_and_a_director_see_their_part_and_nothing_of_another_venture(
    studio, teammate, director, by, limit, commit, propose, settle, clock, close, overview, api
):
    other = ventures.create_venture(name="Zeppelins", by=by)
    positions.set_baseline(venture=other, cash=777_777, monthly_cost=4321, by=by)
    limit(gate.BUDGET, 100_000)
    limit(gate.PORTFOLIO, 150_000)
    commit("Secret hire", HIRE)
    propose("Secret draft")
    session = open_session(venture_id=studio.pk, by=by)
    rename_session(session_id=session.pk, title="Secret talk", by=by)
    settle(submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate)))
    clock(date(2027, 2, 1))
    close("2027-01")

    def all_seen_by(user):
        pages = ("/", "/ventures/", studio.get_absolute_url())
        replies = ("/home", f"/ventures/{studio.pk}/overview")
        seen = [signed_in(user).get(path) for path in pages] + list(map(api(user).get, replies))
        assert {reply.status_code for reply in seen} == {200}
        return " ".join(reply.text for reply in seen)

    chairmans, theirs = all_seen_by(by.user), all_seen_by(teammate)
    hidden = ("Zeppelins", "4,321", "101,321", "Portfolio", "Closed months")
    for mark in (*hidden, "Secret hire", "Secret draft", "Secret talk"):
        assert (mark, mark in chairmans, mark in theirs) == (mark, True, False)
    directors = all_seen_by(director)
    for mark in ("Zeppelins", "4,321", "101,321", "Portfolio", "Secret draft", "sessions</h2>"):
        assert mark not in directors
    assert "Secret hire" in directors
    reply = overview(teammate)
    assert [decision["title"] for decision in reply["decisions"]] == ["Which oven? — Gas"]
    assert list(rooms(reply)) == [gate.BUDGET]
    assert signed_in(teammate).get(other.get_absolute_url()).status_code == 404


def test_a_rule_that_cannot_read_the_position_breaks_no_page(studio, limit):
    limit("rules.odd", {"figure": "runway_months", "op": "in", "limit": [3, 4]})
    client = signed_in(studio.chairman.user)
    assert client.get("/").status_code == 200
    assert "Rule: odd" in client.get(studio.get_absolute_url()).text


def test_home_and_the_page_agree_on_what_is_left_of_the_cap(studio, limit, commit, overview):
    limit(gate.PORTFOLIO, 100_000)
    commit("Hire", HIRE)

    assert rooms(overview())[gate.PORTFOLIO] == ("ok", 3000, "$3,000 a month left")
    home = signed_in(studio.chairman.user).get("/").text
    assert "$88,000 a month is committed, rising to $97,000" in home
    assert "$3,000 is left" in home


def test_a_removed_director_is_told_why_nothing_opens(chairman, venture, director):
    browser = signed_in(director)
    assert "has no role" not in browser.get("/no-such-page/").text

    ventures.remove_director(venture=venture, director_id=director.pk, by=Actor(chairman.user))

    for path in ("/", venture.get_absolute_url(), "/audit/exceptions/"):
        page = browser.get(path).text
        assert "once a chairman takes you off their venture" in page
        assert "Bakery" not in page


@pytest.mark.parametrize("path", ["/", "/ventures/{}/"])
def test_entering_the_figures_opens_no_admin_page_and_leads_back(chairman, venture, path):
    browser = signed_in(chairman.user)
    path = path.format(venture.pk)
    [link] = re.findall(r'href="([^"]+)">Enter its figures', browser.get(path).text)

    saved = browser.post(link, {"cash": "90k", "monthly_cost": "20k"})

    assert "/admin/" not in link
    assert (saved.url, venture.baselines.get().cash) == (path, 90_000)


def test_the_runway_is_not_met_while_the_cash_is_unknown(limit, overview):
    limit(gate.RUNWAY, 6)

    assert rooms(overview()) == {gate.RUNWAY: ("unknown", None, "Not known until the cash is")}


def test_the_chart_marks_the_first_closed_month_and_nothing_that_was_taken_back(
    studio, clock, close, commit, by, overview
):
    clock(date(2027, 1, 11))
    commit("A new floor", {"one_off_cost": 160_000})
    clock(date(2027, 2, 2))
    close("2027-01")
    positions.end_commitment(decision=commit("A stand", {"one_off_cost": 6000}), by=by)

    assert [mark["label"] for mark in overview()["chart"]["marks"]] == ["A new floor"]


@pytest.mark.parametrize(("day", "due"), [(30, "1 January"), (31, "1 February")])
def test_figures_from_a_months_last_day_leave_nothing_to_close_in_it(
    chairman, venture, monkeypatch, day, due
):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 12, day, 12, tzinfo=UTC))
    set_baseline(
        venture=venture, cash=9000, monthly_cost=100, monthly_revenue=0, by=Actor(chairman.user)
    )
    page = signed_in(chairman.user).get(venture.get_absolute_url()).text
    assert f"The next close is due on {due}." in page
