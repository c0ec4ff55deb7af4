"""The Chat Completions request against a server that we did not write: llama.cpp's own."""

from dataclasses import replace

import pytest
import requests

from board.llm.chat.adapter import ChatModel
from board.llm.interface import MemberPosition, PastSpeech, Turn
from board.llm.local import catalogue
from board.llm.local.adapter import LocalModel
from board.llm.request import first_request
from board.prompts.requests import talk_for
from tests.support.talk import briefing_for, run

pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = tmp_path_factory.mktemp("models")
    model = LocalModel(name=catalogue.TINY, store=store, context_tokens=4096)
    url = run(model.engine.address(lambda _: None))
    yield {"name": "local", "key": model.engine.key, "base_url": url, "context_tokens": 0}
    model.engine.stop()


def talk(question, earlier):
    return replace(talk_for(briefing_for(question, earlier)), system=("Advise a baker briefly.",))


def answered(number, question, words):
    return Turn(number, question, "", (PastSpeech("mary", "Mary", words, "", MemberPosition()),))


def test_the_rendered_prompt_ends_on_the_users_question(server):
    conversation = talk("Who first?", [answered(1, "Should I hire?", "Yes.")])
    body = ChatModel(provider="other", **server).encode(first_request(conversation))

    prompt = requests.post(
        f"{server['base_url']}/apply-template",
        json=body,
        headers={"Authorization": f"Bearer {server['key']}"},
        timeout=60,
    ).json()["prompt"]

    assert "Heard." in prompt
    assert "Who first?" in prompt.rpartition("Heard.")[2].rpartition("<|im_start|>user")[2]
