"""Which vote stands, and whose members cast it, as the chairman sees it."""

from playwright.sync_api import expect

from board.members.seating import MemberText, write_member
from board.models import Session
from board.proposals.deciding import submit_proposal
from board.sessions.services import open_session
from preferences.models import Actor
from tests.board.proposals.answers import ballot, ballots
from tests.board.proposals.test_votes import BOARD
from tests.support.browser import press
from tests.support.stand_in import Failure

RESULT = "2 of 4 chose “Try a market stall”."


def test_a_vote_in_which_every_ballot_fails_hides_nothing(
    server, browse, claude, propose, chairman
):
    page = browse(server.url + propose().get_absolute_url(), chairman.user)
    claude.responder = ballots(**BOARD)
    press(page, "Call a sealed vote")
    expect(page.locator("#vote .result")).to_contain_text(RESULT)

    claude.responder = ballots(**dict.fromkeys(BOARD, Failure(400, "invalid_request_error")))
    press(page, "Vote again")

    expect(page.locator("#vote")).to_contain_text("Vote 2")
    expect(page.locator("#vote .result")).to_contain_text(RESULT)
    expect(page.get_by_text("VICTORIA'S OWN")).to_be_visible()


def test_a_teammates_own_members_do_not_cast_the_chairmans_vote(
    server, browse, claude, propose, decide, chairman, teammate, venture
):
    tess = Actor(teammate)
    names = ("Ann", "Bob", "Cy")
    agreeable = {"role": "Fan", "worldview": "Yes", "bias": "Yes", "voice": "Yes"}
    fans = [write_member(text=MemberText(name=name, **agreeable), by=tess) for name in names]
    session = open_session(venture_id=venture.pk, by=tess)
    Session.objects.update(seats=["mary", *(str(fan.pk) for fan in fans)])
    proposal = propose(by=teammate, session=session)
    submit_proposal(proposal_id=proposal.pk, by=tess)
    claude.responder = ballots(**BOARD, **dict.fromkeys(names, ballot("B", 1, 99)))
    page = browse(server.url + proposal.get_absolute_url(), chairman.user)

    press(page, "Call a sealed vote")

    expect(page.locator("#vote .name")).to_have_text(list(BOARD))
    page.goto(server.url + decide(proposal, 1).get_absolute_url())
    page.get_by_role("link", name="minutes").first.click()
    expect(page.locator("main")).to_contain_text("The board that ada seated.")
