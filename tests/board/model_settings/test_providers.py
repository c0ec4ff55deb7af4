import json

import pytest

from board.llm.choice import ModelChoice, saved_choice
from board.model_settings.services import choose_model
from board.models.proposals import Proposal
from preferences.errors import Refused
from preferences.models import Actor
from tests.board.proposals.answers import ballot, draft, option
from tests.support.chat_stand_in import MODEL, ChatStandIn
from tests.support.people import signed_in
from tests.support.stand_in import KEY, Reply, text
from tests.support.talk import InProcessMeeting


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def test_test_it_tries_what_is_in_the_form_and_saves_nothing(chairman):
    client = signed_in(chairman.user)
    with ChatStandIn() as server:
        server.answer({"ready": "yes"})
        form = {"hosted": "yes", "provider": "other", "base_url": server.url, "model": MODEL}

        def tried(**changes):
            return client.post("/model/trial/", form | {"api_key": KEY} | changes).text

        assert "It works" in tried()
        assert "key was not accepted" in tried(api_key="sk-wrong")
        assert "name of the model" in tried(model="")
        assert "Save it first" in tried(hosted="no", local_model="some/other")
    assert saved_choice() is None


def test_a_key_is_never_kept_for_another_provider(api, chairman):
    put = api(chairman.user).put
    put("/model", {"hosted": True, "provider": "openai", "api_key": "sk-saved", "model": "a"})
    put("/model", {"hosted": True, "provider": "openai", "model": "b"})
    assert (saved_choice().api_key, saved_choice().model) == ("sk-saved", "b")

    assert "Paste a Claude key" in put("/model", {"hosted": True}).text
    put("/model", {"hosted": True, "provider": "ollama", "model": "c"})
    assert (saved_choice().provider, saved_choice().api_key) == ("ollama", "")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"provider": "acme", "api_key": "k"}, "must be one of"),
        ({"provider": "gemini", "model": "m"}, "Gemini key"),
        ({"provider": "other", "model": "m"}, "address"),
        ({"provider": "ollama"}, "name of the model"),
    ],
)
def test_a_provider_without_what_it_needs_is_refused(chairman, fields, cause):
    with pytest.raises(Refused, match=cause):
        choose_model(choice=ModelChoice(hosted=True, **fields), by=Actor(chairman.user))


def test_a_file_of_version_1_means_claude_and_is_saved_again_as_version_2(chairman, tmp_path):
    file = tmp_path / "model.json"
    old = {"hosted": True, "api_key": "k", "base_url": "", "model": "", "local_model": ""}
    file.write_text(json.dumps({"version": 1} | old))
    assert saved_choice() == ModelChoice(hosted=True, api_key="k", provider="claude")

    choose_model(choice=ModelChoice(hosted=True), by=Actor(chairman.user))

    assert json.loads(file.read_text()).items() >= ({"version": 2} | old).items()


def test_a_member_votes_with_a_model_of_their_own(transactional_db, chairman, venture):
    client = signed_in(chairman.user)
    with ChatStandIn(models=(MODEL, "rival")) as server:
        form = {"hosted": "yes", "provider": "other", "base_url": server.url, "model": MODEL}
        form |= {"api_key": KEY}
        server.answer({"ready": "yes"})
        tried = client.post("/model/trial/", form | {"ballot_omar": "rivl"})
        assert "no model called rivl" in tried.text
        client.post("/model/", form | {"ballot_omar": "rival"})
        assert 'value="rival"' in client.get("/model/").text

        meeting = InProcessMeeting(chairman.user, venture_id=str(venture.pk))
        meeting.send("Any ideas?")
        server.answer(draft(option("Stall"), option("Wait")))
        meeting.call("POST", "/draft")
        server.responder = lambda _: Reply((text(json.dumps(ballot("A", 60, 30))),))
        vote = meeting.api("POST", f"/proposals/{Proposal.objects.get().pk}/votes").json()

        (own,) = (request for request in server.requests if request["model"] == "rival")
    assert own["messages"][0]["content"].startswith("You are Omar")
    assert f"{MODEL} (Elaine), rival (Omar)" in vote["model"]


def test_the_first_releases_put_still_chooses_claude(transactional_db, api, chairman, claude):
    body = {"hosted": True, "api_key": KEY, "base_url": claude.url, "model": "", "local_model": ""}

    assert api(chairman.user).put("/model", body).json()["name"] == "claude-sonnet-5-6"

    assert InProcessMeeting(chairman.user).send("Any ideas?")["status"] == "complete"
    assert len(claude.requests) == 1
