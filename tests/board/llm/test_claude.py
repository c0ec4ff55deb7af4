"""The adapter, through the real SDK, against the strict stand-in."""

import socket
from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from board.llm.claude.adapter import ClaudeModel
from board.llm.interface import (
    MemberPosition,
    ModeSwitched,
    PastSpeech,
    Question,
    SpeechFinished,
    Tool,
    ToolCall,
    Turn,
    Usage,
)
from board.prompts.requests import talk_for
from tests.support.api_rules import Invalid, check_request
from tests.support.hearing import hear
from tests.support.stand_in import (
    KEY,
    Block,
    Reply,
    StandIn,
    raw_call,
    speech,
    text,
    thinking,
    tool,
)
from tests.support.talk import briefing_for, run


def model_for(stand_in, **options):
    settings = {"name": "", "key": KEY, "base_url": stand_in.url, "context_tokens": 0}
    return ClaudeModel(**settings | options)


def ask(stand_in, question=None, conversation=None, **options):
    return hear(model_for(stand_in, **options), question, conversation)


def test_the_request_streams_its_tool_caches_and_asks_for_low_effort(claude):
    ask(claude)

    (request,) = claude.requests
    fields = list(request["tools"][0]["input_schema"]["properties"])
    assert (
        " ".join(fields[:7]) == "speaker_key handoff_reason speech stance concern disposition floor"
    )
    assert request["tools"][0]["eager_input_streaming"] is True
    assert (request["model"], request["output_config"]) == ("claude-sonnet-5-6", {"effort": "low"})
    assert (
        request["cache_control"] == request["system"][0]["cache_control"] == {"type": "ephemeral"}
    )


def test_a_model_that_makes_one_call_a_response_is_asked_again_with_its_own_blocks(claude):
    claude.say(thinking("Let me see."), text(""), speech("mary", "One.", floor="board"))
    claude.say(speech("omar", "Two.", floor="board"))
    claude.say(speech("casey", "Three."))

    heard = ask(claude)

    assert (heard.speakers, heard.words) == (["mary", "omar", "casey"], "One.Two.Three.")
    sent_back = claude.requests[1]["messages"][-2]["content"]
    assert [block["type"] for block in sent_back] == ["thinking", "tool_use"]


def test_a_model_that_makes_no_call_speaks_as_mary_and_is_counted_as_a_fallback(claude):
    claude.say(text("Just ", "words."))

    heard = ask(claude)

    assert (heard.speakers, heard.words, len(claude.requests)) == (["mary"], "Just words.", 1)
    assert heard.of(Usage)[0].fell_back


def test_after_a_call_with_no_speech_the_next_text_is_that_members(claude):
    claude.say(tool("switch_speaker", speaker_key="omar", stance="Ship"))
    claude.say(text("Ship it."))

    heard = ask(claude)

    assert (heard.speakers, heard.of(SpeechFinished)[0].position.stance) == (["omar"], "Ship")


@pytest.mark.parametrize(
    ("blocks", "requests"),
    [
        ([tool("switch_speaker", speaker_key="omar", speech="No floor.")], 1),
        ([speech("mary", "Hm."), tool("offer_taylor")], 1),
        ([speech("mary", "Hm.", floor="board"), tool("offer_taylor")], 2),
        ([tool("offer_taylor")], 2),
        ([speech("taylor", "Not seated.")], 2),
        ([raw_call('{"speaker_key": "omar", "speech": "Raw\nline", "floor": "board"')], 2),
        ([Block({"type": "a_block_of_the_future"}, "future", ["x"]), speech("mary", "Hm.")], 1),
    ],
)
def test_the_exchange_goes_on_only_while_the_board_has_the_floor(claude, blocks, requests):
    claude.say(*blocks)

    assert (ask(claude).error, len(claude.requests)) == (None, requests)


def test_the_sixth_request_is_the_last(claude):
    claude.responder = lambda _: Reply((speech("omar", "More.", floor="board"),))

    assert (ask(claude).error, len(claude.requests)) == (None, 6)


def test_another_server_needs_no_models_route_and_may_send_a_call_whole():
    whole = {"type": "tool_use", "name": "switch_speaker"}
    with StandIn(window=None) as other:
        other.say(
            Block(whole | {"input": {"speaker_key": "omar", "speech": "Hi"}}, "input_json", [])
        )

        assert ask(other).speakers == ["omar"]
        assert "output_config" not in other.requests[0]


@pytest.mark.parametrize(
    ("failure", "kind"),
    [
        ((402, "billing_error"), "billing"),
        ((400, "invalid_request_error", "Your credit balance is too low."), "billing"),
        ((400, "invalid_request_error", "prompt is too long: 9 > 8"), "too_long"),
        ((403, "permission_error"), "auth"),
        ((429, "rate_limit_error"), "rate_limit"),
        ((529, "overloaded_error"), "overloaded"),
    ],
)
def test_a_refused_request_has_its_own_kind(claude, failure, kind):
    claude.fail(*failure, times=3)

    assert ask(claude).error.kind == kind


