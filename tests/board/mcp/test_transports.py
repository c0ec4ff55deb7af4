"""The official client against the real processes."""

import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
import requests
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from board.models.proposals import Proposal
from preferences.keys import AUTO_PROCEED
from preferences.models import ApiToken, Decision
from tests.board.mcp.conftest import IN_PHP, proposing, set_limit
from tests.support.people import bearer
from tests.support.server import MANAGE, boardroom, migrated_data_folder, shared_database
from tests.support.stand_in import speech
from tests.support.talk import run

TOOLS = [
    *("list_ventures", "get_limits", "check_plan", "ask_board", "submit_proposal"),
    *("search_decisions", "get_profile", "score_recommendations", "review_plan"),
    *("monitor_work", "record_evidence"),
]
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@asynccontextmanager
async def over_http(server, headers, **options):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **options) as client,
    ):
        yield client


def on_stdio(claude):
    env = os.environ | shared_database() | claude.env | {"DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    return Client(StdioServerParameters(command=sys.executable, args=[str(MANAGE), "mcp"], env=env))


@pytest.mark.parametrize(
    "transport", ["http", "http, by handshake", pytest.param("stdio", marks=pytest.mark.slow)]
)
def test_a_client_lists_checks_asks_and_submits(transport, server, claude, limits, chairman):
    set_limit(chairman, AUTO_PROCEED, True)
    claude.say(speech("omar", "Not in PHP.", stance="Against"))
    mode = "legacy" if "handshake" in transport else "auto"
    headers = bearer(chairman.user, "agent")

    async def work():
        connection = (
            on_stdio(claude) if transport == "stdio" else over_http(server, headers, mode=mode)
        )
        async with connection as client:
            listed = await client.list_tools()
            calls = {
                "check_plan": {"venture": "bakery", "figures": IN_PHP},
                "ask_board": {"venture": "Bakery", "question": "Rewrite it for $40,000 a month?"},
                "submit_proposal": proposing(),
            }
            return listed.tools, [await client.call_tool(*call) for call in calls.items()]

    tools, results = run(work())

    checked, answer, submitted = (result.structured_content for result in results)
    assert [tool.name for tool in tools] == TOOLS
    assert checked["verdict"] == "fail"
    assert [f["key"] for f in checked["findings"] if f["status"] == "breach"] == [
        "tech.stack_directive"
    ]
    assert (answer["status"], answer["messages"][-1]["text"]) == ("complete", "Not in PHP.")
    assert answer["checks"][0]["figures"]["monthly_cost"] == 40_000
    assert submitted["options"][0]["gate"]["verdict"] == "pass"
    assert Proposal.objects.get().status == "submitted"
    assert not Decision.objects.exists()


def test_a_slow_answer_is_picked_up_by_a_later_call(server, claude, limits, chairman):
    pause = claude.pause()
    claude.say(speech("omar", "Wait", pause, " a year."))
    headers = bearer(chairman.user, "agent")

    async def work():
        async with over_http(server, headers) as client:
            first = await client.call_tool("ask_board", {"question": "Now?", "wait_seconds": 0})
            pause.release()
            again = {"session_id": first.structured_content["session_id"]}
            return first, await client.call_tool("ask_board", again)

    first, second = (result.structured_content for result in run(work()))

    assert (first["status"], second["status"]) == ("running", "complete")
    assert second["messages"][-1]["text"] == "Wait a year."


def test_the_address_may_end_in_a_slash(server, chairman):
    headers = {"Accept": "application/json, text/event-stream"} | bearer(chairman.user, "agent")
    reply = requests.post(f"{server.url}/mcp/", headers=headers, json=PING, timeout=60)
    assert reply.json()["result"] == {}


def test_http_refuses_with_the_reason(server, chairman):
    def post(headers, **options):
        headers = {"Accept": "application/json, text/event-stream"} | headers
        options = options or {"json": PING}
        return requests.post(f"{server.url}/mcp", headers=headers, timeout=60, **options)

    revoked = bearer(chairman.user, "agent")
    ApiToken.objects.update(revoked_at="2020-01-01T00:00Z")
    good = bearer(chairman.user, "agent")
    large = b"x" * (1024 * 1024 + 1)

    assert post(good).json()["result"] == {}
    for reply, status, words in (
        (post({}), 401, "Bearer TOKEN"),
        (post(revoked), 401, "valid token"),
        (post(bearer(chairman.user, "read")), 403, "Make one for an agent"),
        (post(bearer(chairman.user, "coordinator")), 403, "Make one for an agent"),
        (post(good | {"Origin": "https://example.com"}), 403, "another site"),
        (post(good, data=large), 413, "at most 1 MB"),
        (post(good, files={"file": large}), 413, "at most 1 MB"),
        (post(good | {"Content-Type": "application/json"}, data="{"), 400, "Parse error"),
    ):
        assert (reply.status_code, words in reply.text) == (status, True), reply.text


@pytest.mark.slow
def test_no_other_command_imports_the_package(tmp_path):
    env = migrated_data_folder(tmp_path) | {"PYTHONPROFILEIMPORTTIME": "1"}

    imported = boardroom("check", env=env).stderr

    assert "board.mcp.views" in imported
    assert "mcp_types" not in imported
