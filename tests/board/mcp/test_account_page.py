import json
import shlex

import requests
from playwright.sync_api import expect

from preferences.models import ApiToken
from tests.board.mcp.test_transports import PING
from tests.support.browser import assert_accessible
from tests.support.people import signed_in


def test_the_lines_to_paste_reach_the_server(server, browse, chairman):
    page = browse(f"{server.url}/account/", chairman.user)
    page.get_by_label("The agent’s name").fill("Claude Code")
    page.get_by_role("button", name="Get the lines to paste").click()
    expect(page.locator("#agent-settings")).to_be_visible()
    page.reload()

    settings = json.loads(page.locator("#agent-settings").inner_text())["mcpServers"]["boardroom"]
    headers = settings["headers"] | {"Accept": "application/json, text/event-stream"}
    assert requests.post(settings["url"], json=PING, headers=headers, timeout=60).ok
    assert settings["url"] in shlex.split(page.locator("#agent-command").inner_text())
    assert list(ApiToken.objects.values_list("name", "scope")) == [("Claude Code", "agent")]
    assert_accessible(page)


def test_only_the_manager_is_shown_the_servers_folders(chairman, teammate, settings):
    assert str(settings.DATA_DIR) in signed_in(chairman.user).get("/account/").text
    assert str(settings.DATA_DIR) not in signed_in(teammate).get("/account/").text
