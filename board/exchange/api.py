import json
from collections.abc import AsyncIterator
from uuid import UUID

from channels.db import aclose_old_connections
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Router

from board.exchange import control, report
from board.exchange.run import Run
from board.sessions.schemas import ReplyOut
from preferences.accounts.access import actor_of
from preferences.accounts.auth import OPEN_TO_AGENTS
from preferences.base.schemas import Body, Success, sends

router = Router(tags=["sessions"], auth=OPEN_TO_AGENTS)

EVENT_STREAM = "text/event-stream"


class MessageIn(Body):
    text: str


@router.post(
    "/sessions/{session_id}/messages", response=ReplyOut, openapi_extra=sends(EVENT_STREAM)
)
async def send_message(
    request: HttpRequest, session_id: UUID, body: MessageIn
) -> ReplyOut | StreamingHttpResponse:
    """Replies once the exchange is over, or streams it with `Accept: text/event-stream`."""
    run = await control.send_message(by=actor_of(request), session_id=session_id, text=body.text)
    return await _reply(request, run)


@router.post("/sessions/{session_id}/retry", response=ReplyOut, openapi_extra=sends(EVENT_STREAM))
async def retry_exchange(
    request: HttpRequest, session_id: UUID
) -> ReplyOut | StreamingHttpResponse:
    return await _reply(request, await control.retry(by=actor_of(request), session_id=session_id))


@router.post("/sessions/{session_id}/stop", response=Success)
async def stop_exchange(request: HttpRequest, session_id: UUID) -> Success:
    await control.stop(by=actor_of(request), session_id=session_id)
    return Success()


async def _reply(request: HttpRequest, run: Run) -> ReplyOut | StreamingHttpResponse:
    # Checking the token took a connection, which would otherwise be held for the whole wait.
    await aclose_old_connections()
    if EVENT_STREAM not in request.headers.get("Accept", ""):
        return await report.reply_of(run)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_frames(run), content_type=EVENT_STREAM, headers=headers)


async def _frames(run: Run) -> AsyncIterator[str]:
    async for name, data in report.events_of(run):
        yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
