"""What every hosted adapter must do, on Claude's stand-in and on each Chat Completions server's."""

import asyncio
import json

import pytest

from board.llm.choice import effective_choice, open_model
from board.llm.interface import SpeechFinished, Usage
from board.models.proposals import Proposal
from board.prompts.requests import talk_for
from tests.board.proposals.answers import ballot, draft, option
from tests.support.chat_stand_in import SERVERS, ChatStandIn
from tests.support.hearing import hear
from tests.support.stand_in import Reply, StandIn, raw_call, speech, text, thinking, tool
from tests.support.talk import InProcessMeeting, briefing_for, run, said

pytestmark = pytest.mark.slow


@pytest.fixture(params=["claude", *SERVERS])
def provider(request, settings):
    with StandIn() if request.param == "claude" else ChatStandIn(plays=request.param) as stand_in:
        for name, value in stand_in.env.items():
            setattr(settings, name, value)
        yield stand_in


def ask():
    return hear(open_model(effective_choice()))


def test_three_speeches_come_from_one_request(provider):
    provider.say(
        thinking("Who first?"),
        speech("mary", "One ", "é.", floor="board"),
        speech("omar", "Two.", floor="board", disposition="opposed"),
        speech("casey", "Three."),
    )

    heard = ask()

    assert (heard.error, heard.speakers) == (None, ["mary", "omar", "casey"])
    assert (heard.words, len(provider.requests)) == ("One é.Two.Three.", 1)
    assert heard.of(SpeechFinished)[1].position.disposition == "opposed"
    (usage,) = heard.of(Usage)
    assert min(usage.input_tokens, usage.output_tokens) > 0


def test_stop_hangs_up(provider):
    pause = provider.pause()
    provider.say(speech("omar", "Half", pause, " more"))
    model = open_model(effective_choice())

    async def stop_midway():
        talking = asyncio.create_task(model.discuss(talk_for(briefing_for()), lambda _: None))
        try:
            assert await asyncio.to_thread(pause.reached.wait, 60)
            talking.cancel()
            return await asyncio.to_thread(pause.hung_up.wait, 20)
        finally:
            await model.close()

    assert run(stop_midway())


def test_each_refusal_has_its_kind(provider, settings):
    refusals = [
        ("auth", 1, (401, "authentication_error")),
        ("billing", 1, (402, "billing_error")),
        ("billing", 1, (429, "error", "insufficient_quota")),
        ("model", 1, (404, "not_found_error", "No such model")),
        ("too_long", 1, (400, "invalid_request_error", "It exceeds the context size")),
        ("rate_limit", 3, (429, "rate_limit_error")),
        ("overloaded", 3, (503, "overloaded_error")),
    ]
    for kind, tries, failure in refusals:
        provider.fail(*failure, times=tries)

        assert (ask().error.kind, len(provider.queue)) == (kind, 0)


def test_each_bad_ending_has_its_kind_and_keeps_the_words(provider):
    endings = {
        "cut_off": {"stop_reason": "max_tokens"},
        "refused": {"stop_reason": "refusal"},
        "overloaded": {"error": "overloaded_error"},
        "network": {"breaks_off": True},
    }
    for kind, ending in endings.items():
        provider.say(raw_call('{"speaker_key": "omar", "speech": "So far'), **ending)

        heard = ask()

        assert (heard.error.kind, heard.words) == (kind, "So far")
        assert not heard.of(SpeechFinished)[0].complete

    provider.responder = lambda _: Reply()
    assert ask().error.kind == "empty"


def test_a_check_by_tool_then_a_draft_and_a_vote(provider, transactional_db, chairman, venture):
    meeting = InProcessMeeting(chairman.user, venture_id=str(venture.pk))
    schedule = [{"monthly_cost": 900}]
    provider.say(tool("check_plan", asked_by="omar", schedule=schedule))
    provider.say(speech("omar", "Try a stall."))

    first = meeting.send("Any ideas?")
    second = meeting.send("And then?")

    assert [check["figures"]["monthly_cost"] for check in first["checks"]] == [900]
    assert (said(first), said(second)) == ([("omar", "Try a stall.")], [("mary", "Go on.")])
    assert "Try a stall." in json.dumps(provider.requests[-1])
    assert "And then?" in json.dumps(provider.requests[-1]["messages"][-1])

    provider.answer(draft(option("Stall", monthly_cost=900), option("Wait")))
    assert meeting.call("POST", "/draft").status_code == 201
    provider.responder = lambda _: Reply((text(json.dumps(ballot("a", 60, 30))),))
    vote = meeting.api("POST", f"/proposals/{Proposal.objects.get().pk}/votes").json()

    assert vote["result"] == "All 4 chose “Stall”."
