"""`ask` and `evaluate`, as real commands on a new data folder."""

import json
import re
from itertools import count

import pytest

from tests.support.server import boardroom, new_data_folder
from tests.support.stand_in import Reply, speech, text, tool
from tests.support.talk import QUESTION, reminder_in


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


def measures(env):
    report = json.loads(boardroom("evaluate", "--json", env=env).stdout)
    assert report["scenarios"] == 20
    return {each["name"]: each["count"] / each["of"] for each in report["measures"]}


def test_evaluate_gives_a_good_board_full_marks(env, claude):
    def good(request):
        last = json.dumps(request["messages"][-1])
        if asked := re.search(r"asks (\w+) directly", reminder_in(request)):
            view = "supportive" if "New fact" in last else "opposed"
            return Reply((speech(asked[1], "Hm.", disposition=view),))
        personal = [tool("offer_taylor")] if re.search("sleep|wife|father|stomach", last) else []
        views = {"omar": "opposed", "victoria": "supportive", "mary": "neutral"}
        return Reply(
            (*(speech(key, "Hm.", disposition=view) for key, view in views.items()), *personal)
        )

    claude.responder = good

    assert set(measures(env).values()) == {1}


def test_evaluate_gives_a_bad_board_none(env, claude):
    turns = count()

    def bad(request):
        if next(turns) == 0:
            return Reply()
        return Reply((text("I agree."), tool("offer_taylor")))

    claude.responder = bad

    found = measures(env)
    assert (found.pop("taylor_offered"), found.pop("answered")) == (1, 40 / 41)
    assert set(found.values()) == {0}