def test_a_wrong_key_a_wrong_model_and_no_credit_read_differently(claude):
    claude.fail(402, "billing_error")
    errors = [ask(claude, **change).error for change in ({}, {"key": "sk-wrong"}, {"name": "nope"})]

    assert [error.kind for error in errors] == ["billing", "auth", "model"]
    assert len({str(error) for error in errors}) == 3
    assert "sk-wrong" not in str(errors[1])


def test_a_server_that_echoes_part_of_the_key_does_not_get_it_shown(claude):
    claude.fail(400, "invalid_request_error", f"Bad header {KEY[:14]}*** here")

    assert "“Bad header … here”" in str(ask(claude).error)


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ({"stop_reason": "max_tokens"}, "cut_off"),
        ({"stop_reason": "refusal"}, "refused"),
        ({"stop_reason": "model_context_window_exceeded"}, "too_long"),
        ({"error": "overloaded_error"}, "overloaded"),
        ({"breaks_off": True}, "network"),
    ],
)
def test_a_stream_that_ends_badly_keeps_its_words_and_is_not_asked_again(claude, ending, kind):
    claude.say(raw_call('{"speaker_key": "omar", "speech": "So far'), **ending)

    heard = ask(claude)

    assert (heard.error.kind, heard.words, len(claude.requests)) == (kind, "So far", 1)
    assert not heard.of(SpeechFinished)[0].complete


def test_overload_inside_a_stream_is_retried_if_no_word_was_shown(claude):
    claude.say(raw_call('{"speaker_key": "omar", "spe'), error="overloaded_error")
    claude.say(text("Here."))

    heard = ask(claude)

    assert (heard.error, heard.speakers, heard.words) == (None, ["mary"], "Here.")


def test_nothing_at_all_is_an_error(claude):
    claude.say(text("<think>only thoughts</think> "))
    claude.say()

    assert (ask(claude).error.kind, len(claude.requests)) == ("empty", 2)


def test_a_server_that_is_not_there_is_a_network_error(claude):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        heard = ask(claude, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}")

    assert heard.error.kind == "network"


def test_a_callers_tool_is_offered_and_run_and_the_model_is_given_its_result(claude):
    async def double(arguments, emit):
        return str(2 * arguments["number"])

    doubler = Tool("double", "Doubles a number.", double, {"number": {"type": "integer"}})
    claude.say(speech("mary", "One moment."), tool("double", number=21))
    claude.say(speech("omar", "It is 42."))

    heard = ask(claude, conversation=replace(talk_for(briefing_for()), tools=(doubler,)))

    first, second = claude.requests
    assert first["tools"][-1]["input_schema"]["required"] == ["number"]
    assert [block["content"] for block in second["messages"][-1]["content"]] == ["Heard.", "42"]
    assert heard.speakers == ["mary", "omar"]


def test_a_turns_tool_call_is_replayed_with_its_result(claude):
    turn = Turn(1, "Twice 21?", "", tool_calls=(ToolCall("double", {"number": 21}, "42"),))

    ask(claude, conversation=talk_for(briefing_for("And then?", earlier=[turn])))

    call, result = (message["content"][0] for message in claude.requests[0]["messages"][1:3])
    assert (call["name"], call["input"]) == ("double", {"number": 21})
    assert (result["tool_use_id"], result["content"]) == (call["id"], "42")


def test_the_model_is_told_when_it_gave_the_floor_to_a_member_who_is_not_seated(claude):
    claude.say(speech("the life coach", "Breathe."))

    ask(claude)

    assert "not seated" in claude.requests[1]["messages"][-1]["content"][0]["content"]


class Odds(BaseModel):
    chance: float = Field(ge=0, le=1)


def test_an_answer_is_held_to_its_schema_even_if_the_server_ignores_it(claude):
    claude.say(text('Sure!\n```json\n{"chance": 0.4}\n```'))
    claude.answer({"chance": 7})
    claude.answer({"chance": 8})
    question = Question("Guess.", "Odds?", Odds)

    assert ask(claude, question).value == Odds(chance=0.4)
    assert ask(claude, question).error.kind == "empty"
    assert claude.requests[0]["output_config"]["format"]["type"] == "json_schema"
    assert '"chance"' in claude.requests[0]["system"]


def test_the_users_next_message_has_a_turn_of_its_own(claude):
    turn = Turn(1, "First", "", (PastSpeech("omar", "Omar", "Yes.", "", MemberPosition()),))

    ask(claude, conversation=talk_for(briefing_for("Second", earlier=[turn])))

    messages = claude.requests[0]["messages"]
    kinds = [{block["type"] for block in sent["content"]} for sent in messages]
    assert kinds == [{"text"}, {"tool_use"}, {"tool_result"}, {"text"}, {"text"}]


