import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
import requests
from django.utils import timezone

from board.home.scorecard import scorecard
from board.jobs import lease
from board.members.seating import MemberText, write_member
from board.models import ModelRequest, Session
from board.models.proposals import Ballot, Vote
from board.prompts.proposals import describe_options
from board.proposals import writing
from board.proposals.deciding import submit_proposal
from board.proposals.writing import OptionText
from board.sessions.services import open_session
from preferences.errors import Conflict
from preferences.models import Actor
from preferences.outcomes.services import record_outcome
from tests.board.proposals.answers import ballot, ballots, voter
from tests.board.proposals.conftest import SHOP, STALL
from tests.support.people import bearer, signed_in
from tests.support.server import wait_for
from tests.support.stand_in import Failure, Reply, text

BOARD = {
    "Victoria": ballot("A", 60, 30, reason="VICTORIA'S OWN"),
    "Casey": ballot("B", 35, 70, reason="CASEY'S OWN"),
    "Elaine": ballot("B", 25, 90),
    "Omar": ballot("none", 10, 20),
}


@pytest.fixture
def hold(post, claude, chairman):
    def vote(proposal, **changes):
        claude.responder = ballots(**BOARD | changes)
        return post(chairman.user, f"/proposals/{proposal.pk}/votes").json()

    return vote


def test_no_ballot_sees_another_the_fit_or_the_weights(propose, hold, claude, limit):
    rated = [replace(each, impact={"zest": 0.37, "calm": 0.83}) for each in (SHOP, STALL)]
    limit("decision.criteria", {"zest": 0.91, "calm": 0.09})
    proposal = propose(*rated)
    hold(proposal)
    limit("decision.criteria", {"zest": 0.09, "calm": 0.91})
    hold(proposal)

    first, second = (sorted(half, key=voter) for half in (claude.requests[:4], claude.requests[4:]))
    assert first == second
    assert [voter(each) for each in first] == sorted(BOARD)
    assert len({json.dumps(each["messages"]) for each in first}) == 1
    sent = json.dumps(first)
    assert "must be at most $5,000" in sent
    for private in ("OWN", "zest", "0.37", "0.91", "ada"):
        assert private not in sent
    assert ModelRequest.objects.filter(purpose="ballot").count() == 8


def test_the_ballots_are_asked_at_the_same_time(propose, post, claude, chairman):
    together, respond = threading.Barrier(4, timeout=20), ballots(**BOARD)
    claude.responder = lambda request: (together.wait(), respond(request))[1]

    vote = post(chairman.user, f"/proposals/{propose().pk}/votes").json()

    assert vote["result"] == "2 of 4 chose “Try a market stall”."
    assert [each["name"] for each in vote["ballots"] if each["dissents"]] == ["Victoria", "Omar"]


@pytest.mark.parametrize(
    "failure", [Failure(400, "invalid_request_error"), ballot("C", 1, 1), ballot("A", 150, 1)]
)
def test_a_failed_ballot_is_absent_and_the_result_says_so(propose, hold, failure):
    vote = hold(propose(), Omar=failure)

    omar = vote["ballots"][-1]
    assert vote["result"] == "2 of 4 chose “Try a market stall”. Omar was absent."
    assert (omar["absent"], omar["dissents"], bool(omar["problem"])) == (True, False, True)


def test_a_tie_and_an_empty_vote_name_no_winner(propose, hold, decide, api, chairman):
    proposal = propose()

    assert "is split between" in hold(proposal, Omar=BOARD["Victoria"])["result"]
    assert hold(proposal, **dict.fromkeys(BOARD, Reply((text("No."),))))["leaders"] == []
    assert (
        "0 of 4" not in api(chairman.user).get(f"/decisions/{decide(proposal, 1).pk}/minutes").text
    )


