"""Long sessions on a small window. The stand-in refuses any request that overflows it."""

import json
from itertools import cycle

import pytest

from board.models import Session
from preferences.store import set_preference
from tests.support.server import Server, shared_database
from tests.support.stand_in import Failure, Reply, StandIn, speech, text
from tests.support.talk import Meeting, reminder_in, said, system_of

MEMBERS = ["victoria", "casey", "elaine", "omar"]


@pytest.fixture(scope="module")
def _small(django_db_setup):
    with StandIn(window=4500) as small:
        env = shared_database() | small.env | {"BOARDROOM_EXCHANGES_PER_MINUTE": "0"}
        with Server(env) as server:
            yield small, server


@pytest.fixture
def small(_small, transactional_db):
    model = _small[0]
    speakers = cycle(MEMBERS)
    model.summary = Reply((text(json.dumps({"summary": "They have $40k. " * 400})),))

    def respond(request):
        if "tools" not in request:
            return model.summary
        return Reply((speech(next(speakers), "A thought about the shop. " * 8),))

    model.responder = respond
    yield model
    model.reset()


@pytest.fixture
def meeting(_small, small, chairman):
    return Meeting(_small[1], chairman.user)


@pytest.mark.slow
def test_200_exchanges_never_overflow_keep_attribution_and_send_the_limits(
    meeting, small, chairman
):
    set_preference(chairman=chairman, key="risk.max_drawdown_pct", value=15)

    replies = [meeting.send(f"Question {number}. " + "More detail. " * 6) for number in range(200)]

    assert [said(reply)[0][0] for reply in replies] == MEMBERS * 50
    exchanges = [request for request in small.requests if "tools" in request]
    assert len(exchanges) == 200
    assert all("15%" in system_of(sent) and "15%" in reminder_in(sent) for sent in exchanges)
    assert "They have $40k." in system_of(exchanges[-1])
    assert all(f"(neutral) {key} stance" in system_of(exchanges[-1]) for key in MEMBERS)
    summarised = json.dumps([sent for sent in small.requests if "tools" not in sent])
    through = Session.objects.get().summary_through
    assert through > 190
    assert all(f"Question {number}." in summarised for number in range(through))
    assert len(meeting.state()["messages"]) == 400


def test_a_failed_summary_loses_nothing_and_is_tried_again(meeting, small):
    good = small.summary
    small.summary = Failure(400, "invalid_request_error")

    replies = [meeting.send(f"Question {number}.") for number in range(14)]

    assert {reply["status"] for reply in replies} == {"complete"}
    assert "Question 0." not in json.dumps(small.requests[-1])
    assert Session.objects.get().summary_through == 0
    small.summary = good
    asked = len(small.requests)
    meeting.send()
    assert "Question 0." in json.dumps(small.requests[asked])
    assert Session.objects.get().summary_through > 0


def test_when_the_server_finds_a_request_too_long_it_is_shortened(meeting, small):
    meeting.send("First")
    small.fail(400, "invalid_request_error", "prompt is too long")

    assert meeting.send("Second")["status"] == "complete"
    assert "First" not in json.dumps(small.requests[-1]["messages"])
