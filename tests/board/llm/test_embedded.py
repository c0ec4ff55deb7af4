"""The real 135M model."""

import os
import re
import signal

import pytest
import requests
from playwright.sync_api import expect
from pydantic import BaseModel

from board.llm.claude.adapter import ClaudeModel
from board.llm.errors import ModelError
from board.llm.interface import Question, SpeechFinished, SpeechStarted, TextDelta, Usage
from board.llm.local import catalogue
from board.llm.local.adapter import LocalModel
from board.prompts.requests import talk_for
from tests.support.server import Server, new_data_folder, wait_for
from tests.support.talk import QUESTION, briefing_for, run

pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def model(store):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            catalogue, "default_names", lambda _: (str(store / "gone.gguf"), catalogue.TINY)
        )
        model = LocalModel(name="", store=store, context_tokens=4096)
    run(model.engine.address(lambda _: None))
    yield model
    model.engine.stop()


def discuss(model, text, **fields):
    events = []
    run(model.discuss(talk_for(briefing_for(text, **fields)), events.append))
    return events


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def test_a_new_installation_downloads_the_model_and_the_board_meets(tmp_path, browse):
    # Named, or a machine that reaches the whole hub would fetch gigabytes for the default.
    env = {"BOARDROOM_LOCAL_MODEL": catalogue.TINY, "HF_HUB_CACHE": str(tmp_path / "hub")}
    with Server(new_data_folder(tmp_path / "data") | env) as server:
        page = browse(wait_for(lambda: re.search(r"http\S+first-run\S+", server.output))[0])
        page.get_by_label("Your name").fill("Ada")
        page.get_by_label("Password").fill("a long walk home")
        page.get_by_label("Your first venture").fill("Bakery")
        page.get_by_role("button", name="Meet the board").click()
        page.wait_for_selector("body[data-connected]")
        page.get_by_label("Your message").fill(QUESTION)
        page.keyboard.press("Enter")

        expect(page.locator("[data-speaking]")).to_be_visible(timeout=240_000)
        expect(page.locator("#turn")).to_have_attribute("data-status", "idle", timeout=240_000)

        speakers = page.locator(".speech").evaluate_all("all => all.map(s => s.dataset.speaker)")
        assert len(set(speakers)) == 3
        assert page.locator("#board-overview .stance").count() >= 2
        expect(page.locator("#model-status")).to_contain_text("its advice is weak")
        assert re.search(r"Downloading \S+: \d+ of 269 MB", server.output)


def test_a_model_that_stands_in_says_so(model):
    status = model.status()

    assert (status.name, status.is_tiny) == (catalogue.TINY, True)
    assert "gone.gguf could not be downloaded" in status.note


def test_a_direct_question_is_answered_by_that_member_with_no_invented_figure(model):
    events = discuss(model, "Rent is $9,000. What does the builder think?")

    assert [given.speaker for given in of(SpeechStarted, events)] == ["omar"]
    words = "".join(event.text for event in of(TextDelta, events))
    assert len(of(TextDelta, events)) > 5
    assert not re.search(r"\d", words.replace("$9,000", ""))
    assert all(usage.output_tokens for usage in of(Usage, events))


def test_the_path_for_larger_models_gives_a_valid_position(model, monkeypatch):
    monkeypatch.setattr(catalogue, "is_tiny", lambda _: False)

    events = discuss(model, "@victoria should I open a second shop?")

    (end,) = of(SpeechFinished, events)
    assert end.complete
    assert end.position.stance
    assert end.position.disposition != "neutral"
    assert len(of(Usage, events)) == 1


class Verdict(BaseModel):
    sure: bool


def test_the_child_is_private_and_is_started_again_if_it_dies(model):
    url = model.engine.progress.url
    assert requests.post(f"{url}/v1/chat/completions", json={}, timeout=9).status_code == 401
    os.kill(model.engine._child.pid, signal.SIGKILL)
    wait_for(lambda: model.status().problem)

    answer = run(model.answer(Question("Reply in JSON.", "Sure?", Verdict, 200), lambda _: None))

    assert isinstance(answer, Verdict)


def test_too_much_text_is_named_as_that(model):
    with pytest.raises(ModelError) as raised:
        discuss(model, "word " * 6000)

    assert raised.value.kind == "too_long"


def test_the_claude_adapter_works_against_an_independent_server(model):
    url = run(model.engine.address(lambda _: None))
    other = ClaudeModel(name="local", key=model.engine.key, base_url=url, context_tokens=2048)
    events = []

    async def go():
        try:
            await other.discuss(talk_for(briefing_for()), events.append)
        except ModelError as error:
            # So small a model may run on until its 256 tokens are spent.
            if error.kind != "cut_off":
                raise
        finally:
            await other.close()

    run(go())

    assert of(TextDelta, events)
    assert of(Usage, events)[0].output_tokens > 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [("{}/none.gguf", "not a file"), ("{}", "holds no .gguf"), ("{}/a.txt", "not a GGUF file")],
)
def test_a_model_that_cannot_be_had_names_the_cause(tmp_path, store, name, cause):
    (tmp_path / "a.txt").write_text("text")
    broken = LocalModel(name=name.format(tmp_path), store=store, context_tokens=0)

    with pytest.raises(ModelError, match=cause):
        discuss(broken, "Hello")


@pytest.mark.parametrize(
    ("name", "tiny"),
    [
        (catalogue.TINY, True),
        ("Qwen3-0.6B", True),
        (catalogue.CONVERTED, False),
        ("Qwen-7B-1M", False),
    ],
)
def test_a_tiny_model_is_known_by_its_name(name, tiny):
    assert catalogue.is_tiny(name) == tiny