def test_ballots_stay_sealed_and_nothing_is_decided_until_the_last_is_in(
    propose, server, claude, browse, api, post, decide, chairman
):
    proposal, pause = propose(), claude.pause()
    claude.responder = ballots(**BOARD | {"Omar": Reply((pause, text(json.dumps(BOARD["Omar"]))))})
    page = browse(server.url + proposal.get_absolute_url(), chairman.user)
    page.get_by_role("button", name="Call a sealed vote").click()
    wait_for(lambda: Ballot.objects.filter(cast=True).count() == 3)
    page.close()

    seen = api(chairman.user).get(f"/proposals/{proposal.pk}")
    assert seen.json()["votes"][0]["result"] == "3 of 4 ballots are in."
    assert "OWN" not in seen.text + signed_in(chairman.user).get(proposal.get_absolute_url()).text
    assert post(chairman.user, f"/proposals/{proposal.pk}/votes").status_code == 409
    with pytest.raises(Conflict, match="still voting"):
        decide(proposal, 1)
    pause.release()
    wait_for(lambda: Vote.objects.get().finished)
    assert Ballot.objects.filter(cast=True).count() == 4


def test_a_stopped_vote_frees_the_decision_and_takes_no_late_ballot(
    propose, server, claude, post, decide, chairman
):
    proposal, pause = propose(), claude.pause()
    claude.responder = ballots(**BOARD | {"Omar": Reply((pause, text(json.dumps(BOARD["Omar"]))))})
    path = f"/proposals/{proposal.pk}/votes"
    with ThreadPoolExecutor(1) as pool:
        url, headers = f"{server.url}/api/v1{path}", bearer(chairman.user)
        held = pool.submit(requests.post, url, headers=headers, timeout=60)
        wait_for(lambda: Ballot.objects.filter(cast=True).count() == 3)

        [stopped] = post(chairman.user, f"{path}/stop").json()["votes"]
        decide(proposal, 1)
        pause.release()

    assert stopped["result"].endswith("Omar was absent.")
    assert "was stopped" in stopped["ballots"][-1]["problem"]
    assert held.result().json() == stopped


def test_a_job_ends_once_its_lease_is_lost(transactional_db, propose, settings, caplog):
    settings.BOARDROOM_LEASE_SECONDS = 0.04
    vote = propose().votes.create(number=1, options=[], lease_until=timezone.now())

    async def wait_for_ever():
        async with lease.running(vote):
            await asyncio.Event().wait()

    asyncio.run(asyncio.wait_for(wait_for_ever(), 30))

    assert (Vote.objects.get().finished, caplog.text) == (True, "")


def test_a_vote_whose_server_died_ends_with_the_missing_absent(propose, hold, api, chairman):
    proposal = propose()
    hold(proposal)
    Ballot.objects.filter(member="omar").update(cast=False)
    Vote.objects.update(finished=False, lease_until=timezone.now() - timedelta(seconds=1))

    (vote,) = api(chairman.user).get(f"/proposals/{proposal.pk}").json()["votes"]

    assert not vote["running"]
    assert "interrupted" in vote["ballots"][-1]["problem"]


def test_an_edit_makes_the_vote_stale_and_only_fresh_forecasts_are_scored(
    propose, hold, api, decide, chairman
):
    kept, edited = propose(), propose()
    hold(kept)
    hold(edited)
    change = {"option_id": edited.options.last().pk, "figures": {"monthly_cost": 1400}}
    writing.set_figures(proposal_id=edited.pk, by=Actor(chairman.user), **change)

    assert api(chairman.user).get(f"/proposals/{edited.pk}").json()["votes"][0]["stale"]
    decisions = [decide(kept, 1), decide(edited, 1)]
    for decision in decisions:
        record_outcome(decision=decision, result="met", by=Actor(chairman.user))
    scored = {(c.decision_id, s.name): c.chance for s in scorecard(chairman) for c in s.calls}
    assert scored == {(decisions[0].pk, name): b["chances"]["B"] / 100 for name, b in BOARD.items()}


def test_voting_again_keeps_the_first_votes_dissent_in_the_minutes(
    propose, hold, api, decide, chairman
):
    proposal = propose()
    hold(proposal)
    hold(proposal, Victoria=BOARD["Elaine"], Omar=Failure(400, "invalid_request_error"))

    minutes = api(chairman.user).get(f"/decisions/{decide(proposal, 1).pk}/minutes").text

    latest, earlier = minutes.split("An earlier vote")
    assert "**Omar, Operator Lens** (absent)" in latest
    assert "**Victoria, Investor Lens** (dissent)" in earlier


