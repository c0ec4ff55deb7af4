import os
from typing import Any

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import path, re_path

from config.web.handler import ThreadedHandler
from config.web.once import finishing_forms

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)  # Before the consumer's models are imported.

from board.session_page.consumer import SessionConsumer  # noqa: E402


async def _no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


_sockets: Any = [
    path("ws/sessions/<uuid:session_id>/", SessionConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", _no_such_socket),  # type: ignore[arg-type]
]
_http = finishing_forms(ThreadedHandler())
_router = ProtocolTypeRouter({"http": _http, "websocket": URLRouter(_sockets)})


async def application(scope: Any, receive: Any, send: Any) -> None:
    # With an https address, TLS ends at a proxy. Its headers are neither needed nor trusted.
    if scope["type"] == "http" and settings.BOARDROOM_URL.startswith("https:"):
        scope["scheme"] = "https"
    await _router(scope, receive, send)
