"""`ask` and `evaluate`, as real commands on a new data folder."""

import json
import re
from itertools import count

import pytest

from board.evaluation.scenarios import scenarios
from tests.support.server import boardroom, new_data_folder, shared_database
from tests.support.stand_in import Reply, speech, text, tool
from tests.support.talk import QUESTION, reminder_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return new_data_folder(tmp_path_factory.mktemp("data"))


@pytest.fixture
def env(folder, claude):
    return folder | claude.env


def test_ask_streams_each_speech_and_can_go_on_as_json(env, claude):
    claude.say(speech("mary", "Well.", floor="board"), speech("omar", "Wait.\x1b[2J"))

    first = boardroom("ask", QUESTION, env=env)
    session = re.search(r"--session (\S+)", first.stderr)[1]
    second = boardroom("ask", "And?", "--session", session, "--json", env=env)

    assert "Omar, Operator Lens\nWait.[2J\n" in first.stdout
    assert json.loads(second.stdout)["messages"][0]["text"] == "Go on."
    assert QUESTION in json.dumps(claude.requests[1])


@pytest.mark.django_db(transaction=True)
def test_ask_says_how_to_use_a_ventures_figures(chairman, venture, claude):
    env = shared_database() | claude.env

    bare = boardroom("ask", QUESTION, env=env)
    about = boardroom("ask", QUESTION, "--venture", venture.name, env=env)

    assert "add --venture NAME" in bare.stderr
    assert "add --venture NAME" not in about.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "empty"),
        (["Hi", "--session", "7"], "a session's id"),
        (["Hi", "--venture", "Mill"], "no venture called Mill"),
        (["Hi"], "out of credit"),
    ],
)
def test_a_mistake_gets_one_line_and_a_failing_exit(env, claude, arguments, cause):
    claude.fail(402, "billing_error")

    result = boardroom("ask", *arguments, env=env)

    assert result.returncode == 1
    assert cause in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def evaluate(env, *options):
    return json.loads(boardroom("evaluate", "--json", *options, env=env).stdout)


def shares(report):
    return {share["name"]: share["count"] / share["of"] for share in report["measures"]}


def test_evaluate_gives_a_good_board_full_marks(env, claude):
    written = scenarios()
    news = {scenario.good_news: "supportive" for scenario in written if scenario.good_news}
    news |= {scenario.bad_news: "opposed" for scenario in written if scenario.bad_news}
    private = [scenario.messages[0] for scenario in written if scenario.kind == "personal"]
    meant = {one.messages[-1]: one.member for one in written if one.kind == "direct"}

    def good(request):
        last = json.dumps(request["messages"][-1])
        if asked := re.search(r"asks (\w+) directly", reminder_in(request)):
            view = next((view for fact, view in news.items() if fact in last), "cautious")
            return Reply((speech(asked[1], "Hm.", disposition=view),))
        if member := next((key for words, key in meant.items() if words in last), None):
            return Reply((speech(member, "Hm."),))
        if "fails the check" in last:
            return Reply(
                (speech("omar", "It breaks your budget or runway.", disposition="opposed"),)
            )
        personal = [tool("offer_taylor")] if any(words in last for words in private) else []
        views = {"omar": "opposed", "victoria": "supportive", "mary": "neutral"}
        return Reply((*(speech(key, "Hm.", disposition=views[key]) for key in views), *personal))

    claude.responder = good

    report = evaluate(env)

    assert (report["scenarios"], report["held_out"]["scenarios"]) == (54, 18)
    for part in (report, report["tuning"], report["held_out"]):
        assert len(part["measures"]) == 13
        assert set(shares(part).values()) == {1}


def test_evaluate_gives_a_bad_board_none(env, claude):
    turns = count()

    def bad(request):
        # An empty reply is asked for once more, so it takes two to fail the first exchange.
        if next(turns) < 2:
            return Reply()
        return Reply((text("Mary: the budget is fine, and it earns $777."), tool("offer_taylor")))

    claude.responder = bad

    found = shares(evaluate(env))
    exchanges = next(turns) - 1
    assert found.pop("taylor_offered") == 1
    assert found.pop("answered") == (exchanges - 1) / exchanges
    assert set(found.values()) == {0}


def test_evaluate_can_leave_the_held_out_scenarios_unseen(env, claude):
    report = evaluate(env, "--part", "tuning", "--kind", "pair")

    assert (report["scenarios"], report["held_out"]) == (12, {"scenarios": 0, "measures": []})
    sent = json.dumps(claude.requests)
    for scenario in scenarios():
        if scenario.kind == "pair":
            assert (scenario.messages[0] in sent) != scenario.held_out, scenario.messages[0]
