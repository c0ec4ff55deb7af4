import asyncio
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from board.exchange import control
from board.home import reminders
from board.jobs.background import spawn
from board.llm.current import close_models
from board.model_settings import services as model_settings
from board.sessions import recovery
from board.streaming.hub import hub
from config.operations.serving import serving
from preferences.accounts import links
from preferences.base.command import BoardroomCommand
from preferences.errors import Refused

DRAIN_SECONDS = 60


class Command(BoardroomCommand):
    help = "Serve Boardroom. On the first run, print the link that creates the first account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks one")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        # Importing the server installs an event loop, which no other command wants.
        from config.asgi import application
        from config.server import BoardroomServer
        from config.sqlite3.base import pooling

        listener = _bind(host, port)
        port = listener.getsockname()[1]
        address = self._address(host, port)
        links.remember_address(address)
        recovery.abandon_orphans()
        model_settings.warm_up()
        greeting = f"Boardroom is at {address}/"
        if links.is_first_run():
            greeting = (
                f"Open this link to create the first account:\n\n  {links.first_run_link()}\n"
            )
        connection.close()

        async def started() -> None:
            self.stdout.write(f"Listening on {host}:{port}. Ctrl+C stops it.\n{greeting}")
            hub.attach()
            spawn(reminders.keep_reminding())

        async def drain() -> None:
            if count := control.running_count():
                self.stdout.write(f"Letting {count} exchange(s) finish. Ctrl+C again stops now.")
            await control.drain(DRAIN_SECONDS)
            await close_models()
            await asyncio.sleep(0.2 if count else 0)  # For their last words to reach the pages.

        with serving(), pooling():
            BoardroomServer(application, listener, started=started, drain=drain).run()
        if connection.vendor == "sqlite":
            # Whoever copies a stopped installation may take the database and not its log.
            connection.cursor().execute("PRAGMA wal_checkpoint")

    def _address(self, host: str, port: int) -> str:
        if settings.BOARDROOM_URL:
            return settings.BOARDROOM_URL
        if host in ("0.0.0.0", "::"):
            self.stderr.write("To be reached from other machines, also set BOARDROOM_URL.")
            host = "127.0.0.1"
        name = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        return f"http://{name}:{port}"


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].rstrip(".")
        raise Refused(
            f"Cannot listen on {host}:{port}: {cause}. Choose another with --host or --port."
        ) from error
