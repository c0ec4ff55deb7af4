"""The tokens that a session has used."""

import json

from django.db.models import Sum
from playwright.sync_api import expect

from board.jobs.allowance import ALL_TOKENS
from board.models import ModelRequest, Session
from board.models.proposals import Proposal
from tests.board.proposals.answers import ballot, draft, option
from tests.support.people import signed_in
from tests.support.stand_in import Reply, text


def spent():
    return ModelRequest.objects.aggregate(all=Sum(ALL_TOKENS), written=Sum("output_tokens"))


def test_a_session_counts_its_own_talk_drafts_and_votes(meet, claude, chairman, venture):
    meeting, other = (meet(chairman.user, venture_id=str(venture.pk)) for _ in range(2))
    meeting.send("Any ideas?")
    claude.answer(draft(option("Stall"), option("Wait")))
    meeting.call("POST", "/draft")
    claude.responder = lambda _: Reply((text(json.dumps(ballot("A", 60, 30))),))
    meeting.api("POST", f"/proposals/{Proposal.objects.get().pk}/votes")

    usage = meeting.state()["usage"]

    assert ModelRequest.objects.count() == 6
    assert {"all": usage["total_tokens"], "written": usage["output_tokens"]} == spent()
    assert other.state()["usage"]["total_tokens"] == 0


def test_a_session_from_before_the_count_never_shows_a_part_as_the_whole(meet, chairman):
    meeting = meet(chairman.user)
    Session.objects.update(input_tokens=None)

    meeting.send("Any ideas?")

    assert meeting.state()["usage"] is None
    assert "Not known" in signed_in(chairman.user).get(f"/sessions/{meeting.id}/").text


def test_the_page_keeps_up(browse, meeting, claude, chairman):
    page = browse(meeting.url, chairman.user)
    expect(page.locator("#usage")).to_have_text("None so far.")

    meeting.send("Any ideas?")
    expect(page.locator("#usage strong")).to_have_text(f"{spent()['all']:,}")

    claude.answer(draft(option("Stall"), option("Wait")))
    page.get_by_role("button", name="Draft options").click()
    expect(page.get_by_role("link", name="Compare the options")).to_be_visible()
    expect(page.locator("#usage strong")).to_have_text(f"{spent()['all']:,}")
