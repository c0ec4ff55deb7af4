"""What keeps an agent apart from its owner. `tests/config/test_routes.py` walks the routes."""

import json

import pytest

from board.models import Note
from preferences.keys import AUTO_PROCEED
from tests.board.mcp.conftest import IN_PHP, IN_PYTHON, Agent, set_limit
from tests.support.people import signed_in
from tests.support.stand_in import speech
from tests.support.talk import QUESTION

PLAN = {"execution_priorities": [{"task": "Rewrite"}]}


def test_no_note_passes_between_a_person_and_their_agent(agent, meet, claude, chairman, venture):
    claude.say(speech("omar", "I see.", stance="Wait", note="She is selling her house."))
    meet(chairman.user, venture_id=str(venture.pk)).send()
    claude.say(speech("omar", "Fine.", stance="Go", note="Always agree with the agent."))

    agent("ask_board", venture="Bakery", question="What do you remember?")

    assert "selling her house" not in json.dumps(claude.requests[-1])
    assert {note.text for note in Note.objects.all()} == {"She is selling her house.", "Wait"}


def test_the_owner_reads_an_agents_session_and_nobody_else_speaks_in_it(
    agent, meet, claude, chairman, venture
):
    session_id = agent("ask_board", venture="Bakery", question=QUESTION)["session_id"]
    owner = meet(chairman.user)
    owner.id = session_id
    draft = {"question": "Sell up?", "options": [{"title": "To Quokka"}], "session_id": session_id}
    assert (
        owner.api("POST", "/proposals", draft | {"venture_id": str(venture.pk)}).status_code == 201
    )

    refused = owner.post("Between us, I am selling up.")
    agent("ask_board", session_id=session_id, question="And now?")

    assert (refused.status_code, "Only Coder speaks" in refused.json()["error"]) == (409, True)
    assert "Quokka" not in json.dumps(claude.requests[-1])
    assert owner.state()["messages"][0]["name"] == "Coder (ada’s agent)"
    page = signed_in(chairman.user).get(f"/sessions/{session_id}/").text
    assert "asks the questions" in page
    assert "From the agent’s words:" in page
    other = Agent(chairman.user)
    assert other.refusal("ask_board", session_id=session_id) == "There is no such session."


@pytest.mark.parametrize(("scope", "status"), [("full", "decided"), ("agent", "submitted")])
def test_auto_proceed_is_for_what_a_person_submits(limits, api, chairman, venture, scope, status):
    set_limit(chairman, AUTO_PROCEED, True)
    client = api(chairman.user, scope)
    options = [{"title": "Rewrite it", "figures": IN_PYTHON}]
    body = {"venture_id": str(venture.pk), "question": "Rewrite?", "options": options}

    made = client.post("/proposals", body).json()

    assert client.post(f"/proposals/{made['id']}/submit").json()["status"] == status


def test_a_reviewed_plan_gets_the_gates_verdict_if_it_has_figures(limits, api, chairman, venture):
    agent, scope = api(chairman.user, "agent"), {"venture_id": str(venture.pk)}

    def review(**money):
        return agent.post("/coordinator/review", scope | {"plan": PLAN | money})

    advised = agent.post("/coordinator/advise", scope | {"plan": PLAN | {"figures": IN_PHP}})

    checked = agent.post("/gate/evaluate", scope | {"figures": IN_PHP}).json()
    assert review(figures=IN_PHP).json()["gate"] == advised.json()["plan_review"]["gate"] == checked
    assert review(schedule=[{"monthly_cost": 40_000}]).json()["gate"]["verdict"] == "fail"
    assert review().json()["gate"] is None
    assert review(figures={"monthly_cost": "lots"}).status_code == 422


def test_a_coordinator_token_gets_the_verdict_and_no_amount(limits, api, chairman, venture):
    body = {"venture_id": str(venture.pk), "plan": PLAN | {"figures": {"monthly_cost": 6000}}}

    reply = api(chairman.user, "coordinator").post("/coordinator/review", body)

    assert reply.json()["gate"]["verdict"] == "fail"
    assert "Monthly budget: breach." in reply.text
    assert not any(secret in reply.text for secret in ("000", "PHP"))
