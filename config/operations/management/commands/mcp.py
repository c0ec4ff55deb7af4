import asyncio
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from config.operations.serving import serving
from preferences.accounts.services import agent_token
from preferences.base.command import BoardroomCommand, add_user_option
from preferences.management.names import named_user
from preferences.models import Actor


class Command(BoardroomCommand):
    help = "Serve an agent's tools by MCP, on standard input and output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_user_option(parser)
        parser.add_argument(
            "--label", default="MCP client", help="what pages and minutes call the agent"
        )

    def handle(self, *, user: str | None, label: str, **options: Any) -> None:
        from board.mcp.transports import serve_stdio  # Slow, and no other command needs it.

        token = agent_token(name=label, by=Actor(named_user(user)))
        # A client starts this without the shell's variables, so the folder may be the wrong one.
        self.stderr.write(f"Serving as {token.agent_name}, from {settings.DATA_DIR}.", str)
        connection.close()
        with serving():
            asyncio.run(serve_stdio(token))