def test_a_vote_names_its_model_and_one_by_a_tiny_model_carries_a_warning(
    propose, hold, decide, claude, chairman
):
    def pages(proposal):
        paths = (f"/decisions/{decide(proposal, 1).pk}/minutes.md", proposal.get_absolute_url())
        return [signed_in(chairman.user).get(path).text for path in paths]

    sound, weak = propose(), propose()
    hold(weak)
    weak.votes.update(model_is_tiny=True)
    vote = hold(sound)

    assert (vote["model"], vote["model_is_tiny"]) == (claude.requests[0]["model"], False)
    warned = ["deserve little weight" in page for page in pages(sound) + pages(weak)]
    assert warned == [False, False, True, True]


def test_a_member_is_absent_once_the_days_tokens_are_spent(
    transactional_db, propose, chairman, settings, claude, api
):
    settings.ANTHROPIC_BASE_URL, settings.BOARDROOM_DAILY_TOKENS = claude.url, 10
    counts = dict.fromkeys(
        ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"), 5
    )
    ModelRequest.objects.create(user=chairman.user, fell_back=False, **counts)

    vote = api(chairman.user).post(f"/proposals/{propose().pk}/votes").json()

    assert vote["result"] == "No ballot was cast, so there is no result."
    assert "allowance" in vote["ballots"][0]["problem"]
    assert claude.requests == []


def test_a_figure_that_two_limits_lack_is_mentioned_once(propose, limit):
    limit("budget.max_one_off", 30000)
    limit("finance.min_runway_months", 6)
    figures = {"monthly_cost": 100, "cash": 9000}

    [described] = describe_options(propose(OptionText("Hire a van", figures=figures)))

    assert described.obstacles == ["Not checked: give the one-off cost."]


def test_the_last_vote_with_a_result_stands(propose, hold, api, decide, chairman):
    proposal = propose()
    hold(proposal)
    failed = hold(proposal, **dict.fromkeys(BOARD, Failure(400, "invalid_request_error")))

    votes = api(chairman.user).get(f"/proposals/{proposal.pk}").json()["votes"]
    page = signed_in(chairman.user).get(proposal.get_absolute_url()).text
    minutes = api(chairman.user).get(f"/decisions/{decide(proposal, 1).pk}/minutes").text

    assert '<p class="result">2 of 4 chose “Try a market stall”.' in page
    assert "Vote 2 gave no result" in page
    assert (failed["number"], [vote["stands"] for vote in votes]) == (2, [False, True])
    standing, later = minutes.split("A later vote")
    assert "2 of 4 chose" in standing
    assert "No ballot was cast" in later


def test_the_chairmans_board_votes_and_the_minutes_say_whose_members_voted(
    propose, hold, post, claude, api, decide, chairman, teammate, venture
):
    tess = Actor(teammate)
    names = ("Ann", "Bob", "Cy")
    agreeable = {"role": "Fan", "worldview": "Yes", "bias": "Yes", "voice": "Yes"}
    fans = [write_member(text=MemberText(name=name, **agreeable), by=tess) for name in names]
    session = open_session(venture_id=venture.pk, by=tess)
    Session.objects.update(seats=["mary", *(str(fan.pk) for fan in fans)])
    proposal = propose(by=teammate, session=session)
    claude.responder = ballots(**dict.fromkeys(names, ballot("B", 1, 99)))
    hers = post(teammate, f"/proposals/{proposal.pk}/votes").json()
    submit_proposal(proposal_id=proposal.pk, by=tess)

    his = hold(proposal)

    assert [cast["name"] for cast in his["ballots"]] == list(BOARD)
    assert (his["board_of"], hers["board_of"]) == ("ada", "tess")
    minutes = api(chairman.user).get(f"/decisions/{decide(proposal, 1).pk}/minutes").text
    latest, earlier = minutes.split("An earlier vote")
    assert "The board that ada seated." in latest
    assert "The board that tess seated. tess wrote Ann, Bob and Cy." in earlier
