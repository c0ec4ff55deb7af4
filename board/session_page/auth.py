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
    sign_in: str
    session_id: UUID
    password_hash: str


def _is_own_origin(headers: Mapping[bytes, bytes]) -> bool:
    """The port counts too: cookies are shared with any other site on the same host."""
    origin, host = (
        headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host")
    )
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


def _still_valid(passes: set[SocketAccess]) -> set[SocketAccess]:
    live = SignIn.objects.filter(
        pk__in={each.sign_in for each in passes}, expire_date__gt=timezone.now()
    )
    signed_in = set(live.values_list("pk", flat=True))
    sessions = access.open_sessions().filter(pk__in={each.session_id for each in passes})
    owned = set(sessions.values_list("pk", "owner__password"))
    return {
        each
        for each in passes
        if each.sign_in in signed_in and (each.session_id, each.password_hash) in owned
    }


class AccessWatcher:
    """Checks all open sockets together, so that two queries serve any number of them."""

    def __init__(self) -> None:
        self._inside: dict[asyncio.Task[None], SocketAccess] = {}
        self._patrol = PeriodicTask(self._check, seconds=1, needed=lambda: self._inside)

    @contextmanager
    def watching(self, holder: SocketAccess, task: asyncio.Task[None]) -> Iterator[None]:
        """Cancel `task` as soon as its user signs out or loses the session."""
        self._inside[task] = holder
        self._patrol.start()
        try:
            yield
        finally:
            del self._inside[task]

    async def _check(self) -> None:
        inside = dict(self._inside)
        valid = await in_pool(_still_valid, set(inside.values()))
        for task, holder in inside.items():
            if holder not in valid:
                task.cancel()


access_watcher = AccessWatcher()
