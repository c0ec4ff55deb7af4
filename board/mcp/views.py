"""`/mcp`. As a view, it has the check of the host, the cap on a body, the log and the metrics."""

import asyncio
from importlib import import_module

from channels.db import aclose_old_connections
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from board.jobs.background import in_pool
from preferences.accounts.services import find_token
from preferences.models import TokenScope

_INVALID_REQUEST = -32600


@csrf_exempt
async def endpoint(request: HttpRequest) -> HttpResponse:
    kind, _, secret = request.headers.get("Authorization", "").partition(" ")
    token = await in_pool(find_token, secret.strip()) if kind.lower() == "bearer" else None
    if token is None:
        sentence = "Send a valid token as 'Authorization: Bearer TOKEN'. The account page has them."
        return _refusal(401, sentence, {"WWW-Authenticate": "Bearer"})
    if token.scope not in (TokenScope.AGENT, TokenScope.FULL):
        return _refusal(403, f"This token's scope is “{token.scope}”. Make one for an agent.")
    if request.headers.get("Origin") not in (None, f"{request.scheme}://{request.get_host()}"):
        return _refusal(403, "A page of another site may not call this server.")
    try:
        request.body  # noqa: B018 (this holds it to the cap)
    except RequestDataTooBig:
        return _refusal(413, "A request can be at most 1 MB.")
    # The first import takes long enough to stall every stream, and most servers never need it.
    transports = await asyncio.to_thread(import_module, "board.mcp.transports")
    await aclose_old_connections()
    response: HttpResponse = await transports.answer(request, token)
    return response


def _refusal(status: int, sentence: str, headers: dict[str, str] | None = None) -> JsonResponse:
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": _INVALID_REQUEST, "message": sentence}}
    return JsonResponse(body, status=status, headers=headers)
