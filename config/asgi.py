import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_router = ProtocolTypeRouter({"http": get_asgi_application()})


async def application(scope: Any, receive: Any, send: Any) -> None:
    # With an https address, TLS ends at a proxy. No header of its is needed, or trusted.
    if scope["type"] == "http" and settings.BOARDROOM_URL.startswith("https:"):
        scope["scheme"] = "https"
    await _router(scope, receive, send)
