"""Django's ASGI handler, for a project whose middleware and views are nearly all sync."""

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase


class ThreadedHandler(ASGIHandler):
    """Runs a request in its thread from end to end. An async view still runs on the event loop.

    Django's own handler hops to that thread and back for each middleware's hook and for the view.
    """

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)
