import os
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

from config.web.once import finishing_forms

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# This sets Django up, which must happen before the consumer's models are imported.
_http = finishing_forms(get_asgi_application())

from board.session_page.consumer import SessionConsumer  # noqa: E402


async def _no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


_sockets: Any = [
    path("ws/sessions/<uuid:session_id>/", SessionConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", _no_such_socket),  # type: ignore[arg-type]
]
_router = ProtocolTypeRouter({"http": _http, "websocket": URLRouter(_sockets)})


async def application(scope: Any, receive: Any, send: Any) -> None:
    # With an https address, TLS ends at a proxy. Its headers are neither needed nor trusted.
    if scope["type"] == "http" and settings.BOARDROOM_URL.startswith("https:"):
        scope["scheme"] = "https"
    await _router(scope, receive, send)
