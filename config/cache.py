"""Django's cache: in the process, except for what guards a sign-in.

allauth counts tries and spent codes in the cache. Those go to the database, so that they hold
across processes and restarts, need no Redis, and cannot be pushed out by a flood of other keys.
"""

import hashlib
from datetime import timedelta
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.utils import timezone

from config.models import SignInTally

_SHARED = "allauth"


class BoardroomCache(LocMemCache):
    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        if not key.startswith(_SHARED):
            return super().get(key, default, version)
        live = SignInTally.objects.filter(pk=_digest(key), expires_at__gt=timezone.now()).first()
        return live.value if live else default

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        if not key.startswith(_SHARED):
            return super().add(key, value, timeout, version)
        SignInTally.objects.filter(expires_at__lte=timezone.now()).delete()
        return SignInTally.objects.get_or_create(pk=_digest(key), defaults=_row(value, timeout))[1]

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        if not key.startswith(_SHARED):
            return super().set(key, value, timeout, version)
        SignInTally.objects.update_or_create(pk=_digest(key), defaults=_row(value, timeout))
        return None

    def delete(self, key: Any, version: int | None = None) -> bool:
        if not key.startswith(_SHARED):
            return super().delete(key, version)
        return bool(SignInTally.objects.filter(pk=_digest(key)).delete()[0])


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def _row(value: object, seconds: float) -> dict[str, Any]:
    return {"value": value, "expires_at": timezone.now() + timedelta(seconds=seconds)}
