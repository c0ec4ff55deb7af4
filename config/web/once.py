"""A form that is sent twice acts once, and its second sending gets the answer of the first.

Django masks the CSRF token afresh for each page, so the token and the fields together name one
filling-in of one page. Every form carries the token, and so none has to ask for this.
"""

import asyncio
import base64
import hashlib
import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from typing import Any, Self

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.crypto import salted_hmac

Application = Callable[[Any, Any, Any], Awaitable[None]]

_TOKEN = "csrfmiddlewaretoken"
_UNDER_WAY = "under way"
_POLL_SECONDS = 0.05
_LONGEST_REQUEST = 60
#: A page that answered a form is sent again by a reload, however long its tab was left open.
_PAGE_SECONDS = 7 * 24 * 3600
_REDIRECT_SECONDS = 10 * 60


@dataclass(frozen=True)
class StoredAnswer:
    status: int
    headers: dict[str, str]
    cookies: list[str]
    text: str
    #: The session's cookie before and after, since a form can sign someone in.
    sessions: list[str]

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> Self:
        sessions = [_session(request)]
        if renewed := response.cookies.get(settings.SESSION_COOKIE_NAME):
            sessions.append(renewed.value)
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        return cls(response.status_code, dict(response.items()), cookies, response.text, sessions)

    def response(self) -> HttpResponse:
        response = HttpResponse(self.text, status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


class Submission:
    """An answer can hold a new token or link, so only the form itself unlocks what is stored."""

    def __init__(self, request: HttpRequest) -> None:
        files = []
        for field, uploads in request.FILES.lists():
            for upload in uploads:
                digest = hashlib.sha256()
                for chunk in upload.chunks():
                    digest.update(chunk)
                upload.seek(0)
                files.append([field, upload.name, digest.hexdigest()])
        sent = json.dumps([request.get_full_path(), list(request.POST.lists()), files])
        self.name = salted_hmac("form name", sent, algorithm="sha256").hexdigest()
        key = salted_hmac("form key", sent, algorithm="sha256").digest()
        self._cipher = Fernet(base64.urlsafe_b64encode(key))

    def claim(self) -> StoredAnswer | None:
        """The earlier answer, once there is one. None if this sending is the one to act."""
        while not cache.add(self.name, _UNDER_WAY, _LONGEST_REQUEST):
            held = cache.get(self.name)
            if held is None:  # The first came to nothing, or the database takes no writes.
                break
            if held != _UNDER_WAY:
                return StoredAnswer(**json.loads(self._cipher.decrypt(held)))
            time.sleep(_POLL_SECONDS)
        return None

    def keep(self, answer: StoredAnswer, seconds: int) -> None:
        cache.set(self.name, self._cipher.encrypt(json.dumps(asdict(answer)).encode()), seconds)

    def release(self) -> None:
        cache.delete(self.name)


class WriteWatcher:
    """Tells a page that made something from one that only checked or refused what was typed."""

    def __init__(self) -> None:
        self.wrote = False

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            self.wrote |= settings.CACHE_TABLE not in sql and "django_session" not in sql
        return execute(sql, *rest)


class OnceMiddleware:
    """Stands outside the session and the messages, so that their cookies are part of an answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # htmx sends many requests from one page, and the same one twice is meant twice.
        is_form = _posts_to_a_page(request.method, request.path) and _TOKEN in request.POST
        if not is_form or "HX-Request" in request.headers:
            return self.get_response(request)
        submission = Submission(request)
        if earlier := submission.claim():
            is_theirs = _session(request) in earlier.sessions
            return earlier.response() if is_theirs else self.get_response(request)

        watcher = WriteWatcher()
        with connection.execute_wrapper(watcher):
            response = self.get_response(request)
        if not isinstance(response, HttpResponse):
            submission.release()
        elif response.has_header("Location"):
            _forget_the_form_before(request, submission)
            submission.keep(StoredAnswer.of(request, response), _REDIRECT_SECONDS)
        elif watcher.wrote and response.status_code < 300:
            submission.keep(StoredAnswer.of(request, response), _PAGE_SECONDS)
        else:
            submission.release()
        return response


def _forget_the_form_before(request: HttpRequest, submission: Submission) -> None:
    """Whoever archives, restores, goes Back and archives again means it."""
    latest = f"latest form of {request.COOKIES.get(settings.CSRF_COOKIE_NAME)}"
    if (before := cache.get(latest)) not in (None, submission.name):
        cache.delete(before)
    cache.set(latest, submission.name, _REDIRECT_SECONDS)


def _session(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def _posts_to_a_page(method: str | None, path: str) -> bool:
    return method == "POST" and not path.startswith(("/api/", "/mcp"))


def finishing_forms(application: Application) -> Application:
    """A second click drops the first request. Cancelled, that would write and leave no answer."""

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        has_body = False

        async def receive_only_the_body() -> Any:
            nonlocal has_body
            if has_body:
                await asyncio.Future()  # Django cancels this wait when it has answered.
            event = await receive()
            has_body = not event.get("more_body")
            return event

        is_form = _posts_to_a_page(scope["method"], scope["path"])
        await application(scope, receive_only_the_body if is_form else receive, send)

    return serve
