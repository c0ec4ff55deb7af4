"""The log's format. It says what happened and where, and never with which values.

An error's message can quote a row, a prompt or a key, so a traceback gives only frames and types.
"""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

from preferences.base.storage import trouble_of

_OWN_LOGGERS = ("board", "boardroom", "config", "coordinator", "preferences")
# Tokens and keys, the secret part of a one-time link, and a password in an address.
_SECRETS = re.compile(
    r"\b(?:br_|sk-)[\w-]{16,}"
    r"|(?:(?<=/join/)|(?<=/sign-in/)|(?<=/first-run/)|(?<=/reset/key/)|(?<=/confirm/))[^\s/<]+"
    r"|(?<=://)[^\s/@]+(?=@)"
)
_FRAME = re.compile(r'  File "[^"]+", line \d+, in \S+')
_ERROR_TYPE = re.compile(r"[\w.]+(?=:|$)")


class LogFormatter(logging.Formatter):
    """`extra={"fields": {...}}` adds fields to a line. `revealing` is for development."""

    def __init__(self, *, as_json: bool, revealing: bool = False) -> None:
        super().__init__()
        self.as_json = as_json
        self.revealing = revealing

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, Any] = dict(getattr(record, "fields", {}))
        event = record.getMessage() if self.revealing else _SECRETS.sub("…", _event(record))
        if record.name.startswith("django.") and hasattr(record, "request"):
            fields |= {
                "route": route_of(record.request),
                "status": getattr(record, "status_code", None),
            }
        trace = ""
        if error := record.exc_info and record.exc_info[1]:
            trace = "".join(traceback.format_exception(error)) if self.revealing else _trace(error)
            if trouble := trouble_of(error):
                fields["storage"] = trouble
        elif not (self.revealing or _is_own(record)) and isinstance(record.msg, str):
            trace = _trace_in(record.msg)
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level = record.levelname.lower()
        if self.as_json:
            line = {"time": time, "level": level, "logger": record.name, "event": event, **fields}
            return json.dumps(line | ({"traceback": trace} if trace else {}), default=str)
        if record.name == "boardroom.progress":
            return event
        pairs = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time} {level} {record.name}: {event}{pairs}\n{trace}".rstrip()


def route_of(request: object) -> str:
    """The pattern and not the path, which can hold a one-time link or a preference's key."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "unmatched"


def _event(record: logging.LogRecord) -> str:
    if record.name == "django.request":
        return "A request failed"
    if record.name == "django.security.DisallowedHost":
        return "A request named a host that is not the one in BOARDROOM_URL"
    if record.name.startswith("django.security"):
        return "A request was refused"
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    if not _is_own(record):
        # A library's arguments are unknown, and asyncio puts its tasks' values on later lines.
        return record.msg.partition("\n")[0]
    if not (record.args and isinstance(record.args, tuple)):
        return record.getMessage()
    return record.msg % tuple(
        _named(value) if isinstance(value, BaseException) else value for value in record.args
    )


def _is_own(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] in _OWN_LOGGERS


def _named(error: BaseException) -> str:
    trouble = trouble_of(error)
    return type(error).__name__ + (f" ({trouble})" if trouble else "")


def _trace_in(message: str) -> str:
    """The frames and error types of a traceback that a library has already made into text."""
    kept = []
    after_frame = False
    for line in message.split("\n")[1:]:
        if _FRAME.fullmatch(line):
            kept.append(line)
            after_frame = True
        elif after_frame and not line.startswith(" "):
            after_frame = False
            if kind := _ERROR_TYPE.match(line):
                kept.append(kind[0])
    return "\n".join(kept)


def _trace(error: BaseException, seen: frozenset[int] = frozenset()) -> str:
    seen |= {id(error)}
    causes = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    if isinstance(error, BaseExceptionGroup):
        causes += error.exceptions
    before = "".join(
        f"{_trace(cause, seen)}\nwhich led to:\n"
        for cause in causes
        if cause and id(cause) not in seen
    )
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and error.errno:
        kind += f" (errno {error.errno})"
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{before}Traceback (most recent call last):\n{frames}{kind}"
