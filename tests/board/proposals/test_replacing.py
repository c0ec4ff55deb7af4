"""Drafting again, and what has become of a proposal's decision or venture."""

from datetime import UTC, datetime

import pytest

from board.models.proposals import Proposal
from board.proposals.deciding import submit_proposal, withdraw_proposal
from board.proposals.writing import delete_proposal
from board.sessions.services import open_session
from preferences.accounts.chairmen import update_chairman
from preferences.decisions import record_decision
from preferences.errors import Conflict
from preferences.models import Actor, Commitment
from tests.board.proposals.conftest import STALL
from tests.support.people import signed_in


@pytest.fixture
def drafts(propose, venture):
    """`drafts(user, count)` drafts that many times in one session."""

    def draft(user, count=1, session=None):
        session = session or open_session(venture_id=venture.pk, by=Actor(user))
        return [propose(STALL, by=user, session=session, drafted_by="Claude") for _ in range(count)]

    return draft


def statuses(*proposals):
    return [Proposal.objects.get(pk=proposal.pk).status for proposal in proposals]


def test_a_new_draft_replaces_the_old_so_the_money_is_committed_once(drafts, decide, api, chairman):
    old, new = drafts(chairman.user, 2)
    client = api(chairman.user)
    needs = client.get("/home").json()["needs"]
    assert [need["link"] for need in needs if need["kind"] == "proposal"] == [
        new.get_absolute_url()
    ]

    decide(new, 0)

    with pytest.raises(Conflict, match="replaced"):
        decide(old, 0)
    for move in (submit_proposal, withdraw_proposal):
        with pytest.raises(Conflict, match="replaced"):
            move(proposal_id=old.pk, by=Actor(chairman.user))
    assert Commitment.objects.count() == 1
    shown = client.get(f"/proposals/{old.pk}").json()
    assert (shown["status"], shown["replaced_by"]) == ("replaced", str(new.pk))


def test_a_draft_leaves_other_sessions_and_decided_proposals_alone(drafts, decide, chairman):
    [elsewhere] = drafts(chairman.user)
    [decided] = drafts(chairman.user)
    decide(decided, 0)

    drafts(chairman.user, session=decided.session)

    assert statuses(elsewhere, decided) == ["draft", "decided"]


def test_a_submitted_draft_waits_until_the_new_one_is_submitted(drafts, teammate, chairman, api):
    [old] = drafts(teammate)
    submit_proposal(proposal_id=old.pk, by=Actor(teammate))
    [new] = drafts(teammate, session=old.session)
    assert statuses(old) == ["submitted"]
    assert api(chairman.user).get(f"/proposals/{old.pk}").json()["replaced_by"] is None

    submit_proposal(proposal_id=new.pk, by=Actor(teammate))

    assert statuses(old, new) == ["replaced", "submitted"]


def test_a_draft_says_that_the_one_before_was_decided_meanwhile(
    drafts, decide, limit, teammate, chairman
):
    [old] = drafts(teammate)
    submit_proposal(proposal_id=old.pk, by=Actor(teammate))
    [new] = drafts(teammate, session=old.session)
    decide(old, 0)
    limit("gate.auto_proceed", True)

    submit_proposal(proposal_id=new.pk, by=Actor(teammate))

    assert Commitment.objects.count() == 1
    for user in (teammate, chairman.user):
        assert "Already approved" in signed_in(user).get(new.get_absolute_url()).text
    [later] = drafts(teammate, session=old.session)
    assert "Already approved" not in signed_in(teammate).get(later.get_absolute_url()).text


def test_the_list_dates_a_proposal_as_its_chairman_does(propose, teammate, chairman):
    update_chairman(time_zone="Pacific/Auckland", by=Actor(chairman.user))
    propose(STALL, by=teammate)
    Proposal.objects.update(updated_at=datetime(2026, 3, 31, 20, tzinfo=UTC))

    assert "1 Apr 2026" in signed_in(teammate).get("/proposals/").text


def test_deleting_the_new_draft_brings_back_only_the_one_before(drafts, chairman):
    first, second, third = drafts(chairman.user, 3)

    delete_proposal(proposal_id=third.pk, by=Actor(chairman.user))
    assert statuses(first, second) == ["replaced", "draft"]

    delete_proposal(proposal_id=second.pk, by=Actor(chairman.user))
    assert statuses(first) == ["draft"]


def test_a_teammate_sees_everywhere_what_superseded_their_approval(
    propose, decide, teammate, chairman, venture, api
):
    proposal = propose(STALL, by=teammate)
    submit_proposal(proposal_id=proposal.pk, by=Actor(teammate))
    approval = decide(proposal, 0)
    correction = {"venture": venture, "title": "NOT FOR TESS", "figures": {}, "by": chairman.user}
    pause = record_decision(decision="pause", supersedes=approval, **correction)
    minutes = f"/decisions/{approval.pk}/minutes/"
    paths = ["/", "/proposals/", proposal.get_absolute_url(), minutes]

    for path in paths:
        page = signed_in(teammate).get(path).text
        assert "superseded by a decision to pause" in page.lower(), path
        assert "NOT FOR TESS" not in page
    [listed] = api(teammate).get("/proposals").json()["items"]
    assert (listed["decision_state"], listed["superseded_by"]) == ("superseded", str(pause.pk))

    record_decision(decision="pivot", supersedes=pause, **correction)
    for path in paths:
        page = signed_in(teammate).get(path).text
        assert "to pause" not in page, path
    assert "a decision to pivot" in page


def test_the_system_never_revives_a_killed_venture(propose, decide, limit, teammate, api):
    limit("gate.auto_proceed", True)
    decide(propose(), None, decision="kill")

    proposal = submit_proposal(proposal_id=propose(STALL, by=teammate).pk, by=Actor(teammate))

    assert proposal.status == "submitted"
    assert api(teammate).get(f"/proposals/{proposal.pk}").json()["venture_state"] == "killed"
