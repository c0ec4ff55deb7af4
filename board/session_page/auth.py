"""Who may open a session's socket, and for how long."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session as SignIn
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import timezone

from board import access
from board.jobs.background import PeriodicTask, in_pool
from preferences.models import User


@dataclass(frozen=True)
class SocketAccess:
    """What a socket was admitted on. Signing out, or a new password, ends it."""

    sign_in: str
    session_id: UUID
    password_hash: str


def _is_own_origin(headers: Mapping[bytes, bytes]) -> bool:
    """The port counts too: cookies are shared with any other site on the same host."""
    origin = headers.get(b"origin", b"").decode("latin-1").lower()
    host = headers.get(b"host", b"").decode("latin-1").lower()
    if origin and origin == settings.BOARDROOM_URL:
        return True
    try:
        same = urlsplit(origin).netloc == host
    except ValueError:
        return False
    return same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


def admit(headers: Mapping[bytes, bytes], session_id: UUID) -> SocketAccess | None:
    cookies = parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))
    sign_in = cookies.get(settings.SESSION_COOKIE_NAME, "")
    if not (sign_in.isalnum() and _is_own_origin(headers)):
        return None
    request = HttpRequest()
    request.session = SessionStore(sign_in)
    user = auth.get_user(request)
    if isinstance(user, User) and access.sessions_of(user).filter(pk=session_id).exists():
        return SocketAccess(sign_in, session_id, user.password)
    return None


def _still_valid(grants: set[SocketAccess]) -> set[SocketAccess]:
    sign_ins = SignIn.objects.filter(pk__in={grant.sign_in for grant in grants})
    signed_in = set(sign_ins.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True))
    sessions = access.open_sessions().filter(pk__in={grant.session_id for grant in grants})
    passwords = dict(sessions.values_list("pk", "owner__password"))
    return {
        grant
        for grant in grants
        if grant.sign_in in signed_in and passwords.get(grant.session_id) == grant.password_hash
    }


class AccessWatcher:
    """Checks all open sockets together, so that two queries serve any number of them."""

    def __init__(self) -> None:
        self._sockets: dict[asyncio.Task[None], SocketAccess] = {}
        self._checker = PeriodicTask(self._check, needed=lambda: self._sockets)

    @contextmanager
    def watching(self, grant: SocketAccess, task: asyncio.Task[None]) -> Iterator[None]:
        """Cancel `task` as soon as its user signs out or loses the session."""
        self._sockets[task] = grant
        self._checker.start(seconds=1)
        try:
            yield
        finally:
            del self._sockets[task]

    async def _check(self) -> None:
        sockets = dict(self._sockets)
        valid = await in_pool(_still_valid, set(sockets.values()))
        for task, grant in sockets.items():
            if grant not in valid:
                task.cancel()


access_watcher = AccessWatcher()
