"""What is particular to servers of the Chat Completions API."""

import pytest
from pydantic import BaseModel

from board.llm.chat.adapter import ChatModel
from board.llm.choice import ModelChoice, effective_choice
from board.llm.interface import Question, Usage
from tests.support.chat_stand_in import MODEL, ChatStandIn
from tests.support.hearing import hear
from tests.support.server import boardroom, migrated_data_folder
from tests.support.stand_in import KEY, StandIn
from tests.support.talk import run


class Odds(BaseModel):
    chance: float
    reason: str = ""


def model_for(server):
    return ChatModel(provider="other", name=MODEL, key=KEY, base_url=server.url, context_tokens=0)


def test_what_openai_refuses_is_learned_once():
    with ChatStandIn(plays="openai") as server:
        model = model_for(server)
        server.answer({"chance": 0.4, "reason": ""})

        assert hear(model, Question("Guess.", "Odds?", Odds)).value.chance == 0.4
        usages = [hear(model).of(Usage) for _ in range(2)]

        assert (server.objections, [len(usage) for usage in usages]) == (2, [1, 1])
        assert all("max_completion_tokens" in request for request in server.requests)
        assert "reasoning_effort" not in server.requests[0]


def test_a_server_that_takes_no_schema_is_asked_without_one():
    with ChatStandIn(plays="llama.cpp") as server:
        server.fail(400, "error", "response_format is not supported")
        server.answer({"chance": 0.4})

        assert hear(model_for(server), Question("Guess.", "Odds?", Odds)).value.chance == 0.4
        assert ["response_format" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize("plays", ["vllm", "openrouter", "ollama"])
def test_the_window_is_asked_of_the_server(plays):
    async def window(model):
        try:
            return await model.context_tokens()
        finally:
            await model.close()

    with ChatStandIn(plays=plays, window=12_345) as server:
        assert run(window(model_for(server))) == 12_345


def test_vllm_is_asked_with_no_limit_when_the_estimate_left_it_too_little_room():
    with ChatStandIn(plays="vllm", window=10_000, prompt_tokens=9000) as server:
        assert (hear(model_for(server)).words, server.objections) == ("Go on.", 1)


def test_vllm_without_tools_says_how_to_start_it():
    with ChatStandIn(plays="vllm") as server:
        server.fail(400, "error", '"auto" tool choice requires --enable-auto-tool-choice')

        assert "cannot call tools" in str(hear(model_for(server)).error)


def test_ollamas_small_window_is_refused_until_it_is_raised():
    with ChatStandIn(plays="ollama", window=4096) as server:
        model = model_for(server)

        assert "OLLAMA_CONTEXT_LENGTH" in str(hear(model).error)
        assert server.requests == []
        server.window = 32_768
        assert hear(model).words == "Go on."
        assert "max_tokens" in server.requests[0]


def test_a_prompt_that_was_cut_in_silence_is_noticed_from_the_usage():
    with ChatStandIn(plays="ollama", window=None, prompt_tokens=4096) as server:
        heard = hear(model_for(server), Question("Guess.", "word " * 9000, Odds))

    assert "OLLAMA_CONTEXT_LENGTH" in str(heard.error)


def test_nothing_of_the_environment_goes_to_a_server_that_the_page_chose(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "stray")

    with ChatStandIn() as server:
        assert hear(model_for(server)).words == "Go on."
        assert "stray" not in str(server.headers)


def test_an_openai_key_alone_chooses_nothing(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with ChatStandIn() as server, StandIn() as claude:
        settings.OPENAI_API_KEY = KEY
        settings.OPENAI_BASE_URL = server.url
        assert effective_choice() == ModelChoice(hosted=False)

        settings.ANTHROPIC_BASE_URL = claude.url
        assert effective_choice() == ModelChoice(hosted=True, base_url=claude.url)

        settings.BOARDROOM_PROVIDER = "openai"
        assert effective_choice().base_url == server.url


@pytest.mark.slow
def test_a_stray_openai_key_sends_nothing_until_the_provider_is_chosen(tmp_path):
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    with ChatStandIn() as server:
        server.answer({"ready": "yes"})
        chosen = migrated_data_folder(tmp_path) | no_hub | server.env

        stray = boardroom("doctor", "--ask-model", env=chosen | {"BOARDROOM_PROVIDER": ""})
        assert ("could not be had" in stray.stdout, server.headers) == (True, None), stray.stdout

        assert "It answered" in boardroom("doctor", "--ask-model", env=chosen).stdout
