"""What to paste into an MCP client, so that it reaches this installation."""

import json
import shlex
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from preferences.accounts.access import person


@dataclass(frozen=True)
class ClientLines:
    command: str
    over_http: str
    #: Empty but for whoever manages the installation, since it names the server's folders.
    on_stdio: str


def client_lines(request: HttpRequest, secret: str) -> ClientLines:
    user = person(request)
    url = (
        f"{settings.BOARDROOM_URL}/mcp"
        if settings.BOARDROOM_URL
        else request.build_absolute_uri("/mcp")
    )
    bearer = f"Bearer {secret}"
    add = ["claude", "mcp", "add", "--transport", "http", "boardroom", url]
    # A desktop client starts its servers without the shell's PATH or variables.
    local = {
        "command": str(Path(sysconfig.get_path("scripts")) / "boardroom"),
        "args": ["mcp", "--user", user.username],
        "env": {"BOARDROOM_DATA_DIR": str(settings.DATA_DIR)},
    }
    return ClientLines(
        shlex.join([*add, "--header", f"Authorization: {bearer}"]),
        _configuration({"type": "http", "url": url, "headers": {"Authorization": bearer}}),
        _configuration(local) if user.is_superuser else "",
    )


def _configuration(server: dict[str, Any]) -> str:
    return json.dumps({"mcpServers": {"boardroom": server}}, indent=2, ensure_ascii=False)
