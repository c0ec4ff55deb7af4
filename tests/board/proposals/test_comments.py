"""What a director sees of a proposal, and says of it."""

import pytest

from board.proposals import deciding, writing
from preferences.models import Actor
from preferences.store import set_preference
from tests.support.people import signed_in

OPTION = writing.OptionText("Gas", figures={"monthly_cost": 5}, impact={"wellbeing": 0.9})
TEXT = writing.ProposalText("Which oven?", [OPTION])


@pytest.fixture
def submitted(venture, teammate, director):
    made = writing.create_proposal(venture=venture, text=TEXT, by=Actor(teammate))
    return deciding.submit_proposal(proposal_id=made.pk, by=Actor(teammate))


def test_a_director_comments_once_and_the_chairman_and_the_author_read_it(
    api, submitted, chairman, teammate, director
):
    assert submitted.question in signed_in(director).get("/").text
    for _ in range(2):
        api(director).post(f"/proposals/{submitted.pk}/comments", {"text": "<i>Why gas?</i>"})

    assert api(director).get("/home").json()["needs"] == []
    for user in (chairman.user, teammate):
        [comment] = api(user).get(f"/proposals/{submitted.pk}").json()["comments"]
        assert (comment["author_name"], comment["text"]) == ("dora", "<i>Why gas?</i>")
        assert "&lt;i&gt;Why gas?" in signed_in(user).get(submitted.get_absolute_url()).text


def test_a_director_sees_no_fit_and_no_rating(api, submitted, chairman, director):
    for user, sees in ((chairman.user, True), (director, False)):
        [option] = api(user).get(f"/proposals/{submitted.pk}").json()["options"]
        page = signed_in(user).get(submitted.get_absolute_url()).text.lower()

        assert [bool(option[name]) for name in ("fit", "impact", "impact_labels")] == [sees] * 3
        assert ("your fit" in page, "wellbeing" in page) == (sees, sees)


def test_a_comment_on_a_proposal_that_was_taken_back_is_not_lost(submitted, teammate, director):
    deciding.withdraw_proposal(proposal_id=submitted.pk, by=Actor(teammate))

    reply = signed_in(director).post(f"/proposals/{submitted.pk}/comment/", {"text": "Why gas?"})

    assert (reply.status_code, submitted.comments.count()) == (404, 0)
    assert "Why gas?</textarea>" in reply.text
    assert "Which oven" not in reply.text


def test_a_decided_proposal_can_be_read_and_takes_no_comment(api, submitted, chairman, director):
    api(chairman.user).post(
        f"/proposals/{submitted.pk}/decide", {"option_id": None, "decision": "decline"}
    )

    assert api(director).get(f"/proposals/{submitted.pk}").json()["status"] == "decided"
    assert (
        api(director).post(f"/proposals/{submitted.pk}/comments", {"text": "?"}).status_code == 409
    )


def test_a_chairman_who_asks_the_directors_is_not_approved_by_the_system(
    api, chairman, venture, director
):
    for key, value in (("gate.auto_proceed", True), ("budget.max_monthly_usd", 5000)):
        set_preference(chairman=chairman, key=key, value=value).unwrap()
    made = writing.create_proposal(venture=venture, text=TEXT, by=Actor(chairman.user))
    assert api(director).get("/proposals").json()["count"] == 0

    deciding.submit_proposal(proposal_id=made.pk, by=Actor(chairman.user))

    assert [row["status"] for row in api(director).get("/proposals").json()["items"]] == [
        "submitted"
    ]
