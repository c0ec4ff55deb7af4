"""The real 135M model."""

import os
import re
import signal
from dataclasses import replace
from typing import get_args

import pytest
import requests
from playwright.sync_api import expect
from pydantic import BaseModel

from board.llm.claude.adapter import ClaudeModel
from board.llm.errors import ModelError
from board.llm.interface import (
    AmountRole,
    Disposition,
    DraftSubject,
    MemberPosition,
    PastSpeech,
    Question,
    SpeechFinished,
    SpeechStarted,
    StatedFigure,
    TextDelta,
    Turn,
    Usage,
)
from board.llm.local import catalogue, grammar, meeting
from board.llm.local.adapter import LocalModel
from board.llm.local.client import Client
from board.llm.local.drafts import write_draft
from board.llm.local.reading import News
from board.llm.local.voices import voice_of
from board.members.roster import roster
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
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("link", name="Skip the figures").click()
        page.get_by_role("link", name="Not now").click()
        page.wait_for_selector("body[data-connected]")
        page.get_by_label("Your message").fill(QUESTION)
        page.keyboard.press("Enter")

        expect(page.locator("[data-speaking]")).to_be_visible(timeout=240_000)
        expect(page.locator("#turn")).to_have_attribute("data-status", "idle", timeout=240_000)

        speakers = page.locator(".speech").evaluate_all("all => all.map(s => s.dataset.speaker)")
        assert len(set(speakers)) == 3
        assert page.locator("#board-overview .stance").count() >= 2
        expect(page.locator("#model-status")).to_contain_text("its advice is weak")
        assert re.search(r"Downloading \S+: 0 of 271 MB", server.output)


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


@pytest.fixture
def as_if_larger(monkeypatch):
    """The 135M model takes the larger models' path, which holds it to their form."""
    monkeypatch.setattr(catalogue, "is_tiny", lambda _: False)
    # Left to itself, so small a model may never end a sentence.
    ends = [[mark, 6] for mark in ".?"]
    held_to = grammar.held_to
    monkeypatch.setattr(
        grammar, "held_to", lambda *rules, **_: held_to(*rules) | {"logit_bias": ends}
    )


def test_members_after_the_first_read_only_their_own_few_words(model, as_if_larger):
    events = discuss(model, QUESTION, venture="A bakery by the station. " * 20)

    first, *others = of(Usage, events)
    assert len(others) == 2
    assert all(usage.input_tokens < 70 < usage.cache_read_tokens for usage in others)
    assert first.input_tokens > 150
    _, *members = of(SpeechFinished, events)
    assert all(end.position.stance and end.position.disposition != "neutral" for end in members)
    assert "In short" not in "".join(event.text for event in of(TextDelta, events))


def test_what_was_read_ahead_is_not_read_again(model, as_if_larger):
    talk = talk_for(briefing_for("@omar a shop?", venture="A dairy on the coast. " * 40))
    events = []

    run(model.warm(replace(talk, turns=())))
    run(model.discuss(talk, events.append))

    (usage,) = of(Usage, events)
    assert usage.input_tokens < 80
    assert usage.cache_read_tokens > 240


def test_reading_ahead_downloads_nothing(tmp_path, as_if_larger):
    absent = LocalModel(name=catalogue.TINY, store=tmp_path, context_tokens=0)

    run(absent.warm(talk_for(briefing_for())))

    assert absent.engine.progress.stage == "idle"


@pytest.mark.parametrize(("news", "side"), [(News.NONE, "opposed"), (News.GOOD, "cautious")])
def test_a_position_moves_only_on_news(model, as_if_larger, monkeypatch, news, side):
    async def read(*arguments, **options):
        return news

    monkeypatch.setattr(meeting, "news_in", read)
    against = MemberPosition("Wait.", "No staff.", Disposition.OPPOSED)
    earlier = [Turn(1, "A shop?", "", (PastSpeech("omar", "Omar", "Wait.", "", against),))]

    (end,) = of(SpeechFinished, discuss(model, "@omar It is free.", earlier=earlier))

    assert end.position.disposition == side
    assert end.position.changed_because == ("It is free." if news == News.GOOD else "")


def test_a_larger_model_labels_each_amount(model, as_if_larger):
    roles = run(model.label_amounts(QUESTION, ["$40k", "$9,000", "$40k"], lambda _: None))

    assert len(roles) == 3
    assert set(roles) <= set(get_args(AmountRole))


def test_a_tiny_model_labels_none(model):
    assert run(model.label_amounts(QUESTION, ["$40k"], lambda _: None)) is None


def test_a_larger_model_drafts_three_rated_options_on_the_founders_figures(model, as_if_larger):
    stated = (StatedFigure("monthly_cost", "Monthly cost", (9000.0, 40_000.0)),)
    subject = DraftSubject("Bakery", QUESTION, ("Wait.",), stated, ("growth",))

    written = run(write_draft(Client(model.engine, lambda _: None), subject))

    ahead, smaller, waiting = written["options"]
    assert ahead["title"] == "Open a second shop for $9,000 a month"
    assert ahead["figures"][0]["value"] in stated[0].values
    assert (smaller["figures"], waiting["changes_nothing"]) == ([], True)
    assert [len(option["impact"]) for option in written["options"]] == [1, 1, 1]


def test_a_message_in_another_language_gets_no_english_opening(model, as_if_larger):
    events = discuss(model, "@omar ¿Debería abrir una segunda panadería este año?")

    words = "".join(event.text for event in of(TextDelta, events))
    assert words
    assert not any(opening in words for opening in voice_of(roster()["omar"]).openings)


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