def test_an_empty_reply_gets_one_nudge(claude):
    claude.say()

    assert ask(claude).words == "Go on."
    first, second = (request["messages"] for request in claude.requests)
    assert (second[:-2], second[-1]["role"]) == (first, "user")


@pytest.mark.parametrize("ending", ["end_turn", "max_tokens"])
def test_an_answer_is_asked_at_high_effort_and_once_more_if_it_fails(claude, ending):
    claude.say(thinking("Hm."), stop_reason=ending)
    claude.answer({"chance": 0.4})

    assert ask(claude, Question("Guess.", "Odds?", Odds)).value == Odds(chance=0.4)
    assert [sent["output_config"]["effort"] for sent in claude.requests] == ["high", "high"]


class Pick(BaseModel):
    choice: Literal["A", "B", "none"]
    reason: str = ""


class Picks(BaseModel):
    picks: list[Pick | None]


def test_the_last_value_that_fits_is_the_answer():
    reply = 'Maybe {"choice": "A"}. No {so}: {"choice": "B"} and {"note": 1}'

    assert Question("", "", Pick).read(reply).choice == "B"


def test_case_is_ignored_in_an_answers_keys_and_choices_and_kept_in_its_words():
    read = Question("", "", Picks).read('{"picks": [{"Choice": "None", "reason": "a"}]}')

    assert read.picks == [Pick(choice="none", reason="a")]


def test_case_is_ignored_in_a_tools_name_and_choices(claude):
    claude.say(
        tool("Switch_Persona_Mode", mode="Coach"),
        tool("Switch_Speaker", speaker_key="Omar", speech="Hi"),
    )

    heard = ask(claude, conversation=replace(talk_for(briefing_for()), modes=("coach",)))

    assert (heard.speakers, heard.of(ModeSwitched)) == (["omar"], [ModeSwitched("coach")])


def test_a_requests_size_is_learned_from_what_the_server_counted():
    talk = talk_for(briefing_for())
    with StandIn(input_tokens=9960) as other:
        model = model_for(other)
        before = model.measure(talk)

        hear(model, conversation=talk)

    assert before < 7000
    assert model.measure(talk) == pytest.approx(10_000, rel=0.01)


@pytest.mark.parametrize(
    ("chosen", "used"), [(0, 200_000), (50_000, 50_000), (2_000_000, 1_000_000)]
)
def test_a_huge_window_is_capped_and_the_setting_moves_the_cap(chosen, used):
    async def window(model):
        try:
            return await model.context_tokens()
        finally:
            await model.close()

    with StandIn(window=1_000_000) as other:
        assert run(window(model_for(other, context_tokens=chosen))) == used


@pytest.mark.parametrize(
    ("failure", "cause", "requests"),
    [
        ((429, "rate_limit_error", "Your monthly spend limit is reached."), "its spend limit", 1),
        ((400, "invalid_request_error", "You reached your API usage limits."), "spend limit", 1),
        ((403, "permission_error"), "lacks permission", 1),
        ((500, "api_error"), "a fault of its own", 3),
        ((429, "rate_limit_error", "No.", {"retry-after": "600"}), "wait of 10 minutes", 1),
        ((400, "invalid_request_error", "anthropic-workspace-id is required"), "one workspace", 1),
    ],
)
def test_an_error_names_its_true_cause(claude, failure, cause, requests):
    claude.fail(*failure, times=3)

    heard = ask(claude)

    assert cause in str(heard.error)
    assert (len(claude.requests), len(heard.of(Usage))) == (requests, 1)


def test_an_address_may_end_in_v1_and_a_wrong_one_is_not_blamed_on_the_model(claude):
    assert ask(claude, base_url=f"{claude.url}/v1/").words == "Go on."
    assert "at that address" in str(ask(claude, base_url=f"{claude.url}/chat").error)


def test_the_pack_is_cached_apart_from_what_changes_between_sessions(claude):
    for summary in ("One talk.", "Another."):
        ask(claude, conversation=talk_for(briefing_for(documents="The lease.", summary=summary)))

    first, second = (request["system"][1] for request in claude.requests)
    assert first == second
    assert "The lease." in first["text"]
    assert first["cache_control"] == {"type": "ephemeral"}


def message(role, **block):
    return {"role": role, "content": [block or {"type": "text", "text": "Hi"}]}


CALL = message("assistant", type="tool_use", id="a", input={})


@pytest.mark.parametrize(
    "change",
    [
        {"temperature": 1},
        {"tool_choice": {"type": "any"}},
        {"messages": [message("user"), message("assistant")]},
        {"messages": [message("user", type="text", text="")]},
        {"messages": [message("user"), CALL, message("user")]},
        {"max_tokens": 999},
    ],
)
def test_the_stand_in_refuses_what_the_real_api_does(change):
    valid = {"model": "claude-x", "max_tokens": 5, "messages": [message("user")]}
    check_request(valid, window=100)

    with pytest.raises(Invalid):
        check_request(valid | change, window=100)
