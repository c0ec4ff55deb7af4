"""Both hosted adapters against a server that we did not write: llama.cpp's own."""

import subprocess
import sys
from dataclasses import replace

import pytest
import requests

from board.llm.choice import ModelChoice, open_model, save_choice
from board.llm.interface import MemberPosition, PastSpeech, Turn
from board.llm.request import first_request
from board.prompts.requests import talk_for
from tests.support.llama_server import KEY, WINDOW
from tests.support.talk import InProcessMeeting, briefing_for, run, said

pytestmark = pytest.mark.embedded
AUTHORISED = {"headers": {"Authorization": f"Bearer {KEY}"}, "timeout": 60}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    command = [sys.executable, "-m", "tests.support.llama_server", tmp_path_factory.mktemp("model")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ran:
        yield next(line.strip() for line in ran.stdout if line.startswith("http"))


@pytest.fixture(params=["claude", "other"])
def choice(request, address):
    return ModelChoice(True, KEY, address, "tiny", provider=request.param)


def last_prompt(address):
    (slot,) = requests.get(f"{address}/slots", **AUTHORISED).json()
    return slot["prompt"]


def assert_ends_on(question, prompt):
    *_, asked, answer = prompt.split("<|im_start|>")
    assert (asked.startswith("user\n"), question in asked) == (True, True), prompt[-800:]
    assert answer == "assistant\n"


def test_a_session_of_three_exchanges(choice, transactional_db, chairman, settings, tmp_path):
    """This model's template has no form for calls, so the server would drop earlier speeches."""
    settings.DATA_DIR = tmp_path
    save_choice(choice)
    meeting = InProcessMeeting(chairman.user)
    earlier = []
    for question in ("Should I hire a baker?", "Who first?", "And when?"):
        reply = meeting.send(question)

        assert reply["status"] == "complete", reply
        prompt = last_prompt(choice.base_url)
        assert_ends_on(question, prompt)
        assert [words for words in earlier if words not in prompt] == []
        ((speaker, words),) = said(reply)
        assert speaker == "mary"
        earlier += [question, words]
    assert meeting.state()["usage"]["output_tokens"] > 0


def test_the_question_comes_after_the_results_of_earlier_calls(choice):
    """Its Messages route moves results behind any words that share their turn."""
    earlier = Turn(1, "Hire?", "", (PastSpeech("omar", "Omar", "Yes.", "", MemberPosition()),))
    talk = replace(talk_for(briefing_for("Who first?", [earlier])), system=("Be brief.",))
    body = open_model(choice).encode(first_request(talk)) | {"max_tokens": 1}
    route = "messages" if choice.provider == "claude" else "chat/completions"

    requests.post(f"{choice.base_url}/v1/{route}", json=body, **AUTHORISED).raise_for_status()

    prompt = last_prompt(choice.base_url)
    assert "Heard." in prompt
    assert_ends_on("Who first?", prompt)


def test_the_server_is_asked_for_its_window_and_whether_the_model_calls_tools(choice):
    model = open_model(choice)

    async def window():
        try:
            return await model.context_tokens()
        finally:
            await model.close()

    assert run(window()) == WINDOW
    assert "only Mary speaks" in model.status().note
