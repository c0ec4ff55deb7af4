"""A session's socket. It only sends; whatever the user does is an ordinary request."""

import asyncio
import logging
from contextlib import aclosing
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from board.exchange.follow import follow
from board.exchange.warming import read_ahead
from board.jobs.background import DATABASE_DOWN, in_pool, spawn
from board.models import Message
from board.session_page import auth
from board.session_page.fragments import FragmentRenderer
from board.sessions import transcript

logger = logging.getLogger(__name__)

#: The page reconnects after any close, and learns from its own address whether it still may.
CLOSED = 4000


class SessionConsumer(AsyncWebsocketConsumer):
    """`?after=N` says that the page has every message up to N whole."""

    _streaming: asyncio.Task[None] | None = None

    async def dispatch(self, message: Any) -> None:
        # Channels would first hop to one shared thread, where a slow query stalls every socket.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        headers = dict(self.scope["headers"])
        session_id = self.scope["url_route"]["kwargs"]["session_id"]
        try:
            grant = await in_pool(auth.admit, headers, session_id)
        except DATABASE_DOWN:
            grant = None
        if grant:
            await self.accept()
            self._streaming = spawn(self._stream(grant))
            spawn(read_ahead(session_id))
        else:
            await self.close()

    async def websocket_disconnect(self, message: Any) -> None:
        if self._streaming:
            self._streaming.cancel()
        raise StopConsumer

    async def _stream(self, grant: auth.SocketAccess) -> None:
        assert self._streaming is not None
        renderer = FragmentRenderer()
        try:
            with auth.access_watcher.watching(grant, self._streaming):
                after = await in_pool(self._starting_point, grant)
                async with aclosing(follow(grant.session_id, after=after)) as updates:
                    async for update in updates:
                        if html := await renderer.render(update):
                            await self.send(html)
        except DATABASE_DOWN:
            logger.warning("A socket closed because the database cannot be reached")
        except Exception:
            logger.exception("A socket broke")
        finally:
            await self.close(CLOSED)

    def _starting_point(self, grant: auth.SocketAccess) -> int:
        count = Message.objects.filter(session_id=grant.session_id).count()
        after = parse_qs(self.scope["query_string"].decode()).get("after", [""])[0][:12]
        return min(int(after), count) if after.isdecimal() else max(count - transcript.PAGE, 0)
